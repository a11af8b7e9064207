//! Refuses to overwrite what the author wrote, if it could not be brought back.

use super::wiring::{Decision, Link};
use crate::diagnostic::{Code, Diagnostic};
use crate::object::is_text;
use crate::password;
use crate::record::Original;
use crate::site::Destination;
use crate::wording::clip;

pub(super) fn refusal(link: &Link<'_>) -> Option<Diagnostic> {
    let destination = link.destination;
    let Some(sink) = destination.recorded.as_deref() else {
        let has_password = |text| !password::spans(text).is_empty();
        let is_overwritten = destination.is_field() && link.resolution().is_some();
        return (is_overwritten && destination.node.as_str().is_some_and(has_password))
            .then(password_replaced);
    };
    let written = destination.written_uri().unwrap_or_default();
    match (&link.decision, &sink.original) {
        (Decision::Resolved(now), Original::Value(old)) => {
            let is_old_value = || {
                old.value_at(&sink.path, is_text)
                    == Some(destination.node.to_json_at(&sink.path, is_text))
            };
            let is_edited = !destination.has_our_uri() || destination.is_replaced();
            (is_edited && !now.uri.is_written_as(written) && !is_old_value())
                .then(|| field_edited(destination, &old.0))
        }
        (Decision::Resolved(now), _) if destination.is_replaced() => {
            let audiences = now.audience.as_ref().zip(sink.audience.as_deref());
            let agrees = now.uri.is_written_as(written)
                && audiences.is_none_or(|(now, then)| now.is_written_as(then));
            (!agrees).then(|| destination.replaced())
        }
        (Decision::Kept(_), Original::Ref(_)) if destination.is_replaced() => {
            Some(destination.replaced())
        }
        _ => None,
    }
}

/// The error for a run that would overwrite a field. `old` is what it had before the first run.
fn field_edited(destination: &Destination<'_>, old: &str) -> Diagnostic {
    let variable = destination.variable.clone();
    let what = variable.unwrap_or_else(|| destination.path.dotted());
    let message = format!(
        "`{}` has been changed by hand, and an entry of the mapping's `fields` would overwrite it",
        clip(&what)
    );
    let help = format!(
        "to keep your value, remove that entry or narrow its `match`; to have the URL again, put back the first value, `{}`",
        clip(old.trim())
    );
    Diagnostic::new(Code::FieldEdited, message, help)
}

/// The error for a field whose first value may not go into the record.
fn password_replaced() -> Diagnostic {
    let message = "this value holds a password, which the record would keep once an entry of `fields` replaces it";
    Diagnostic::new(
        Code::SecretRead,
        message,
        "write any other value here, such as `unset`",
    )
}
