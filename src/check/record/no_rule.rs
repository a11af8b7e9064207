//! A URL was written earlier, but no rule matches its ref now.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostics};
use crate::resolve::{Decision, Link};

pub(crate) fn check(_: &Context<'_>, link: &Link<'_>, diagnostics: &mut Diagnostics) {
    if let (Decision::Unmatched, Some(sink)) = (&link.decision, &link.destination.recorded) {
        let target = link
            .target
            .as_ref()
            .map_or(sink.target.key(), |target| target.key);
        let message =
            format!("no rule matches {target} any more, so its URL stays as it was written");
        diagnostics.report(
            Code::NoRule,
            message,
            "give this run a rule for it or `unmapped: auto`, or put the ref back with `resolve-sinks restore`",
        );
    }
}
