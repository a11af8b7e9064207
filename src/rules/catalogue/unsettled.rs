//! The Services whose selectors hold a placeholder, or a value that a mutation will change.

use std::sync::OnceLock;

use crate::object::known::SERVICE;
use crate::object::selectors::{SelectorTree, Term};
use crate::object::{Index, Object, ObjectId, pods};

/// Each is filed under the part of its selector that is settled. It is built when first needed.
#[derive(Default)]
pub(crate) struct UnsettledSelectors(OnceLock<SelectorTree<Vec<ObjectId>>>);

impl UnsettledSelectors {
    /// The Services that may come to select pods with these labels.
    pub(super) fn candidates(
        &self,
        index: &Index<'_>,
        namespace: Option<&str>,
        labels: &[Term<'_>],
        is_settled: impl Fn(&Object<'_>, Term<'_>) -> bool,
    ) -> Vec<&Vec<ObjectId>> {
        let tree = self.0.get_or_init(|| {
            let mut tree = SelectorTree::<Vec<ObjectId>>::default();
            for service in index.of_kind(SERVICE) {
                let mut selector = pods::selector_of(service);
                let whole = selector.len();
                selector.retain(|&term| is_settled(service, term));
                if selector.len() < whole {
                    tree.entry(index.namespace(service.id), &selector)
                        .push(service.id);
                }
            }
            tree
        });
        tree.satisfied_by(namespace, labels)
    }
}
