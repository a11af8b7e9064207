//! A `sourcePath` must be readable, must not cut a scalar, and must match no more than one field.

use super::{applier, setter};
use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic};
use crate::mutation::{Entry, Line};
use crate::object::Object;
use crate::path::{Query, Step};
use crate::wording::clip;

pub(super) fn check(context: &Context<'_>, _: &Object<'_>, line: &Line) -> Option<Diagnostic> {
    let fault = fault(context, &line.entry)?;
    Some(setter::excused(line.flag(fault), context.index))
}

fn fault(context: &Context<'_>, entry: &Entry) -> Option<Diagnostic> {
    let (path, key) = (&entry.source_path, entry.source_ref.key());
    let query = match applier::parse_path("sourcePath", path) {
        Ok(query) => query,
        Err(unreadable) => return Some(unreadable),
    };
    let source = applier::find(key, context.index).filter(|_| !query.starts_with_key("status"))?;
    // The server may add fields, so too few matches prove nothing. Too many do.
    let (why, help) = match query.select(source.node).map_or(0, |found| found.len()) {
        0 if cuts_scalar(context, source, &query) => (
            "indexes or slices a scalar".to_owned(),
            "kpt copies only whole values, so give the part a field of its own",
        ),
        0 | 1 => return None,
        count => (
            format!("matches {count} fields"),
            "make it match exactly one",
        ),
    };
    let message = format!("the `sourcePath` `{}` {why} of {key}", clip(path));
    Some(Diagnostic::new(Code::InvalidPath, message, help))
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
