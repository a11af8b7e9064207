//! A Destination holds something that should have been filled in by now.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostics};
use crate::mapping::Unmapped;
use crate::resolve::{Decision, KeptBecause, Link};
use crate::rules::catalogue;
use crate::url::has_token;
use crate::wording::clip;

pub(crate) fn check(context: &Context<'_>, link: &Link<'_>, diagnostics: &mut Diagnostics) {
    match link.decision {
        Decision::Kept(KeptBecause::Placeholder)
            if link.rule.is_none() && would_be_decided(context, link) =>
        {
            let message = "this ref holds a placeholder, or is in a namespace that does, so it is left as it is";
            diagnostics.report(
                Code::Placeholder,
                message,
                "fill it in before this function runs",
            );
        }
        Decision::Literal => {
            if let Some(uri) = link.literal_uri().filter(|uri| has_token(uri)) {
                let message = format!(
                    "`{}` holds a token that resolve-sinks wrote elsewhere, but nothing will fill it here",
                    clip(uri)
                );
                diagnostics.report(
                    Code::Placeholder,
                    message,
                    "write a `ref` here instead of copying a resolved `uri`",
                );
            }
        }
        _ => {}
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
