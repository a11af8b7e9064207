//! Finds the few entries of a long list whose `match` may fit an object, without trying each.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::matcher::Matcher;
use crate::object::{Index, Object};
use crate::yaml::Node;

/// Something that an object has, and that a `match` can ask for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Feature<'f> {
    Kind(&'f str),
    Name(&'f str),
    Namespace(&'f str),
    Label(&'f str, &'f str),
}

impl<'f> Feature<'f> {
    pub(crate) fn required_by(matcher: &'f Matcher) -> Vec<Self> {
        let mut features = Vec::new();
        features.extend(matcher.name.as_deref().map(Self::Name));
        for (key, value) in &matcher.labels {
            features.push(Self::Label(key, value));
        }
        features.extend(matcher.namespace.as_deref().map(Self::Namespace));
        features.extend(matcher.kind.as_deref().map(Self::Kind));
        features
    }

    /// Earlier names and namespaces are among them.
    pub(crate) fn of(object: &Object<'f>, index: &Index<'f>) -> Vec<Self> {
        let mut features = vec![Self::Kind(object.kind.kind), Self::Name(object.name)];
        features.extend(index.namespace(object.id).map(Self::Namespace));
        for then in &object.origin.renames.earlier {
            features.push(Self::Name(then.name));
            features.extend(then.namespace.map(Self::Namespace));
        }
        for (key, value) in object.labels().map(Node::entries).unwrap_or_default() {
            features.extend(value.as_str().map(|value| Self::Label(key, value)));
        }
        features
    }
}

/// The number of each entry, filed under the one of its features that the fewest entries require.
#[derive(Default)]
pub(crate) struct Shortlist {
    /// By the hash of the feature. A collision only adds a candidate.
    by_feature: FxHashMap<u64, Vec<usize>>,
    unconditional: Vec<usize>,
}

impl Shortlist {
    /// `entries` has the features that each entry requires.
    pub(crate) fn new<'f>(entries: impl Iterator<Item = Vec<Feature<'f>>>) -> Self {
        let entries: Vec<Vec<Feature<'f>>> = entries.collect();
        let mut counts: FxHashMap<Feature<'f>, usize> = FxHashMap::default();
        for &feature in entries.iter().flatten() {
            *counts.entry(feature).or_default() += 1;
        }
        let mut shortlist = Self::default();
        for (number, features) in entries.iter().enumerate() {
            let numbers = match features.iter().min_by_key(|feature| counts[feature]) {
                Some(rarest) => shortlist.by_feature.entry(hash(rarest)).or_default(),
                None => &mut shortlist.unconditional,
            };
            numbers.push(number);
        }
        shortlist
    }

    /// In order, every entry that requires only some of `features`, and perhaps others. A caller
    /// that stops early does not pay for the rest.
    pub(crate) fn candidates<'s>(
        &'s self,
        features: &[Feature<'_>],
    ) -> impl Iterator<Item = usize> + use<'s> {
        let filed = |feature| self.by_feature.get(&hash(feature));
        let mut lists: Vec<&Vec<usize>> = features.iter().filter_map(filed).collect();
        lists.sort_unstable_by_key(|list| list.first());
        lists.dedup_by_key(|list| list.first());
        let mut from = 0;
        std::iter::from_fn(move || {
            let lists = lists.iter().copied().chain([&self.unconditional]);
            let heads = lists.filter_map(|list| list.get(list.partition_point(|&at| at < from)));
            let next = *heads.min()?;
            from = next + 1;
            Some(next)
        })
    }

    pub(super) fn candidates_for<'s>(
        &'s self,
        object: &Object<'_>,
        index: &Index<'_>,
    ) -> impl Iterator<Item = usize> + use<'s> {
        if self.by_feature.is_empty() {
            return self.candidates(&[]);
        }
        self.candidates(&Feature::of(object, index))
    }
}

fn hash(feature: &Feature<'_>) -> u64 {
    FxBuildHasher.hash_one(feature)
}

#[cfg(test)]
mod tests {
    use super::Feature::{Kind, Label, Name};
    use super::*;

    #[test]
    fn a_feature_that_many_entries_share_does_not_bring_them_all() {
        let entries = [
            vec![Kind("Task"), Label("team", "a")],
            vec![Kind("Task"), Label("team", "b")],
            vec![],
            vec![Kind("Task"), Name("other")],
            vec![Kind("Task")],
            vec![Kind("Task"), Name("mine")],
        ];
        let shortlist = Shortlist::new(entries.into_iter());
        let features = [Name("mine"), Kind("Task"), Label("team", "b"), Name("mine")];
        let found: Vec<usize> = shortlist.candidates(&features).collect();
        assert_eq!(found, [1, 2, 4, 5]);
    }
}
