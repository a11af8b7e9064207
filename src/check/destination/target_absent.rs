//! A rule in Knative's own format gives a URL whether or not its target exists, as it does in Knative.

use crate::check::context::Context;
use crate::check::lookalike;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::knative::implied;
use crate::resolve::Link;
use crate::rules::Action;

pub(crate) fn check(context: &Context<'_>, link: &Link<'_>, diagnostics: &mut Diagnostics) {
    let index = context.index;
    let (Some(Action::KnativeUrl(_)), Some(target)) = (link.action(), link.resolved_target())
    else {
        return;
    };
    if !target.is_absent() || implied::sure_maker(index, target.key).is_some() {
        return;
    }
    if let Some(near) = lookalike::with_like_name(index, target.key, link.holder) {
        let other = index.key(near);
        let message = format!("{} is not in the input, but {other} is", target.key);
        let help = format!("if you mean that one, write `name: {}`", other.name);
        let warning = Diagnostic::new(Code::NearMiss, message, help);
        return diagnostics.push(warning.also_at(index.object(near).name_anchor()));
    }
    let message = format!("{}, so nothing confirms its URL", target.absence(index));
    let help = "correct the ref, unless the target lives outside the package";
    diagnostics.report(Code::TargetAbsent, message, help);
}
