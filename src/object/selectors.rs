//! Finds the label selectors that a set of labels satisfies, without trying each of them.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::yaml::Node;

/// A label, or one entry of a selector.
pub(crate) type Term<'t> = (&'t str, &'t str);

/// The entries of a map of labels, in the order that [`SelectorTree`] needs. A null is empty text.
pub(crate) fn terms_of(map: Option<Node<'_>>) -> Vec<Term<'_>> {
    let entries = map.map(Node::entries).unwrap_or_default().into_iter();
    let mut terms: Vec<Term<'_>> = entries
        .map(|(key, value)| (key, value.as_str().unwrap_or_default()))
        .collect();
    terms.sort_unstable();
    terms
}

/// A value for each distinct selector of a namespace.
///
/// A selector is a path of sorted terms, and a node is named by the hash of its path. A search
/// follows only the terms that it has, so a label that every selector shares costs one step.
#[derive(Default)]
pub(crate) struct SelectorTree<T> {
    nodes: FxHashMap<u64, T>,
    /// The hash of each key and of each term that a selector has, with its namespace.
    tested: FxHashSet<u64>,
}

impl<T: Default> SelectorTree<T> {
    pub(crate) fn entry(&mut self, namespace: Option<&str>, selector: &[Term<'_>]) -> &mut T {
        let mut node = hash(namespace);
        for term in selector {
            self.tested
                .extend([hash((namespace, term.0)), hash((namespace, term))]);
            self.nodes.entry(node).or_default();
            node = hash((node, term));
        }
        self.nodes.entry(node).or_default()
    }

    pub(crate) fn tests_key(&self, namespace: Option<&str>, key: &str) -> bool {
        self.tested.contains(&hash((namespace, key)))
    }

    pub(crate) fn tests_term(&self, namespace: Option<&str>, term: Term<'_>) -> bool {
        self.tested.contains(&hash((namespace, term)))
    }

    pub(super) fn get(&self, namespace: Option<&str>, selector: &[Term<'_>]) -> Option<&T> {
        let path = selector.iter();
        self.nodes
            .get(&path.fold(hash(namespace), |node, term| hash((node, term))))
    }

    /// The values of the selectors that `labels` satisfy, and some default ones.
    pub(crate) fn satisfied_by(&self, namespace: Option<&str>, labels: &[Term<'_>]) -> Vec<&T> {
        let reached = self.reach(namespace, labels);
        reached
            .iter()
            .filter_map(|node| self.nodes.get(node))
            .collect()
    }

    pub(super) fn update_satisfied_by(
        &mut self,
        namespace: Option<&str>,
        labels: &[Term<'_>],
        update: impl Fn(&mut T),
    ) {
        for node in self.reach(namespace, labels) {
            self.nodes.entry(node).and_modify(&update);
        }
    }

    fn reach(&self, namespace: Option<&str>, labels: &[Term<'_>]) -> Vec<u64> {
        let mut reached = vec![hash(namespace)];
        for term in labels {
            for at in 0..reached.len() {
                let next = hash((reached[at], term));
                if self.nodes.contains_key(&next) {
                    reached.push(next);
                }
            }
        }
        reached
    }
}

/// A strong hash, since nothing else tells two nodes apart.
fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
