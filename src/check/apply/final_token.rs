//! `onDeferred` stops new tokens. One that came with the input must not reach the cluster either.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic};
use crate::mapping::OnDeferred;
use crate::mutation::Line;
use crate::object::Object;
use crate::wording::clip;

pub(super) fn check(context: &Context<'_>, _: &Object<'_>, line: &Line) -> Option<Diagnostic> {
    let on_deferred = context.mapping.spec.on_deferred;
    if !context.is_final || !matches!(on_deferred, Some(OnDeferred::Keep | OnDeferred::Error)) {
        return None;
    }
    let message = format!(
        "`{}` would reach the cluster as text: nothing runs after `--final`, and `onDeferred` says that your deploy tool fills no tokens",
        clip(line.entry.token()?)
    );
    let help =
        "give the mapping a rule for the ref that it came from, or write the value in its place";
    Some(line.flag(Diagnostic::new(Code::DeferredRefused, message, help)))
}
