//! Each mutation must fill exactly one field, which holds its token and is no other mutation's.

use super::{applier, conflicts, setter};
use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::mutation::{Entry, Line};
use crate::object::{Object, is_text};
use crate::path::{FieldPath, SelectError};
use crate::wording::clip;
use crate::yaml::Value;

pub(super) fn check(context: &Context<'_>, object: &Object<'_>, diagnostics: &mut Diagnostics) {
    let mut filled: Vec<(FieldPath, &Line)> = Vec::new();
    let mut faults = Diagnostics::default();
    for line in context.mutations(object) {
        match target_field(&line.entry, object, context.edits.applied(object)) {
            Ok(field) => filled.push((field, line)),
            Err(fault) => faults.push(line.flag(fault)),
        }
    }
    conflicts::find(filled, &mut faults);
    for fault in faults {
        diagnostics.push(setter::excused(fault, context.index));
    }
}

/// The one field that the entry fills in `applied`, which is `object` with our edits.
fn target_field(
    entry: &Entry,
    object: &Object<'_>,
    applied: Value<'_>,
) -> Result<FieldPath, Diagnostic> {
    let (field, value) = only_match(&entry.target_path, applied)?;
    let Some(token) = entry.token() else {
        return Ok(field);
    };
    let why = match value.scalar(is_text(&field.0)).unwrap_or_default().as_str() {
        Some(text) if text.contains(token) => return Ok(field),
        Some(_) => "does not hold",
        None => "is not a string, so it cannot hold",
    };
    let mismatch = Diagnostic::new(
        Code::TokenMismatch,
        format!(
            "`{}` {why} the token `{}`",
            clip(&entry.target_path),
            clip(token)
        ),
        "put the token in its value, or remove `token`",
    );
    if setter::is_unfilled(object, &field) {
        return Err(setter::placeholder(&mismatch));
    }
    Err(mismatch)
}

fn only_match<'v>(path: &str, object: Value<'v>) -> Result<(FieldPath, Value<'v>), Diagnostic> {
    let query = applier::parse_path("targetPath", path)?;
    let shown = || clip(path);
    let mut found = query.select(object).map_err(|error| match error {
        SelectError::Fails(why) => Diagnostic::new(
            Code::InvalidPath,
            format!("kpt fails on the `targetPath` `{}`: {why}", shown()),
            "filter on a field that every item has",
        ),
        SelectError::Unknown(why) => Diagnostic::new(
            Code::UncheckedPath,
            format!("the `targetPath` `{}` was not checked: {why}", shown()),
            "use keys, indices and simple filters",
        ),
    })?;
    let help = match found.len() {
        1 => return Ok(found.remove(0)),
        0 => "correct it, or add the field with a placeholder value",
        _ => "make it match exactly one",
    };
    let message = format!(
        "the `targetPath` `{}` matches {} fields",
        shown(),
        found.len()
    );
    Err(Diagnostic::new(Code::InvalidPath, message, help))
}
