//! A Destination holds something that should have been filled in by now.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostics};
use crate::mapping::Unmapped;
use crate::resolve::{Decision, KeptBecause, Link};
use crate::rules::catalogue;

pub(crate) fn check(context: &Context<'_>, link: &Link<'_>, diagnostics: &mut Diagnostics) {
    if matches!(link.decision, Decision::Kept(KeptBecause::Placeholder))
        && link.rule.is_none()
        && would_be_decided(context, link)
    {
        let message =
            "this ref holds a placeholder, or is in a namespace that does, so it is left as it is";
        diagnostics.report(
            Code::Placeholder,
            message,
            "fill it in before this function runs",
        );
    }
}

/// False if the ref would be left to Knative even with no placeholder.
fn would_be_decided(context: &Context<'_>, link: &Link<'_>) -> bool {
    match context.mapping.unmapped() {
        Unmapped::Keep => false,
        Unmapped::Auto => {
            let target = link.target.as_ref();
            target.is_some_and(|target| catalogue::stands_in_for(target.key.kind))
        }
        Unmapped::Address | Unmapped::Error => true,
    }
}
