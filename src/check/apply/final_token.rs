//! `onDeferred` stops new tokens. One that came with the input must not reach the cluster either.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::mapping::OnDeferred;
use crate::object::Object;
use crate::wording::clip;

pub(crate) fn check(context: &Context<'_>, object: &Object<'_>, diagnostics: &mut Diagnostics) {
    let on_deferred = context.mapping.spec.on_deferred;
    if !context.is_final || !matches!(on_deferred, Some(OnDeferred::Keep | OnDeferred::Error)) {
        return;
    }
    for line in context.mutations(object) {
        if let Some(token) = line.entry.token() {
            let message = format!(
                "`{}` would reach the cluster as text: nothing runs after `--final`, and `onDeferred` says that your deploy tool fills no tokens",
                clip(token)
            );
            let help = "give the mapping a rule for the ref that it came from, or write the value in its place";
            diagnostics.push(line.flag(Diagnostic::new(Code::DeferredRefused, message, help)));
        }
    }
}
