//! A `sourcePath` must be readable, must not cut a scalar, and must match no more than one field.

use super::{applier, setter};
use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::mutation::Entry;
use crate::object::Object;
use crate::path::{Query, Step};
use crate::wording::clip;

pub(crate) fn check(context: &Context<'_>, object: &Object<'_>, diagnostics: &mut Diagnostics) {
    for line in context.mutations(object) {
        if let Err(fault) = check_entry(context, &line.entry) {
            diagnostics.push(setter::excused(line.flag(fault), context.index));
        }
    }
}

fn check_entry(context: &Context<'_>, entry: &Entry) -> Result<(), Diagnostic> {
    let query = applier::parse_path("sourcePath", &entry.source_path)?;
    let key = entry.source_ref.key();
    let Some(source) = applier::find(key, context.index) else {
        return Ok(());
    };
    if query.starts_with_key("status") {
        return Ok(());
    }
    let fault = |why: String, help: &str| {
        let message = format!(
            "the `sourcePath` `{}` {why} of {key}",
            clip(&entry.source_path)
        );
        Err(Diagnostic::new(Code::InvalidPath, message, help))
    };
    // The server may add fields, so too few matches prove nothing. Too many do.
    let count = query.select(source.node).map_or(0, |found| found.len());
    if count > 1 {
        return fault(
            format!("matches {count} fields"),
            "make it match exactly one",
        );
    }
    if count == 0 && cuts_scalar(context, source, &query) {
        return fault(
            "indexes or slices a scalar".to_owned(),
            "kpt copies only whole values, so give the part a field of its own",
        );
    }
    Ok(())
}

fn cuts_scalar(context: &Context<'_>, source: &Object<'_>, query: &Query) -> bool {
    let is_cut = |step: &Step| matches!(step, Step::Index(_) | Step::Selector(_));
    if let [Step::Key(outer), Step::Key(inner), step, ..] = &query.0[..]
        && (outer.as_str(), inner.as_str()) == ("metadata", "uid")
    {
        return is_cut(step);
    }
    applier::dead_end(query, context.edits.applied(source)).is_some_and(|end| {
        is_cut(end.step)
            && end.value.text().is_some()
            && !applier::may_be_replaced(context, source, &end.field)
    })
}
