//! A mutation that we drop must not leave its token behind, for that would reach the cluster.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::mutation::Line;
use crate::object::Object;
use crate::path::Query;
use crate::wording::clip;

pub(crate) fn check(context: &Context<'_>, object: &Object<'_>, diagnostics: &mut Diagnostics) {
    let Some(edits) = context.edits[object.id]
        .as_ref()
        .filter(|edits| edits.is_changed)
    else {
        return;
    };
    for entry in &edits.ledger.dropped {
        let (Some(token), Ok(query)) = (entry.token(), Query::parse(&entry.target_path)) else {
            continue;
        };
        let fills_it = |line: &Line| {
            line.entry.targets(&entry.target_path)
                && line.entry.token().is_none_or(|other| other == token)
        };
        if let Some((field, value)) = query
            .select(context.edits.applied(object))
            .unwrap_or_default()
            .pop()
            && value.as_str().is_some_and(|text| text.contains(token))
            && !edits.ledger.lines.iter().any(fills_it)
        {
            let message = format!(
                "nothing fills `{}` any more, but it is still in the field",
                clip(token)
            );
            let help = "take the token out of the value, or bring back the ref, comment or ApplyTimeMutation that it came from";
            diagnostics
                .push(object.flag(&field, Diagnostic::new(Code::OrphanedToken, message, help)));
        }
    }
}
