//! Finds the strings of an object that the mapping's `fields` keep current.

use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::pairing::Candidate;
use super::variables;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::mapping::{FieldPlace, Mapping};
use crate::object::{Index, Object, is_text};
use crate::path::{FieldPath, Query, Segment};
use crate::wording::{self, clip};
use crate::yaml::{Node, Value};

type Strings<'a> = Vec<(FieldPath, Node<'a>)>;
/// The entries of every container's `env`, by name.
type Environment<'a> = FxHashMap<&'a str, Strings<'a>>;

pub(super) fn find<'a>(
    object: &Object<'a>,
    mapping: &'a Mapping<'_>,
    index: &Index<'_>,
    diagnostics: &mut Diagnostics,
) -> Vec<Candidate<'a>> {
    let mut fields = Vec::new();
    if object.is_owned_below() {
        return fields;
    }
    let environment = LazyCell::new(|| environment_of(object));
    let mut taken = FxHashSet::default();
    for (number, entry, place) in mapping.fields_of(object, index) {
        let found = match place {
            FieldPlace::Variable(name) => values_of(&environment, name),
            FieldPlace::Path(query) => string_at(object, query).map(|found| vec![found]),
        };
        let strings = found.map_err(|why| {
            let message =
                format!("`spec.fields[{number}]` of the mapping matches this object, but {why}");
            let help = "give the object that field, with any value, or correct the entry";
            let error = Diagnostic::new(Code::FieldNotFound, message, help);
            object.flag(&FieldPath::default(), error)
        });
        for (path, node) in diagnostics.ok(strings).unwrap_or_default() {
            if taken.insert(path.clone()) {
                let mut field = Candidate::new(path, node, true, true);
                field.entry = Some(entry);
                fields.push(field);
                continue;
            }
            let message = format!(
                "`spec.fields[{number}]` of the mapping sets this field, and so does an earlier entry"
            );
            let help = "narrow the `match` of one of them";
            let error = Diagnostic::new(Code::InvalidMapping, message, help);
            diagnostics.push(object.flag(&path, error));
        }
    }
    fields
}

fn environment_of<'a>(object: &Object<'a>) -> Environment<'a> {
    let mut environment = Environment::default();
    for (path, variable) in variables::all(object) {
        if let Some(name) = variable.get_str("name") {
            environment.entry(name).or_default().push((path, variable));
        }
    }
    environment
}

/// The `value` of each environment variable with this name.
fn values_of<'a>(environment: &Environment<'a>, name: &str) -> Result<Strings<'a>, String> {
    let named = environment.get(name).map_or(&[][..], Vec::as_slice);
    let values: Strings<'a> = named
        .iter()
        .cloned()
        .filter_map(variables::value_of)
        .filter(|(_, value)| !value.is_map() && !value.is_list())
        .collect();
    if !values.is_empty() {
        return Ok(values);
    }
    if !named.is_empty() {
        return Err(format!("its variable `{}` has no `value`", clip(name)));
    }
    let nearest = wording::nearest(name, environment.keys().copied());
    let advice = nearest.map(|nearest| format!(" (the nearest is `{}`)", clip(nearest)));
    Err(format!(
        "no container of it has the variable `{}`{}",
        clip(name),
        advice.unwrap_or_default()
    ))
}

fn string_at<'a>(object: &Object<'a>, query: &Query) -> Result<(FieldPath, Node<'a>), String> {
    let shown = clip(&query.to_string());
    let mut found = query
        .select(object.node)
        .map_err(|why| format!("`{shown}` cannot be used: {why}"))?;
    if found.len() != 1 {
        return Err(format!("`{shown}` matches {} of its fields", found.len()));
    }
    let (path, node) = found.remove(0);
    if is_label(&path) {
        return Err(format!("`{shown}` is a label, which cannot hold a URL"));
    }
    match Value::from(node).scalar(is_text(&path.0)) {
        Some(value) if value.is_string() || value.is_null() => Ok((path, node)),
        _ => Err(format!("its `{shown}` is not a string")),
    }
}

fn is_label(path: &FieldPath) -> bool {
    match &path.0[..] {
        [.., Segment::Key(outer), Segment::Key(inner), _] => {
            outer == "metadata" && inner == "labels"
        }
        _ => false,
    }
}
