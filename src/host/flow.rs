//! Writes YAML on one line, in a way that every parser reads alike.

use crate::path::{FieldPath, Segment};
use crate::yaml::Node;

pub(crate) fn string(text: &str) -> String {
    let mut quoted = String::with_capacity(text.len() + 2);
    push_string(&mut quoted, text);
    quoted
}

fn push_string(out: &mut String, text: &str) {
    out.push('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => out.extend(['\\', character]),
            '\n' => out.push_str("\\n"),
            ' '..='~' => out.push(character),
            _ => out.push_str(&format!("\\U{:08x}", u32::from(character))),
        }
    }
    out.push('"');
}

/// Its aliases and merge keys are written out.
pub(crate) fn value(node: Node<'_>) -> String {
    let mut text = String::with_capacity(node.span().len());
    push_value(&mut text, node);
    text
}

fn push_value(out: &mut String, node: Node<'_>) {
    let separator = |number| if number == 0 { "" } else { ", " };
    match node.as_str() {
        // It may be a number or a boolean. Left plain, it keeps the type that kustomize would give it.
        Some(text) if node.is_plain() && is_one_word(text) => out.push_str(text),
        Some(text) => push_string(out, text),
        None if node.is_map() => {
            out.push('{');
            for (number, (key, child)) in node.entries().into_iter().enumerate() {
                out.push_str(separator(number));
                push_string(out, key);
                out.push_str(": ");
                push_value(out, child);
            }
            out.push('}');
        }
        None if node.is_list() => {
            out.push('[');
            for (number, item) in node.items().enumerate() {
                out.push_str(separator(number));
                push_value(out, item);
            }
            out.push(']');
        }
        None => out.push_str("null"),
    }
}

/// Gives the text to write for a scalar at a path, if not its own. A null has no text.
type Replace<'r> = &'r dyn Fn(&FieldPath, Option<&str>) -> Option<String>;

/// As [`value`], with some scalars replaced.
pub(crate) fn replacing(node: Node<'_>, replace: Replace<'_>) -> String {
    replacing_at(node, &mut FieldPath::default(), replace)
}

fn replacing_at(node: Node<'_>, path: &mut FieldPath, replace: Replace<'_>) -> String {
    let mut within = |segment, child| {
        path.0.push(segment);
        let text = replacing_at(child, path, replace);
        path.0.pop();
        text
    };
    if node.is_map() {
        let entries = node.entries().into_iter();
        let entries = entries.map(|(key, child)| (key, within(Segment::key(key), child)));
        return map(&entries.collect::<Entries<'_>>());
    }
    if node.is_list() {
        let items = node.items().enumerate();
        let items = items.map(|(at, child)| within(Segment::Index(at), child));
        return list(&items.collect::<Vec<_>>());
    }
    match replace(path, node.as_str()) {
        Some(text) if text.is_empty() => "null".to_owned(),
        Some(text) if is_one_word(&text) => text,
        Some(text) => string(&text),
        None => value(node),
    }
}

fn is_one_word(text: &str) -> bool {
    text.ends_with(|last: char| last.is_ascii_alphanumeric())
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "+-._".contains(c))
}

/// Keys, each with its value as [`value`] writes it.
pub(crate) type Entries<'t> = Vec<(&'t str, String)>;

pub(crate) fn entries(node: Node<'_>) -> Entries<'_> {
    node.entries()
        .into_iter()
        .map(|(key, child)| (key, value(child)))
        .collect()
}

pub(crate) fn set<'t>(entries: &mut Entries<'t>, key: &'t str, value: String) {
    entries.retain(|(other, _)| *other != key);
    entries.push((key, value));
}

pub(crate) fn map(entries: &[(&str, String)]) -> String {
    let entries = entries
        .iter()
        .map(|(key, value)| format!("{}: {value}", string(key)));
    format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
}

pub(crate) fn list(items: &[String]) -> String {
    format!("[{}]", items.join(", "))
}

pub(crate) fn document(value: &str) -> String {
    format!("---\n{value}\n")
}

/// The entries of an object, with other annotations.
pub(crate) fn with_annotations<'t>(
    object: Node<'t>,
    annotations: &[(&str, String)],
) -> Entries<'t> {
    let mut metadata = object.get("metadata").map(entries).unwrap_or_default();
    metadata.retain(|(key, _)| *key != "annotations");
    if !annotations.is_empty() {
        metadata.push(("annotations", map(annotations)));
    }
    let mut object = entries(object);
    set(&mut object, "metadata", map(&metadata));
    object
}
