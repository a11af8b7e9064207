//! Finds the key nearest to a missing one, in a time that does not grow with the map.

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::path::FieldPath;
use crate::wording;

/// In a map with more keys than this, only some are compared.
const FEW_KEYS: usize = 64;
/// How many keys on each side of a word, in sorted order, are compared with it.
const NEIGHBOURS: usize = 8;

/// The keys of each large map of one view, once an error has needed them.
#[derive(Default)]
pub(crate) struct KeyCache(Mutex<FxHashMap<FieldPath, SortedKeys>>);

/// A typo leaves a word's start or its end as it was, so the right key sorts close to it in one of these.
struct SortedKeys {
    forwards: Vec<String>,
    /// Each key spelt backwards.
    backwards: Vec<String>,
}

impl KeyCache {
    /// `keys` lists the keys of the map at `path`.
    pub(super) fn nearest<'k>(
        &self,
        path: &FieldPath,
        wanted: &str,
        keys: impl FnOnce() -> Vec<&'k str>,
    ) -> Option<String> {
        let mut maps = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if maps
            .get(path)
            .is_none_or(|it| it.forwards.len() <= FEW_KEYS)
        {
            let keys = keys();
            if keys.len() <= FEW_KEYS {
                return wording::nearest(wanted, keys).map(str::to_owned);
            }
            maps.insert(path.clone(), SortedKeys::new(&keys));
        }
        let candidates = maps.get(path)?.around(wanted);
        drop(maps);
        wording::nearest(wanted, candidates.iter().map(String::as_str)).map(str::to_owned)
    }

    /// The first keys in sorted order: one more than a message lists.
    pub(super) fn first<'k>(
        &self,
        path: &FieldPath,
        keys: impl FnOnce() -> Vec<&'k str>,
    ) -> Vec<String> {
        let mut maps = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let sorted = maps
            .entry(path.clone())
            .or_insert_with(|| SortedKeys::new(&keys()));
        sorted
            .forwards
            .iter()
            .take(wording::LISTED + 1)
            .cloned()
            .collect()
    }
}

impl SortedKeys {
    fn new(keys: &[&str]) -> Self {
        let sorted = |spell: fn(&str) -> String| {
            let mut keys: Vec<String> = keys.iter().map(|key| spell(key)).collect();
            keys.sort_unstable();
            keys.dedup();
            keys
        };
        Self {
            forwards: sorted(str::to_owned),
            backwards: sorted(reversed),
        }
    }

    fn around(&self, word: &str) -> Vec<String> {
        let mut keys = neighbours(&self.forwards, word).to_vec();
        let with_same_end = neighbours(&self.backwards, &reversed(word));
        keys.extend(with_same_end.iter().map(|key| reversed(key)));
        keys
    }
}

fn reversed(word: &str) -> String {
    word.chars().rev().collect()
}

fn neighbours<'k>(sorted: &'k [String], word: &str) -> &'k [String] {
    let at = sorted.partition_point(|key| key.as_str() < word);
    &sorted[at.saturating_sub(NEIGHBOURS)..sorted.len().min(at + NEIGHBOURS)]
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
