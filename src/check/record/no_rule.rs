//! A URL was written earlier, but no rule matches its ref now.

use crate::check::context::Context;
use crate::diagnostic::Code;
use crate::diagnostic::Diagnostic;
use crate::mapping::Unmapped;
use crate::resolve::{Decision, Link};

pub(crate) fn check(context: &Context<'_>, link: &Link<'_>) -> Option<Diagnostic> {
    let sink = link.destination.recorded.as_ref()?;
    if !matches!(link.decision, Decision::Unmatched) || context.deployment.is_rendered_elsewhere {
        return None;
    }
    let target = link.target.as_ref();
    let key = target.map_or(sink.target.key(), |target| target.key);
    let is_absent = target.is_some_and(|target| target.is_absent());
    let (cause, remedy, what) = if link.destination.is_field() {
        let cause = format!("no entry of `fields` names {key} here");
        (cause, "give this run the mapping", "old value")
    } else if is_absent && context.mapping.unmapped() == Unmapped::Auto {
        (format!("{key} is not in the input"), "add it", "ref")
    } else {
        let remedy = "give this run a rule for it or `unmapped: auto`";
        (format!("no rule matches {key}"), remedy, "ref")
    };
    let message = format!("{cause} any more, so its URL stays as it was written");
    let help = format!("{remedy}, or put the {what} back with `resolve-sinks restore`");
    Some(Diagnostic::new(Code::NoRule, message, help))
}
