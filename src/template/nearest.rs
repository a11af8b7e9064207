//! Finds the key nearest to a missing one, in a time that does not grow with the map.

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::path::FieldPath;
use crate::wording::{self, NearNames};

/// The keys of each large map of one view, once an error has needed them.
#[derive(Default)]
pub(crate) struct KeyCache(Mutex<FxHashMap<FieldPath, SortedKeys>>);

/// The keys in order, and their places in that list by name.
struct SortedKeys {
    keys: Vec<String>,
    near: NearNames<usize>,
}

impl KeyCache {
    /// `keys` lists the keys of the map at `path`.
    pub(super) fn nearest<'k>(
        &self,
        path: &FieldPath,
        wanted: &str,
        keys: impl FnOnce() -> Vec<&'k str>,
    ) -> Option<String> {
        self.with(path, keys, |SortedKeys { keys, near }| {
            let places = near.around((wanted, None), |&at| (&keys[at], None));
            wording::nearest(wanted, places.iter().map(|&at| keys[at].as_str())).map(str::to_owned)
        })
    }

    /// The first keys in sorted order: one more than a message lists.
    pub(super) fn first<'k>(
        &self,
        path: &FieldPath,
        keys: impl FnOnce() -> Vec<&'k str>,
    ) -> Vec<String> {
        let first = |it: &SortedKeys| it.keys.iter().take(wording::LISTED + 1).cloned().collect();
        self.with(path, keys, first)
    }

    fn with<'k, R>(
        &self,
        path: &FieldPath,
        keys: impl FnOnce() -> Vec<&'k str>,
        answer: impl FnOnce(&SortedKeys) -> R,
    ) -> R {
        let mut maps = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        answer(maps.entry(path.clone()).or_insert_with(|| {
            let mut keys: Vec<String> = keys().into_iter().map(str::to_owned).collect();
            keys.sort_unstable();
            keys.dedup();
            let near = NearNames::new((0..keys.len()).collect(), |&at| (&keys[at], None));
            SortedKeys { keys, near }
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_map_is_listed_once_and_a_typo_at_either_end_is_found() {
        let keys: Vec<String> = (0..5000).map(|n| format!("tenant-{n}-queue")).collect();
        let (cache, path) = (KeyCache::default(), FieldPath::default());
        let first = cache.nearest(&path, "tenant-417-queu", || {
            keys.iter().map(String::as_str).collect()
        });
        assert_eq!(first.as_deref(), Some("tenant-417-queue"));
        let second = cache.nearest(&path, "enant-2500-queue", || unreachable!());
        assert_eq!(second.as_deref(), Some("tenant-2500-queue"));
    }
}
