//! A URL was written earlier, but no rule matches its ref now.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostics};
use crate::mapping::Unmapped;
use crate::resolve::{Decision, Link};

pub(crate) fn check(context: &Context<'_>, link: &Link<'_>, diagnostics: &mut Diagnostics) {
    let (Decision::Unmatched, Some(sink)) = (&link.decision, &link.destination.recorded) else {
        return;
    };
    if context.deployment.is_rendered_elsewhere {
        return;
    }
    let target = link.target.as_ref();
    let key = target.map_or(sink.target.key(), |target| target.key);
    let is_absent = target.is_some_and(|target| target.is_absent());
    let (cause, remedy) = if link.destination.is_field() {
        (
            format!("no entry of `fields` names {key} here"),
            "give this run the mapping",
        )
    } else if is_absent && context.mapping.unmapped() == Unmapped::Auto {
        (format!("{key} is not in the input"), "add it")
    } else {
        (
            format!("no rule matches {key}"),
            "give this run a rule for it or `unmapped: auto`",
        )
    };
    let what = if link.destination.is_field() {
        "old value"
    } else {
        "ref"
    };
    diagnostics.report(
        Code::NoRule,
        format!("{cause} any more, so its URL stays as it was written"),
        format!("{remedy}, or put the {what} back with `resolve-sinks restore`"),
    );
}
