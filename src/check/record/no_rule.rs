//! A ref was resolved earlier, but no rule matches it now.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostics};
use crate::resolve::{Decision, Link};

pub(crate) fn check(_: &Context<'_>, link: &Link<'_>, diagnostics: &mut Diagnostics) {
    if let (Decision::Unmatched, Some(target)) = (&link.decision, &link.target) {
        let message = format!(
            "no rule matches {} any more, so its URL stays as it was written",
            target.key
        );
        diagnostics.report(
            Code::NoRule,
            message,
            "add a rule for it, or put the ref back with `resolve-sinks restore`",
        );
    }
}
