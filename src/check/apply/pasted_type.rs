//! With no token, the applier keeps the source's type, and the cluster refuses a number for a string.

use serde_json::Value as Json;

use super::applier;
use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic};
use crate::mutation::{Entry, Line};
use crate::object::known::{CONFIG_MAP, SECRET, SERVICE};
use crate::object::{Object, is_built_in, is_text};
use crate::path::{FieldPath, Query, Segment, Step};
use crate::site::WRITTEN_KEYS;
use crate::wording::clip;
use crate::yaml::Value;

pub(super) fn check(context: &Context<'_>, object: &Object<'_>, line: &Line) -> Option<Diagnostic> {
    let entry = Some(&line.entry).filter(|it| it.token().is_none())?;
    let field = string_target(context, object, entry)?;
    let what = other_than_string(context, entry)?;
    let message = format!(
        "`{}` of {} is {what}, but `{field}` must be a string",
        clip(&entry.source_path),
        entry.source_ref.key()
    );
    let help = "put a token in the value and give the entry that `token`, which pastes it as text";
    Some(line.flag(Diagnostic::new(Code::DoubtfulSource, message, help)))
}

fn only_match<'v>(query: &Query, object: Value<'v>) -> Option<(FieldPath, Value<'v>)> {
    let mut found = query.select(object).ok()?;
    found.pop().filter(|_| found.is_empty())
}

/// The field that the entry fills, if that is sure to take only a string.
fn string_target(context: &Context<'_>, object: &Object<'_>, entry: &Entry) -> Option<FieldPath> {
    let query = applier::parse_path("targetPath", &entry.target_path).ok()?;
    let (field, value) = only_match(&query, context.edits.applied(object))?;
    if value.is_map() || value.is_list() {
        return None;
    }
    let is = |segment: &Segment, keys: &[&str]| matches!(segment, Segment::Key(key) if keys.contains(&key.as_ref()));
    let takes_string = match &field.0[..] {
        [map, _] if object.kind == CONFIG_MAP || object.kind == SECRET => {
            is(map, &["data", "stringData", "binaryData"])
        }
        [.., list, Segment::Index(_), key] if is(list, &["env"]) => is(key, &["value"]),
        [.., list, Segment::Index(_)] => is_built_in(object.kind) && is(list, &["args", "command"]),
        [parent @ .., key] if is(key, &WRITTEN_KEYS) => {
            let mut destinations = context.sites.destinations(object.id).iter();
            destinations.any(|destination| destination.path.0 == parent)
        }
        _ => false,
    };
    (takes_string || is_text(&field.0)).then_some(field)
}

/// What the source's field is, if it is sure to be no string.
fn other_than_string(context: &Context<'_>, entry: &Entry) -> Option<&'static str> {
    let query = applier::parse_path("sourcePath", &entry.source_path).ok()?;
    let key = entry.source_ref.key();
    if let Some(Step::Key(last)) = query.0.last() {
        let is_generation =
            query.0.len() == 2 && query.starts_with_key("metadata") && last == "generation";
        if is_generation || (key.kind == SERVICE && matches!(last.as_str(), "port" | "nodePort")) {
            return Some("a number");
        }
    }
    if query.starts_with_key("status") {
        return None;
    }
    let source = applier::find(key, context.index)?;
    let (field, value) = only_match(&query, context.edits.applied(source))?;
    let what = match value.scalar(is_text(&field.0)) {
        Some(Json::Number(_)) => "a number",
        Some(Json::Bool(_)) => "a boolean",
        Some(_) => return None,
        None if value.is_list() => "a list",
        None => "a map",
    };
    (!applier::may_be_replaced(context, source, &field)).then_some(what)
}
