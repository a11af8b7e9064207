//! The errors for a URL of ours that its author has changed.

use serde_json::Value as Json;

use super::destination::Destination;
use crate::diagnostic::{Code, Diagnostic};
use crate::wording::clip;
use crate::yaml;

/// The error for a run that would undo a search and replace.
pub(crate) fn by_replace(destination: &Destination<'_>) -> Diagnostic {
    let annotations = destination
        .recorded
        .as_ref()
        .map(|sink| sink.annotation("*"));
    let message = format!(
        "a search and replace has changed this Destination, but not the ref {} that it was written for",
        clip(&yaml::flow(
            destination.reference.as_ref().unwrap_or(&Json::Null)
        ))
    );
    let help = format!(
        "write the `ref` that you mean in place of the `uri`; to keep the URL, delete the annotations `{}`",
        annotations.unwrap_or_default()
    );
    Diagnostic::new(Code::AmbiguousRecord, message, help)
}

/// The error for a run that would overwrite a field. `old` is what it had before the first run.
pub(crate) fn field(destination: &Destination<'_>, old: &str) -> Diagnostic {
    let what = destination
        .variable
        .clone()
        .unwrap_or_else(|| destination.path.dotted());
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
pub(crate) fn password() -> Diagnostic {
    let message = "this value holds a password, which the record would keep once an entry of `fields` replaces it";
    Diagnostic::new(
        Code::SecretRead,
        message,
        "write any other value here, such as `unset`",
    )
}
