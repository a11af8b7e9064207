//! Finds objects by identity or by labels, following kustomize's renames.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::OnceLock;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::nearby::NameOrders;
use super::{GroupKind, Key, Kinds, Object};
use crate::diagnostic::{Code, Diagnostic};
use crate::{parallel, wording};

/// The objects of one kind. The indices in it are built when first needed.
#[derive(Default)]
pub(super) struct Family {
    pub(super) ids: Vec<usize>,
    pub(super) orders: OnceLock<NameOrders>,
    /// From the hash of a namespace with a label or a name, to the objects that may have them.
    postings: OnceLock<FxHashMap<u64, Vec<usize>>>,
}

pub(crate) struct Index<'a> {
    pub(crate) objects: &'a [Object<'a>],
    pub(crate) kinds: Kinds<'a>,
    namespaces: Vec<Option<&'a str>>,
    /// Each object is here under its identity, and under its earlier ones.
    by_identity: FxHashMap<Key<'a>, Vec<usize>>,
    pub(super) families: FxHashMap<GroupKind<'a>, Family>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Lookup {
    Absent,
    One(usize),
    /// Several objects have this very identity.
    Duplicates(Vec<usize>),
    /// Several objects once had it.
    Ambiguous(Vec<usize>),
}

impl Lookup {
    pub(crate) fn ids(&self) -> &[usize] {
        match self {
            Self::Absent => &[],
            Self::One(id) => std::slice::from_ref(id),
            Self::Duplicates(ids) | Self::Ambiguous(ids) => ids,
        }
    }

    /// An object with the identity that was found, if there is only one such identity.
    pub(crate) fn any(&self) -> Option<usize> {
        self.ids()
            .first()
            .copied()
            .filter(|_| !matches!(self, Self::Ambiguous(_)))
    }
}

/// What a sibling or a `valuesFrom` entry asks for.
pub(crate) struct Selection<'s> {
    /// Any, if absent.
    pub(crate) group: Option<&'s str>,
    pub(crate) kind: &'s str,
    /// Any, if absent. `Some(None)` asks for objects that name none.
    pub(crate) namespace: Option<Option<&'s str>>,
    /// `namespace` was written by the user, so it may be one from before kustomize moved things.
    pub(crate) follows_moves: bool,
    pub(crate) name: Option<&'s str>,
    pub(crate) labels: &'s BTreeMap<String, String>,
}

impl<'a> Index<'a> {
    pub(crate) fn new(
        objects: &'a [Object<'a>],
        kinds: Kinds<'a>,
        default_namespace: impl Fn(&Object<'a>) -> Option<&'a str> + Sync + Send,
    ) -> Self {
        let facts = parallel::map(objects, |object| {
            let namespace = object.namespace.or_else(|| default_namespace(object));
            (
                namespace.filter(|_| !kinds.is_cluster_scoped(object.kind)),
                object.history(),
            )
        });
        let mut by_identity: FxHashMap<Key<'a>, Vec<usize>> =
            FxHashMap::with_capacity_and_hasher(objects.len(), FxBuildHasher);
        let mut families: FxHashMap<GroupKind<'a>, Family> = FxHashMap::default();
        for (object, (namespace, history)) in objects.iter().zip(&facts) {
            let earlier = history
                .iter()
                .flat_map(|&(name, then)| [(then, name), (*namespace, name), (then, object.name)]);
            let earlier = earlier.filter(|(then, _)| then.is_some() || namespace.is_none());
            for (namespace, name) in std::iter::once((*namespace, object.name)).chain(earlier) {
                let ids = by_identity
                    .entry(object.kind.named(namespace, name))
                    .or_default();
                if ids.last() != Some(&object.id) {
                    ids.push(object.id);
                }
            }
            families.entry(object.kind).or_default().ids.push(object.id);
        }
        Self {
            objects,
            kinds,
            namespaces: facts.into_iter().map(|(namespace, _)| namespace).collect(),
            by_identity,
            families,
        }
    }

