//! Each mutation must fill exactly one field, which holds its token and is no other mutation's.

use super::applier;
use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::mutation::Entry;
use crate::object::{Object, is_text};
use crate::path::{FieldPath, SelectError};
use crate::wording::clip;
use crate::yaml::Value;

pub(crate) fn check(context: &Context<'_>, object: &Object<'_>, diagnostics: &mut Diagnostics) {
    let mut filled: Vec<(FieldPath, &Entry)> = Vec::new();
    for line in context.mutations(object) {
        let mut faults = Diagnostics::default();
        if let Some(field) = target_field(&line.entry, context.edits.applied(object), &mut faults) {
            let mut overlapping = filled.iter().filter(|(other, _)| other.overlaps(&field));
            faults.extend(
                overlapping.find_map(|(_, earlier)| conflict(&field, &line.entry, earlier)),
            );
            filled.push((field, &line.entry));
        }
        diagnostics.extend(faults.into_iter().map(|fault| line.flag(fault)));
    }
}

/// The one field that the entry fills.
fn target_field(entry: &Entry, object: Value<'_>, faults: &mut Diagnostics) -> Option<FieldPath> {
    let shown = || clip(&entry.target_path);
    let query = faults.ok(applier::parse_path("targetPath", &entry.target_path))?;
    let mut found = match query.select(object) {
        Ok(found) => found,
        Err(SelectError::Fails(why)) => {
            let message = format!("the applier fails on the `targetPath` `{}`: {why}", shown());
            faults.report(
                Code::InvalidPath,
                message,
                "filter on a field that every item has",
            );
            return None;
        }
        Err(SelectError::Unknown(why)) => {
            let message = format!("the `targetPath` `{}` was not checked: {why}", shown());
            faults.report(
                Code::UncheckedPath,
                message,
                "use keys, indices and simple filters",
            );
            return None;
        }
    };
    if found.len() != 1 {
        let help = if found.is_empty() {
            "correct it, or add the field with a placeholder value"
        } else {
            "make it match exactly one"
        };
        faults.report(
            Code::InvalidPath,
            format!(
                "the `targetPath` `{}` matches {} fields",
                shown(),
                found.len()
            ),
            help,
        );
        return None;
    }
    let (field, value) = found.pop()?;
    let Some(token) = entry.token() else {
        return Some(field);
    };
    let why = match value.scalar(is_text(&field.0)).unwrap_or_default().as_str() {
        Some(text) if text.contains(token) => return Some(field),
        Some(_) => "does not hold",
        None => "is not a string, so it cannot hold",
    };
    let message = format!("`{}` {why} the token `{}`", shown(), clip(token));
    faults.report(
        Code::TokenMismatch,
        message,
        "put the token in its value, or remove `token`",
    );
    None
}

fn conflict(field: &FieldPath, entry: &Entry, earlier: &Entry) -> Option<Diagnostic> {
    let (message, help) = match (entry.token(), earlier.token()) {
        (Some(a), Some(b)) if a != b => {
            if !a.contains(b) && !b.contains(a) {
                return None;
            }
            let message = format!(
                "the tokens `{}` and `{}` of `{field}` collide: one is part of the other",
                clip(b),
                clip(a)
            );
            (message, "close each token, as in `${ref1}` and `${ref10}`")
        }
        _ => (
            format!("two entries would overwrite `{field}`"),
            "remove one, or give each a token of its own",
        ),
    };
    Some(Diagnostic::new(Code::MutationConflict, message, help))
}
