//! A live object refuses the change from `ref` to `uri` in a field that is fixed after creation.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostics};
use crate::knative::positions;
use crate::resolve::Link;

pub(crate) fn check(context: &Context<'_>, link: &Link<'_>, diagnostics: &mut Diagnostics) {
    let Some(target) = link.resolved_target() else {
        return;
    };
    let default_class = || {
        context
            .cluster
            .broker_class(context.index.namespace(link.holder.id))
            .ok()
            .flatten()
    };
    if link.destination.recorded.is_none() && positions::is_fixed(link.holder, default_class) {
        let message = format!(
            "this field is fixed after creation, so a live {} will refuse the change from `ref` to `uri`",
            link.holder.kind.kind
        );
        let help = format!(
            "if it is live, keep the ref to {} with `action: keep`, or delete the live object first",
            target.key
        );
        diagnostics.report(Code::FixedField, message, help);
    }
}
