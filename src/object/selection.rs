//! Finds objects by name and labels, without a scan of their kind.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::candidates::Candidates;
use super::identity::GroupKind;
use super::index::{Family, Index, Lookup};
use super::manifest::Object;
use super::pods::{self, Selected};
use super::selectors::{SelectorTree, Term};
use crate::diagnostic::ObjectId;
use crate::yaml::Node;

/// A name is filed as a label with this key, which no real label has.
const NAME: &str = "";
/// Testing this many objects costs less than remembering the result.
const FEW: usize = 8;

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

#[derive(Debug)]
pub(crate) struct Selection<'s> {
    /// Any, if absent.
    pub(crate) group: Option<&'s str>,
    pub(crate) kind: &'s str,
    pub(crate) namespace: NamespaceFilter<'s>,
    /// The user wrote the namespace, so it may be one from before a host moved things.
    pub(crate) follows_moves: bool,
    pub(crate) name: Option<&'s str>,
    pub(crate) labels: &'s BTreeMap<String, String>,
    /// The key of a label that the objects have, with any value.
    pub(crate) label_key: Option<&'s str>,
}

impl Index<'_> {
    /// Every object that the selection matches, in input order.
    pub(crate) fn select(&self, selection: &Selection<'_>) -> Vec<ObjectId> {
        self.matching(&self.shortlists(selection), selection)
    }

    /// The object that `asker` means by the selection.
    pub(crate) fn select_for(&self, selection: &Selection<'_>, asker: &Object<'_>) -> Lookup {
        let shortlists = self.shortlists(selection);
        let candidates = if shortlists.iter().any(|ids| ids.len() > FEW) {
            self.wide_selections.answer(format!("{selection:?}"), || {
                Arc::new(Candidates::new(
                    &self.matching(&shortlists, selection),
                    self,
                ))
            })
        } else {
            match &self.matching(&shortlists, selection)[..] {
                &[id] => return Lookup::One(id),
                ids => Arc::new(Candidates::new(ids, self)),
            }
        };
        self.narrow(
            &candidates,
            selection.name,
            selection.namespace.name(),
            asker,
        )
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

    /// For each kind that the selection names, the objects that may match.
    fn shortlists<'s>(&'s self, selection: &Selection<'s>) -> Vec<&'s [ObjectId]> {
        let Some(group) = selection.group else {
            let kinds = self.families.keys().filter(|it| it.kind == selection.kind);
            return kinds.map(|&kind| self.shortlist(kind, selection)).collect();
        };
        vec![self.shortlist(GroupKind::new(group, selection.kind), selection)]
    }

    fn shortlist<'s>(&'s self, kind: GroupKind<'s>, selection: &Selection<'_>) -> &'s [ObjectId] {
        let Some(family) = self.family(kind) else {
            return &[];
        };
        let namespace = self.namespace_for(kind, selection);
        let filed = |postings: &'s FxHashMap<u64, Vec<ObjectId>>, term: Term<'_>| {
            let ids = postings.get(&posting(namespace, term));
            ids.map_or(&[][..], Vec::as_slice)
        };
        let by_value = || (family.postings).get_or_init(|| self.postings(family, |term| term));
        let by_key =
            || (family.key_postings).get_or_init(|| self.postings(family, |(key, _)| (key, "")));
        let labels = selection
            .labels
            .iter()
            .map(|(key, value)| (key.as_str(), value.as_str()));
        let terms = labels.chain(selection.name.map(|name| (NAME, name)));
        let lists = terms.map(|term| filed(by_value(), term));
        // Every object has a name.
        let key = selection.label_key.unwrap_or(NAME);
        lists
            .min_by_key(|ids| ids.len())
            .unwrap_or_else(|| filed(by_key(), (key, "")))
    }

    fn namespace_for<'s>(
        &self,
        kind: GroupKind<'_>,
        selection: &Selection<'s>,
    ) -> NamespaceFilter<'s> {
        if self.kinds.is_cluster_scoped(kind) {
            return NamespaceFilter::Any;
        }
        selection.namespace
    }

    fn matching(&self, shortlists: &[&[ObjectId]], selection: &Selection<'_>) -> Vec<ObjectId> {
        let is_in_namespace = |object: &Object<'_>| match self.namespace_for(object.kind, selection)
        {
            NamespaceFilter::Any => true,
            NamespaceFilter::Named(then)
                if selection.follows_moves && object.was_in_namespace(then) =>
            {
                true
            }
            namespace => self.namespace(object.id) == namespace.name(),
        };
        let mut ids = shortlists.concat();
        ids.retain(|&id| {
            let object = self.object(id);
            object.has_labels(selection.labels)
                && selection
                    .label_key
                    .is_none_or(|key| object.label(key).is_some())
                && selection
                    .name
                    .is_none_or(|name| object.answers_to_name(name))
                && is_in_namespace(object)
        });
        ids.sort_unstable();
        ids
    }

    /// `filed_as` gives what a name or a label is to be found by.
    fn postings(
        &self,
        family: &Family,
        filed_as: fn(Term<'_>) -> Term<'_>,
    ) -> FxHashMap<u64, Vec<ObjectId>> {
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
            for term in terms.into_iter().map(filed_as) {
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
