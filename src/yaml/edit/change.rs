//! Edits as data.

use serde_json::Value as Json;

use super::excerpt::Excerpt;
use crate::path::{FieldPath, Segment};
use crate::yaml::patch::Patch;

#[derive(Debug, Clone)]
pub(crate) struct Edit {
    pub(crate) path: FieldPath,
    pub(crate) change: Change,
}

#[derive(Debug, Clone)]
pub(crate) enum Change {
    /// Gives the field a value. A new key goes last in its map, which must exist.
    Set(Json),
    /// Like `Set`, but a new key goes before this one.
    SetBefore(Json, String),
    Remove,
    /// Puts the entry `key` in the place of this one.
    Replace {
        key: &'static str,
        value: Json,
        saved: Option<Excerpt>,
    },
    /// Like `Set`, but a new key goes where it was cut from.
    Insert(Json, Excerpt),
    /// Writes this text for the value, which stays the same. It comes from a `Spelling`.
    Respell(String),
    /// Writes the value in full, because an alias or a merge key will no longer supply it.
    WriteOut,
}

impl Edit {
    pub(crate) fn set(path: FieldPath, value: impl Into<Json>) -> Self {
        Self {
            path,
            change: Change::Set(value.into()),
        }
    }

    pub(crate) fn remove(path: FieldPath) -> Self {
        Self {
            path,
            change: Change::Remove,
        }
    }

    /// The field that has the new value. It is `path`, unless another key takes its place.
    pub(super) fn written_path(&self) -> FieldPath {
        let mut path = self.path.clone();
        if let Change::Replace { key, .. } = self.change {
            path.0.pop();
            path.0.push(Segment::Key(key.into()));
        }
        path
    }
}

impl Patch {
    pub(crate) fn new(edits: &[Edit]) -> Self {
        let mut patch = Self::default();
        for edit in edits {
            match &edit.change {
                Change::Set(value) | Change::SetBefore(value, _) | Change::Insert(value, _) => {
                    patch.put(&edit.path, Some(value.clone()));
                }
                Change::Remove => patch.put(&edit.path, None),
                Change::Replace { value, .. } => {
                    patch.put(&edit.path, None);
                    patch.put(&edit.written_path(), Some(value.clone()));
                }
                Change::Respell(_) | Change::WriteOut => {}
            }
        }
        patch
    }
}
