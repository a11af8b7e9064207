//! A URL was written for a target that is not in the input.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostics};
use crate::knative::implied;
use crate::resolve::Link;
use crate::rules::Action;

pub(crate) fn check(context: &Context<'_>, link: &Link<'_>, diagnostics: &mut Diagnostics) {
    let Some(target) = link.resolved_target().filter(|target| target.is_absent()) else {
        return;
    };
    if link.is_external() || implied::sure_maker(context.index, target.key).is_some() {
        return;
    }
    let help = match link.action() {
        Some(Action::KnativeUrl(_)) => {
            "correct the ref, or ignore `target-absent` if the target lives outside the package"
        }
        _ => {
            "correct the ref, or match it with a rule that has `external: true` if the target lives outside the package"
        }
    };
    let message = format!(
        "{}, so nothing confirms its URL",
        target.absence(context.index)
    );
    diagnostics.report(Code::TargetAbsent, message, help);
}
