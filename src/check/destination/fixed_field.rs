//! A live object refuses the change from `ref` to `uri` in a field that is fixed after creation.

use crate::check::context::Context;
use crate::diagnostic::Code;
use crate::diagnostic::Diagnostic;
use crate::knative::positions;
use crate::resolve::Link;

pub(super) fn check(context: &Context<'_>, link: &Link<'_>) -> Option<Diagnostic> {
    let target = link.resolved_target()?;
    let namespace = context.index.namespace(link.holder.id);
    if link.destination.recorded.is_some()
        || !positions::is_fixed(link.holder, namespace, context.cluster)
    {
        return None;
    }
    let message = format!(
        "this field is fixed after creation, so a live {} will refuse the change from `ref` to `uri`",
        link.holder.kind.kind
    );
    let help = format!(
        "if it is live, keep the ref to {} with `action: keep`, or delete the live object first",
        target.key
    );
    Some(Diagnostic::new(Code::FixedField, message, help))
}
