//! The place of one field.

use std::borrow::Cow;
use std::fmt::{self, Write};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::tokens;

/// Few paths are longer in text.
const USUAL_BYTES: usize = 24;

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Segment {
    Key(Cow<'static, str>),
    Index(usize),
}

impl Segment {
    pub(crate) fn key(key: &str) -> Self {
        Self::Key(Cow::Owned(key.to_owned()))
    }
}

/// The place of exactly one field. It displays as a JSONPath that the applier reads.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct FieldPath(pub(crate) Vec<Segment>);

impl FieldPath {
    pub(crate) fn of(keys: &[&'static str]) -> Self {
        Self(
            keys.iter()
                .map(|key| Segment::Key(Cow::Borrowed(key)))
                .collect(),
        )
    }

    pub(crate) fn annotation(key: &'static str) -> Self {
        Self::of(&["metadata", "annotations", key])
    }

    pub(crate) fn child(&self, segment: Segment) -> Self {
        let mut segments = Vec::with_capacity(self.0.len() + 1);
        segments.extend_from_slice(&self.0);
        segments.push(segment);
        Self(segments)
    }

    pub(crate) fn key(&self, key: &'static str) -> Self {
        self.child(Segment::Key(Cow::Borrowed(key)))
    }

    /// As [`Self::key`], for a key that comes from the input.
    pub(crate) fn named(&self, key: &str) -> Self {
        self.child(Segment::key(key))
    }

    pub(crate) fn index(&self, index: usize) -> Self {
        self.child(Segment::Index(index))
    }

    pub(crate) fn join(&self, rest: &[Segment]) -> Self {
        Self([&self.0, rest].concat())
    }

    pub(crate) fn starts_with(&self, prefix: &Self) -> bool {
        self.0.starts_with(&prefix.0)
    }

    /// True if one of the two fields is the other, or is inside it.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.starts_with(other) || other.starts_with(self)
    }

    /// Sets or removes the field. Setting creates the maps on the way to it.
    pub(crate) fn put(&self, root: &mut Json, value: Option<Json>) {
        let Some((last, parents)) = self.0.split_last() else {
            return;
        };
        if let Some(value) = value {
            if let Some(field) = self.0.iter().try_fold(root, made_child) {
                *field = value;
            }
        } else if let Segment::Key(key) = last
            && let Some(Json::Object(map)) = parents.iter().try_fold(root, child_mut)
        {
            map.shift_remove(key.as_ref());
        }
    }

    /// The path as people write it in prose: `spec.steps[1].ref`.
    pub(crate) fn dotted(&self) -> String {
        let mut text = String::with_capacity(USUAL_BYTES);
        // To write to a String cannot fail.
        let _ = write!(text, "{self}");
        text.drain(..if text.starts_with("$.") { 2 } else { 1 });
        text
    }
}

fn child_mut<'j>(parent: &'j mut Json, segment: &Segment) -> Option<&'j mut Json> {
    match segment {
        Segment::Key(key) => parent.get_mut(key.as_ref()),
        Segment::Index(index) => parent.get_mut(index),
    }
}

/// As [`child_mut`], but an absent key is added, to a new map if the parent is null.
fn made_child<'j>(parent: &'j mut Json, segment: &Segment) -> Option<&'j mut Json> {
    match segment {
        Segment::Key(key) if parent.is_null() || parent.is_object() => Some(&mut parent[&**key]),
        _ => child_mut(parent, segment),
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("$")?;
        self.0.iter().try_for_each(|segment| match segment {
            Segment::Key(key) => write_key(f, key),
            Segment::Index(index) => write!(f, "[{index}]"),
        })
    }
}

pub(super) fn write_key(f: &mut fmt::Formatter<'_>, key: &str) -> fmt::Result {
    let is_word = key.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && key
            .bytes()
            .all(|b| b.is_ascii_alphanumeric() || matches!(b, b'_' | b'-'));
    if is_word && tokens::is_readable(key) {
        write!(f, ".{key}")
    } else if key.contains(|c: char| matches!(c, '\'' | '\\') || c.is_control()) {
        write!(f, "[{}]", Json::from(key))
    } else {
        write!(f, "['{key}']")
    }
}

impl From<FieldPath> for String {
    fn from(path: FieldPath) -> Self {
        path.to_string()
    }
}
