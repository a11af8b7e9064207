//! A rule in Knative's own format gives a URL whether or not its target exists, as it does in Knative.

use crate::check::context::Context;
use crate::check::lookalike;
use crate::diagnostic::{Code, Diagnostic};
use crate::knative::implied;
use crate::resolve::Link;
use crate::rules::Action;

pub(super) fn check(context: &Context<'_>, link: &Link<'_>) -> Option<Diagnostic> {
    link.action()
        .filter(|it| matches!(it, Action::KnativeUrl(_)))?;
    let (index, target) = (context.index, link.resolved_target()?);
    if !target.is_absent() || implied::sure_maker(index, target.key).is_some() {
        return None;
    }
    if let Some(near) = lookalike::with_like_name(index, target.key, link.holder) {
        let other = index.key(near);
        let message = format!("{} is not in the input, but {other} is", target.key);
        let help = format!("if you mean that one, write `name: {}`", other.name);
        let warning = Diagnostic::new(Code::NearMiss, message, help);
        return Some(warning.also_at(index.object(near).name_anchor()));
    }
    let message = format!("{}, so nothing confirms its URL", target.absence(index));
    let help = "correct the ref, unless the target lives outside the package";
    Some(Diagnostic::new(Code::TargetAbsent, message, help))
}
