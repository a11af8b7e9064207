//! The values that edits set and remove, arranged by path so that they can be read over a node.

use std::borrow::Cow;
use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde_json::Value as Json;

use crate::path::{FieldPath, Segment};

/// What differs in the children of one map or list.
#[derive(Debug, Clone, Default)]
pub(crate) struct Patch {
    /// In the order of their first change, which is the order of new keys.
    pub(super) keys: IndexMap<Cow<'static, str>, Override, FxBuildHasher>,
    items: BTreeMap<usize, Override>,
    /// Something is set under a key, so a null or absent value becomes a map.
    pub(super) makes_map: bool,
}

#[derive(Debug, Clone)]
pub(super) enum Override {
    Removed,
    Set(Json),
    Inside(Patch),
}

impl Patch {
    /// Sets or removes a field. Setting creates the maps on the way to it.
    pub(crate) fn put(&mut self, path: &FieldPath, value: Option<Json>) {
        self.put_below(&path.0, value);
    }

    fn put_below(&mut self, path: &[Segment], value: Option<Json>) {
        let Some((first, rest)) = path.split_first() else {
            return;
        };
        let is_key = matches!(first, Segment::Key(_));
        self.makes_map |= is_key && value.is_some();
        let slot = self.slot(first);
        if rest.is_empty() {
            match value {
                Some(value) => *slot = Override::Set(value),
                None if is_key => *slot = Override::Removed,
                None => {}
            }
            return;
        }
        if matches!(slot, Override::Removed) && value.is_some() {
            *slot = Override::Set(Json::Null);
        }
        match slot {
            Override::Removed => {}
            Override::Set(whole) => FieldPath(rest.to_vec()).put(whole, value),
            Override::Inside(patch) => patch.put_below(rest, value),
        }
    }

    fn slot(&mut self, segment: &Segment) -> &mut Override {
        let unchanged = || Override::Inside(Self::default());
        match segment {
            Segment::Index(index) => self.items.entry(*index).or_insert_with(unchanged),
            Segment::Key(key) => self.keys.entry(key.clone()).or_insert_with(unchanged),
        }
    }

    /// For a patch that is kept.
    pub(crate) fn shrink_to_fit(&mut self) {
        self.keys.shrink_to_fit();
        for change in self.keys.values_mut().chain(self.items.values_mut()) {
            if let Override::Inside(inner) = change {
                inner.shrink_to_fit();
            }
        }
    }

    pub(super) fn of_key(&self, key: &str) -> Option<&Override> {
        self.keys.get(key)
    }

    pub(super) fn of_item(&self, index: usize) -> Option<&Override> {
        self.items.get(&index)
    }
}