    /// The namespace that the object will be applied in, if it has one and it is known.
    pub(crate) fn namespace(&self, id: usize) -> Option<&'a str> {
        self.namespaces[id]
    }

    pub(crate) fn key(&self, id: usize) -> Key<'a> {
        self.objects[id]
            .kind
            .named(self.namespaces[id], self.objects[id].name)
    }

    pub(crate) fn of_kind<'s>(
        &'s self,
        kind: GroupKind<'s>,
    ) -> impl Iterator<Item = &'a Object<'a>> + 's {
        let objects = self.objects;
        self.family(kind)
            .into_iter()
            .flat_map(|family| &family.ids)
            .map(move |&id| &objects[id])
    }

    pub(super) fn family<'s>(&'s self, kind: GroupKind<'s>) -> Option<&'s Family> {
        self.families.get(&kind)
    }

    /// `key`, without its namespace if its kind has none.
    pub(crate) fn scoped<'k>(&self, key: Key<'k>) -> Key<'k> {
        Key {
            namespace: key
                .namespace
                .filter(|_| !self.kinds.is_cluster_scoped(key.kind)),
            ..key
        }
    }

    fn candidates(&self, key: Key<'_>) -> Vec<usize> {
        self.by_identity.get(&key).cloned().unwrap_or_default()
    }

    /// The objects that have this identity today.
    pub(crate) fn find_unrenamed(&self, key: Key<'_>) -> Lookup {
        let key = self.scoped(key);
        let mut ids = self.candidates(key);
        ids.retain(|&id| self.key(id) == key);
        self.lookup(ids)
    }

    /// The object that `asker` means by this identity, which may be an earlier one.
    pub(crate) fn find(&self, key: Key<'_>, asker: &Object<'_>) -> Lookup {
        let key = self.scoped(key);
        let mut ids = self.candidates(key);
        self.narrow(&mut ids, Some(key.name), key.namespace, asker);
        self.lookup(ids)
    }

    fn lookup(&self, ids: Vec<usize>) -> Lookup {
        match ids[..] {
            [] => Lookup::Absent,
            [id] => Lookup::One(id),
            [first, ..] if ids.iter().all(|&id| self.key(id) == self.key(first)) => {
                Lookup::Duplicates(ids)
            }
            _ => Lookup::Ambiguous(ids),
        }
    }

    /// Of several candidates, keeps those that kustomize renamed together with `asker`.
    pub(crate) fn narrow(
        &self,
        ids: &mut Vec<usize>,
        name: Option<&str>,
        namespace: Option<&str>,
        asker: &Object<'_>,
    ) {
        let mut prefer = |wanted: &dyn Fn(&Object<'_>) -> bool| {
            if ids.len() > 1 && ids.iter().any(|&id| wanted(&self.objects[id])) {
                ids.retain(|&id| wanted(&self.objects[id]));
            }
        };
        // Labels choose among equals, and that one of them has no prefix says nothing.
        prefer(&|object| {
            object.affixes() == asker.affixes()
                && (name.is_some() || asker.affixes() != [None, None])
        });
        prefer(&|object| Some(object.name) == name);
        prefer(&|object| {
            object.namespace == asker.namespace
                && namespace.is_some_and(|then| asker.was_in_namespace(then))
        });
        prefer(&|object| self.namespace(object.id) == namespace);
    }

    /// Every object that the selection matches, in input order.
    pub(crate) fn select(&self, selection: &Selection<'_>) -> Vec<usize> {
        let kinds: Vec<GroupKind<'_>> = match selection.group {
            Some(group) => vec![GroupKind::new(group, selection.kind)],
            None => self
                .families
                .keys()
                .filter(|kind| kind.kind == selection.kind)
                .copied()
                .collect(),
        };
        let mut found: Vec<usize> = kinds
            .into_iter()
            .flat_map(|kind| self.select_in(kind, selection))
            .collect();
        found.sort_unstable();
        found
    }

    fn select_in(&self, kind: GroupKind<'_>, selection: &Selection<'_>) -> Vec<usize> {
        let Some(family) = self.family(kind) else {
            return Vec::new();
        };
        let namespace = selection
            .namespace
            .filter(|_| !self.kinds.is_cluster_scoped(kind));
        let postings = family.postings.get_or_init(|| self.postings(family));
        let terms = selection
            .labels
            .iter()
            .map(|(key, value)| (key.as_str(), value.as_str()));
        let terms = terms.chain(selection.name.map(|name| ("", name)));
        let lists = terms.map(|term| {
            postings
                .get(&posting(namespace, term))
                .map_or(&[][..], Vec::as_slice)
        });
        let matches = |id: &usize| {
            let object = &self.objects[*id];
            object.has_labels(selection.labels)
                && selection
                    .name
                    .is_none_or(|name| object.answers_to_name(name))
                && namespace.is_none_or(|wanted| {
                    self.namespace(*id) == wanted
                        || wanted.is_some_and(|then| {
                            selection.follows_moves && object.was_in_namespace(then)
                        })
                })
        };
        lists
            .min_by_key(|ids| ids.len())
            .unwrap_or(&family.ids)
            .iter()
            .copied()
            .filter(matches)
            .collect()
    }

    fn postings(&self, family: &Family) -> FxHashMap<u64, Vec<usize>> {
        let mut postings: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
        for &id in &family.ids {
            let object = &self.objects[id];
            let history = object.history();
            let labels = object
                .labels()
                .map(crate::yaml::Node::entries)
                .unwrap_or_default();
            let labels = labels
                .iter()
                .filter_map(|(key, value)| Some((*key, value.as_str()?)));
            let names = history
                .iter()
                .map(|(name, _)| *name)
                .chain([object.name])
                .map(|name| ("", name));
            let mut namespaces: Vec<_> = history
                .iter()
                .map(|(_, then)| Some(*then))
                .chain([Some(self.namespace(id)), None])
                .collect();
            namespaces.dedup();
            for term in labels.chain(names) {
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

    /// The error for finding `ids` where `wanted` should be one object.
    pub(crate) fn ambiguity(&self, wanted: &str, ids: &[usize]) -> Diagnostic {
        let names = wording::list(ids.iter().map(|&id| {
            let object = &self.objects[id];
            let place = object
                .locate(object.node.span())
                .map(|at| format!(" ({at})"));
            format!("{}{}", self.key(id), place.unwrap_or_default())
        }));
        let help = match ids.iter().all(|&id| self.key(id) == self.key(ids[0])) {
            true => "remove or rename all but one",
            false => "name the one you mean by its final name, or by labels that only it has",
        };
        Diagnostic::new(
            Code::AmbiguousObject,
            format!("{} objects match {wanted}: {names}", ids.len()),
            help,
        )
    }
}

fn posting(namespace: Option<Option<&str>>, term: (&str, &str)) -> u64 {
    FxBuildHasher.hash_one((namespace, term))
}
