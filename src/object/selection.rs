//! Finds objects by name and labels, without a scan of their kind.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::identity::GroupKind;
use super::index::{Family, Index};
use super::manifest::Object;
use super::pods::{self, Selected};
use super::selectors::SelectorTree;
use crate::diagnostic::ObjectId;
use crate::yaml::Node;

/// A name is filed as a label with this key, which no real label has.
const NAME: &str = "";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum NamespaceFilter<'s> {
    Any,
    /// Objects that name no namespace.
    Unset,
    Named(&'s str),
}

impl<'s> NamespaceFilter<'s> {
    pub(crate) fn exactly(namespace: Option<&'s str>) -> Self {
        namespace.map_or(Self::Unset, Self::Named)
    }

    pub(crate) fn name(self) -> Option<&'s str> {
        match self {
            Self::Named(name) => Some(name),
            Self::Any | Self::Unset => None,
        }
    }
}

pub(crate) struct Selection<'s> {
    /// Any, if absent.
    pub(crate) group: Option<&'s str>,
    pub(crate) kind: &'s str,
    pub(crate) namespace: NamespaceFilter<'s>,
    /// The user wrote the namespace, so it may be one from before a host moved things.
    pub(crate) follows_moves: bool,
    pub(crate) name: Option<&'s str>,
    pub(crate) labels: &'s BTreeMap<String, String>,
}

impl Index<'_> {
    /// Every object that the selection matches, in input order.
    pub(crate) fn select(&self, selection: &Selection<'_>) -> Vec<ObjectId> {
        let kinds: Vec<GroupKind<'_>> = match selection.group {
            Some(group) => vec![GroupKind::new(group, selection.kind)],
            None => self
                .families
                .keys()
                .filter(|kind| kind.kind == selection.kind)
                .copied()
                .collect(),
        };
        let mut found: Vec<ObjectId> = kinds
            .into_iter()
            .flat_map(|kind| self.select_in(kind, selection))
            .collect();
        found.sort_unstable();
        found
    }

    /// What the selector of each Service selects.
    pub(crate) fn selectors(&self) -> &SelectorTree<Selected> {
        self.selectors
            .get_or_init(|| pods::pair(self.objects, |id| self.namespace(id)))
    }

    pub(crate) fn selected_by(&self, service: &Object<'_>) -> Option<&Selected> {
        self.selectors()
            .get(self.namespace(service.id), &pods::selector_of(service))
    }

    fn select_in(&self, kind: GroupKind<'_>, selection: &Selection<'_>) -> Vec<ObjectId> {
        let Some(family) = self.family(kind) else {
            return Vec::new();
        };
        let namespace = if self.kinds.is_cluster_scoped(kind) {
            NamespaceFilter::Any
        } else {
            selection.namespace
        };
        let is_in_namespace = |object: &Object<'_>| match namespace {
            NamespaceFilter::Any => true,
            NamespaceFilter::Named(then)
                if selection.follows_moves && object.was_in_namespace(then) =>
            {
                true
            }
            _ => self.namespace(object.id) == namespace.name(),
        };
        let matches = |&id: &ObjectId| {
            let object = self.object(id);
            object.has_labels(selection.labels)
                && selection
                    .name
                    .is_none_or(|name| object.answers_to_name(name))
                && is_in_namespace(object)
        };

        let postings = family.postings.get_or_init(|| self.postings(family));
        let labels = selection
            .labels
            .iter()
            .map(|(key, value)| (key.as_str(), value.as_str()));
        let terms = labels.chain(selection.name.map(|name| (NAME, name)));
        let lists = terms.map(|term| {
            postings
                .get(&posting(namespace, term))
                .map_or(&[][..], Vec::as_slice)
        });
        let shortest = lists.min_by_key(|ids| ids.len()).unwrap_or(&family.ids);
        shortest.iter().copied().filter(matches).collect()
    }

    fn postings(&self, family: &Family) -> FxHashMap<u64, Vec<ObjectId>> {
        let mut postings: FxHashMap<u64, Vec<ObjectId>> = FxHashMap::default();
        for &id in &family.ids {
            let object = self.object(id);
            let mut terms = vec![(NAME, object.name)];
            let mut namespaces = vec![
                NamespaceFilter::Any,
                NamespaceFilter::exactly(self.namespace(id)),
            ];
            for (key, value) in object.labels().map(Node::entries).unwrap_or_default() {
                terms.extend(value.as_str().map(|value| (key, value)));
            }
            for then in &object.origin.renames.earlier {
                terms.push((NAME, then.name));
                namespaces.push(NamespaceFilter::exactly(then.namespace));
            }
            namespaces.dedup();
            for term in terms {
                for &namespace in &namespaces {
                    let ids = postings.entry(posting(namespace, term)).or_default();
                    if ids.last() != Some(&id) {
                        ids.push(id);
                    }
                }
            }
        }
        postings
    }
}

fn posting(namespace: NamespaceFilter<'_>, term: (&str, &str)) -> u64 {
    FxBuildHasher.hash_one((namespace, term))
}
