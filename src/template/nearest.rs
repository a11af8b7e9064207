//! Finds the key nearest to a missing one, in a time that does not grow with the map.

use crate::wording::{self, NearNames};

pub(crate) struct SortedKeys {
    keys: Vec<String>,
    /// Their places in that list, by name.
    near: NearNames<usize>,
}

impl SortedKeys {
    pub(super) fn new(mut keys: Vec<String>) -> Self {
        keys.sort_unstable();
        keys.dedup();
        let near = NearNames::new((0..keys.len()).collect(), |&at| (&keys[at], None));
        Self { keys, near }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &str> {
        self.keys.iter().map(String::as_str)
    }

    pub(super) fn nearest(&self, wanted: &str) -> Option<&str> {
        let key = |&at: &usize| self.keys[at].as_str();
        let places = self.near.around((wanted, None), |at| (key(at), None));
        wording::nearest(wanted, places.iter().map(key))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use serde_json::Value as Json;

    use crate::template::view::ObjectView;
    use crate::template::walk::Cursor;

    #[test]
    fn a_large_map_is_listed_once_and_a_typo_at_either_end_is_found() {
        let map = Json::from_iter((0..5000).map(|n| (format!("tenant-{n}-queue"), n)));
        let map = Cursor::root(Arc::new(ObjectView::plain("values", map)));
        let keys = map.keys();
        assert!(Arc::ptr_eq(&keys, &map.keys()));
        assert_eq!(keys.nearest("tenant-417-queu"), Some("tenant-417-queue"));
        assert_eq!(keys.nearest("enant-2500-queue"), Some("tenant-2500-queue"));
    }
}
