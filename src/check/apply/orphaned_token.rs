//! A mutation that we drop must not leave its token behind, for that would reach the cluster.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::object::Object;
use crate::rewrite::unfilled_tokens;
use crate::wording::clip;

pub(crate) fn check(context: &Context<'_>, object: &Object<'_>, diagnostics: &mut Diagnostics) {
    let (Some(edits), Some(holder)) = (&context.edits[object.id], &context.sites[object.id]) else {
        return;
    };
    if !edits.is_changed || edits.ledger.dropped.is_empty() {
        return;
    }
    for (field, token) in unfilled_tokens(&edits.ledger, context.edits.applied(object)) {
        let mut message = format!(
            "nothing fills `{}` any more, but it is still in the field",
            clip(token)
        );
        if let Some(sink) = holder.removed.iter().find(|sink| sink.uri.contains(token)) {
            message += &format!(" (it was written for the ref to {})", sink.target.key());
        }
        let help = "take the token out of the value, or bring back the ref, comment or ApplyTimeMutation that it came from";
        diagnostics.push(object.flag(&field, Diagnostic::new(Code::OrphanedToken, message, help)));
    }
}
