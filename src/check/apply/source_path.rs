//! A `sourcePath` must be readable, and must match no more than one field.

use super::applier;
use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::mutation::Entry;
use crate::object::{Index, Object};
use crate::wording::clip;

pub(crate) fn check(context: &Context<'_>, object: &Object<'_>, diagnostics: &mut Diagnostics) {
    for line in context.mutations(object) {
        if let Err(fault) = check_entry(&line.entry, context.index) {
            diagnostics.push(line.flag(fault));
        }
    }
}

fn check_entry(entry: &Entry, index: &Index<'_>) -> Result<(), Diagnostic> {
    let query = applier::parse_path("sourcePath", &entry.source_path)?;
    let key = entry.source_ref.key();
    let Some(source) = applier::find(key, index).filter(|_| !query.starts_with_key("status"))
    else {
        return Ok(());
    };
    // The server may add fields, so too few matches prove nothing. Too many do.
    let count = query.select(source.node).map_or(0, |found| found.len());
    if count > 1 {
        let message = format!(
            "the `sourcePath` `{}` matches {count} fields of {key}",
            clip(&entry.source_path)
        );
        return Err(Diagnostic::new(
            Code::InvalidPath,
            message,
            "make it match exactly one",
        ));
    }
    Ok(())
}
