//! Finds the keys that make a map ambiguous.

use rustc_hash::FxHashSet;

use crate::wording::clip;
use crate::yaml::error::SyntaxError;
use crate::yaml::tree::Nodes;

/// Of one map, so that a file of nothing but duplicates stays cheap.
const MAX_REPORTED: usize = 1000;

impl Nodes {
    /// Notes duplicate keys, and a merge key that does not name maps.
    pub(super) fn check_keys(&mut self, text: &str, map: u32) {
        let map = self.node(text, map);
        if map.has_plainly_distinct_keys() {
            return;
        }
        let mut names = FxHashSet::default();
        let mut found = Vec::new();
        for entry in map.own_entries() {
            let (name, at) = (entry.name(), entry.key.span().start);
            if !names.insert(name) {
                found.push(SyntaxError::new(
                    at,
                    format!("duplicate key `{}`", clip(name)),
                    "remove one of the two",
                ));
            } else if name == "<<"
                && entry.is_merge()
                && !entry.merged_maps().iter().all(|map| map.is_map())
            {
                found.push(SyntaxError::new(
                    at,
                    "`<<` merges something that is not a map",
                    "give it a map or a list of maps",
                ));
            }
            if found.len() == MAX_REPORTED {
                break;
            }
        }
        self.ambiguities.extend(found);
    }
}
