//! From the text of a `ref` entry to its fields, and back.

use serde_json::Value as Json;

use super::model::AuthoredRef;
use crate::knative::reference::KEYS;
use crate::object::is_text;
use crate::path::FieldPath;
use crate::yaml::{self, Edit, Node, Remark, Tree};

/// Stands for the `*` of an alias, since a ref's text lacks the anchor and would not parse.
const ALIAS: &str = "alias--";

/// A field of a ref, or an annotation of the record.
pub(crate) struct Field {
    pub(crate) key: String,
    pub(crate) value: String,
    /// The comment on its line.
    pub(crate) comment: Option<String>,
}

impl Field {
    pub(super) fn new(key: &str, value: impl Into<String>, comment: Option<String>) -> Self {
        Self {
            key: key.to_owned(),
            value: value.into(),
            comment,
        }
    }

    /// Its place in the usual order.
    pub(super) fn rank(&self) -> usize {
        KEYS.iter().take_while(|key| **key != self.key).count()
    }
}

fn masked(text: &str) -> String {
    text.replace(": *", &format!(": {ALIAS}"))
}

fn unmasked(text: &str) -> String {
    text.replace(&format!(": {ALIAS}"), ": *")
}

fn path_of(key: &str) -> FieldPath {
    FieldPath::of(&["ref"]).named(key)
}

/// The fields that have a value, in the usual order. An unknown key may not fit in that of an annotation.
pub(super) fn fields(authored: &AuthoredRef, with_comments: bool) -> Vec<Field> {
    let text = &authored.excerpt.text;
    let tree = (with_comments && text.contains('#'))
        .then(|| Tree::parse_unambiguous(&masked(text)).ok())
        .flatten();
    let entry = tree.as_ref().and_then(|tree| tree.documents().next());
    let comment_of = |key: &str| entry?.get_in(&["ref", key]).and_then(Node::remark);
    let mut fields = Vec::new();
    for (key, value) in authored.reference.as_object().into_iter().flatten() {
        if let Some(value) = value.as_str().filter(|_| KEYS.contains(&key.as_str())) {
            fields.push(Field::new(key, value, comment_of(key).map(unmasked)));
        }
    }
    fields.sort_by_key(Field::rank);
    fields
}

pub(super) fn value(fields: &[Field]) -> Json {
    fields
        .iter()
        .map(|field| (field.key.as_str(), field.value.as_str()))
        .collect()
}

/// The usual layout: a line for each field.
pub(super) fn block(fields: &[Field]) -> String {
    let mut text = "ref:\n".to_owned();
    for field in fields {
        yaml::inline_field(&mut text, 2, &field.key, &Json::from(field.value.as_str()));
        if let Some(comment) = &field.comment {
            text.insert_str(text.len() - 1, &format!(" {comment}"));
        }
    }
    text.pop();
    text
}

/// The other usual layout: one line, in braces.
pub(super) fn flow(reference: &Json) -> String {
    format!("ref: {}", yaml::flow(reference))
}

/// `text`, edited to have the value `reference`. Its comments stay if they can, and so does the
/// alias of each field that has the value that it had `before`.
pub(crate) fn with_value(text: &str, before: &Json, reference: &Json) -> String {
    edited(&masked(text), before, reference).map_or_else(|| flow(reference), |it| unmasked(&it))
}

fn edited(text: &str, before: &Json, reference: &Json) -> Option<String> {
    let old = yaml::json_of(text, is_text).ok()?;
    let (old, new) = (old["ref"].as_object()?, reference.as_object()?);
    let mut edits: Vec<Edit> = old
        .keys()
        .filter(|key| !new.contains_key(*key))
        .map(|key| Edit::remove(path_of(key)))
        .collect();
    for (key, value) in new {
        let old_value = match old.get(key) {
            Some(Json::String(text)) if text.starts_with(ALIAS) => before.get(key),
            written => written,
        };
        if old_value != Some(value) {
            edits.push(Edit::set(path_of(key), value.clone()));
        }
    }
    yaml::edit_text(text, &edits)
}

/// `text`, with the comments that the fields have now.
pub(super) fn with_comments(text: String, fields: &[Field]) -> String {
    let comments = || fields.iter().filter_map(|field| field.comment.as_deref());
    if !text.contains('#') && comments().next().is_none() {
        return text;
    }
    let remark = |field: &Field| Remark {
        path: path_of(&field.key),
        comment: field.comment.clone(),
    };
    let remarks: Vec<Remark> = fields.iter().map(remark).collect();
    let text = yaml::remarked(&masked(&text), &remarks).map_or(text, |it| unmasked(&it));
    // A ref on one line has no room for the comment of a field.
    if comments().all(|comment| text.contains(comment)) {
        text
    } else {
        block(fields)
    }
}
