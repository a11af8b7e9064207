//! A Destination holds something that should have been filled in by now.

use crate::check::context::Context;
use crate::diagnostic::Code;
use crate::diagnostic::Diagnostic;
use crate::mapping::Unmapped;
use crate::resolve::{Decision, KeptBecause, Link};
use crate::rules::catalogue;

pub(super) fn check(context: &Context<'_>, link: &Link<'_>) -> Option<Diagnostic> {
    if !matches!(link.decision, Decision::Kept(KeptBecause::Placeholder)) || link.rule.is_some() {
        return None;
    }
    // Otherwise the ref would be left to Knative even with no placeholder.
    let would_be_decided = match context.mapping.unmapped() {
        Unmapped::Keep => false,
        Unmapped::Auto => catalogue::stands_in_for(link.target.as_ref()?.key.kind),
        Unmapped::Address | Unmapped::Error => true,
    };
    let message =
        "this ref holds a placeholder, or is in a namespace that does, so it is left as it is";
    let help = "fill it in before this function runs";
    would_be_decided.then(|| Diagnostic::new(Code::Placeholder, message, help))
}
