//! How values become text and JSON. minijinja would print `True`, `None` and `1000.0`.

use minijinja::value::ValueKind;
use minijinja::{Error, State, Value};
use serde_json::Value as Json;

use super::errors::failure;
use super::fields::Container;
use crate::limits::MAX_NESTING;
use crate::object::{Identity, ObjectId};
use crate::template::walk::Cursor;
use crate::wording::clip;

/// Names a value in a message. A map or a list is not shown, since it may hold anything.
pub(super) fn describe(value: &Value) -> String {
    match value.kind() {
        ValueKind::Undefined => "an undefined value".to_owned(),
        ValueKind::None => "null".to_owned(),
        ValueKind::Map => "a map".to_owned(),
        ValueKind::Seq | ValueKind::Iterable => "a list".to_owned(),
        ValueKind::String | ValueKind::Number | ValueKind::Bool => {
            format!(
                "`{}`",
                clip(&text(value).unwrap_or_else(|| value.to_string()))
            )
        }
        other => format!("a {other}"),
    }
}

/// The text of a string, a finite number or a boolean.
pub(super) fn text(value: &Value) -> Option<String> {
    match value.kind() {
        ValueKind::String => value.as_str().map(str::to_owned),
        ValueKind::Bool => Some(value.is_true().to_string()),
        ValueKind::Number if value.is_integer() => Some(value.to_string()),
        ValueKind::Number => f64::try_from(value.clone())
            .ok()
            .filter(|n| n.is_finite())
            .map(|n| n.to_string()),
        _ => None,
    }
}

/// As [`text`], with an error that says what needed it.
pub(super) fn text_for(user: &str, value: &Value) -> Result<String, Error> {
    text(value).ok_or_else(|| {
        failure(format!(
            "{user} needs a string, a number or a boolean, but got {}",
            describe(value)
        ))
    })
}

/// The object of the package that `value` is, which the filter `name` needs.
pub(super) fn whole_object<'v>(
    name: &str,
    value: &'v Value,
) -> Result<(&'v Cursor, &'v (ObjectId, Identity)), Error> {
    if let Some(Container { cursor, .. }) = value.downcast_object_ref()
        && let Some(object) = &cursor.view.object
        && cursor.path.0.is_empty()
    {
        return Ok((cursor, object));
    }
    let given = describe(value);
    let message = format!("`{name}` needs `object` or a sibling, but got {given}");
    Err(failure(message))
}

pub(super) fn is_collection(value: &Value) -> bool {
    use ValueKind::{Iterable, Map, Seq};
    matches!(value.kind(), Seq | Iterable | Map)
}

fn check_depth(depth: usize) -> Result<(), Error> {
    if depth > MAX_NESTING {
        return Err(failure(format!(
            "a value nests deeper than the limit of {MAX_NESTING}"
        )));
    }
    Ok(())
}

/// Charges fuel for all that is inside a list or map that the template made. The engine shares
/// and joins such values for free, so `l = [l, l]` in a loop would give one too large to compare.
pub(super) fn charge_for_size(
    state: &State,
    value: &Value,
    depth: usize,
    nodes: &mut u64,
) -> Result<(), Error> {
    const NODES_PER_FUEL: u64 = 8;
    *nodes += 1;
    state.consume_fuel(
        u64::from(nodes.is_multiple_of(NODES_PER_FUEL))
            + value.as_str().map_or(0, str::len) as u64 / 64,
    )?;
    check_depth(depth)?;
    if !is_collection(value) || value.downcast_object_ref::<Container>().is_some() {
        return Ok(());
    }
    for item in value.try_iter().into_iter().flatten() {
        if value.kind() == ValueKind::Map {
            let entry = value.get_item(&item).unwrap_or_default();
            charge_for_size(state, &entry, depth + 1, nodes)?;
        }
        charge_for_size(state, &item, depth + 1, nodes)?;
    }
    Ok(())
}

/// With sorted keys, and whole numbers without a fraction. Each node costs fuel.
pub(super) fn to_json(state: &State, value: &Value, depth: usize) -> Result<Json, Error> {
    state.consume_fuel(1 + value.as_str().map_or(0, str::len) as u64 / 64)?;
    check_depth(depth)?;
    match value.kind() {
        ValueKind::None => Ok(Json::Null),
        ValueKind::String => Ok(value.as_str().into()),
        ValueKind::Seq | ValueKind::Iterable => value
            .try_iter()?
            .checked()
            .map(|item| to_json(state, &item?, depth + 1))
            .collect(),
        ValueKind::Map => {
            let mut map = serde_json::Map::new();
            for key in value.try_iter()?.checked() {
                let key = key?;
                map.insert(
                    text_for("a key", &key)?,
                    to_json(state, &value.get_item(&key)?, depth + 1)?,
                );
            }
            map.sort_keys();
            Ok(Json::Object(map))
        }
        _ => serde_json::from_str(&text_for("JSON", value)?)
            .map_err(|error| failure(error.to_string())),
    }
}
