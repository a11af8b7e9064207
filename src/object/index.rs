//! Finds objects by identity, following renames.

use std::sync::OnceLock;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::identity::{GroupKind, Key};
use super::kinds::Kinds;
use super::manifest::Object;
use super::per_object::PerObject;
use super::pods::Selected;
use super::selectors::SelectorTree;
use crate::diagnostic::{Code, Diagnostic, Mark, ObjectId};
use crate::path::FieldPath;
use crate::wording;

/// The objects of one kind. The look-up tables in it are built when first needed.
#[derive(Default)]
pub(super) struct Family {
    pub(super) ids: Vec<ObjectId>,
    /// In order of name, and of name read backwards.
    pub(super) by_name: OnceLock<[Vec<ObjectId>; 2]>,
    /// From the hash of a namespace with a label or a name, to the objects that may have them.
    pub(super) postings: OnceLock<FxHashMap<u64, Vec<ObjectId>>>,
}

pub(crate) struct Index<'a> {
    pub(crate) objects: &'a [Object<'a>],
    pub(crate) kinds: Kinds<'a>,
    namespaces: PerObject<Option<&'a str>>,
    /// Each object is here under its identity, and under its earlier ones.
    by_identity: FxHashMap<Key<'a>, Vec<ObjectId>>,
    pub(super) families: FxHashMap<GroupKind<'a>, Family>,
    /// Built when first needed.
    pub(super) selectors: OnceLock<SelectorTree<Selected>>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Lookup {
    Absent,
    One(ObjectId),
    /// Several objects have this very identity.
    Duplicates(Vec<ObjectId>),
    /// Several objects once had it.
    Ambiguous(Vec<ObjectId>),
}

impl Lookup {
    pub(crate) fn ids(&self) -> &[ObjectId] {
        match self {
            Self::Absent => &[],
            Self::One(id) => std::slice::from_ref(id),
            Self::Duplicates(ids) | Self::Ambiguous(ids) => ids,
        }
    }

    /// An object with the identity that was found, if there is only one such identity.
    pub(crate) fn any(&self) -> Option<ObjectId> {
        match self {
            Self::Ambiguous(_) => None,
            _ => self.ids().first().copied(),
        }
    }
}

impl<'a> Index<'a> {
    pub(crate) fn new(
        objects: &'a [Object<'a>],
        kinds: Kinds<'a>,
        default_namespace: Option<&'a str>,
    ) -> Self {
        let namespace_of = |object: &'a Object<'a>| {
            let default = object
                .origin
                .default_namespace
                .as_deref()
                .or(default_namespace);
            object
                .namespace
                .or(default)
                .filter(|_| !kinds.is_cluster_scoped(object.kind))
        };
        let mut index = Self {
            objects,
            namespaces: objects.iter().map(namespace_of).collect(),
            kinds,
            by_identity: FxHashMap::with_capacity_and_hasher(objects.len(), FxBuildHasher),
            families: FxHashMap::default(),
            selectors: OnceLock::new(),
        };
        for object in objects {
            index.add(object);
        }
        index
    }

    fn add(&mut self, object: &Object<'a>) {
        let namespace = self.namespace(object.id);
        let mut add_as = |then: Option<&'a str>, name| {
            if then.is_none() && namespace.is_some() {
                return;
            }
            let ids = self
                .by_identity
                .entry(object.kind.named(then, name))
                .or_default();
            if ids.last() != Some(&object.id) {
                ids.push(object.id);
            }
        };
        add_as(namespace, object.name);
        for then in &object.origin.renames.earlier {
            add_as(then.namespace, then.name);
            add_as(namespace, then.name);
            add_as(then.namespace, object.name);
        }
        self.families
            .entry(object.kind)
            .or_default()
            .ids
            .push(object.id);
    }

    pub(crate) fn object(&self, id: ObjectId) -> &'a Object<'a> {
        &self.objects[id.position()]
    }

    /// The namespace that the object will be applied in, if it has one and it is known.
    pub(crate) fn namespace(&self, id: ObjectId) -> Option<&'a str> {
        self.namespaces[id]
    }

    pub(crate) fn key(&self, id: ObjectId) -> Key<'a> {
        let object = self.object(id);
        object.kind.named(self.namespace(id), object.name)
    }

    pub(crate) fn of_kind<'s>(
        &'s self,
        kind: GroupKind<'s>,
    ) -> impl Iterator<Item = &'a Object<'a>> + 's {
        let ids = self.family(kind).into_iter().flat_map(|family| &family.ids);
        ids.map(|&id| self.object(id))
    }

    pub(super) fn family<'s>(&'s self, kind: GroupKind<'s>) -> Option<&'s Family> {
        self.families.get(&kind)
    }

    /// `key`, without its namespace if its kind has none.
    pub(crate) fn scoped<'k>(&self, key: Key<'k>) -> Key<'k> {
        if self.kinds.is_cluster_scoped(key.kind) {
            return Key {
                namespace: None,
                ..key
            };
        }
        key
    }

    fn candidates(&self, key: Key<'_>) -> Vec<ObjectId> {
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

    fn lookup(&self, ids: Vec<ObjectId>) -> Lookup {
        match ids[..] {
            [] => Lookup::Absent,
            [id] => Lookup::One(id),
            _ if self.share_identity(&ids) => Lookup::Duplicates(ids),
            _ => Lookup::Ambiguous(ids),
        }
    }

    fn share_identity(&self, ids: &[ObjectId]) -> bool {
        ids.windows(2)
            .all(|pair| self.key(pair[0]) == self.key(pair[1]))
    }

    /// Of several candidates, keeps those that were renamed together with `asker`.
    pub(crate) fn narrow(
        &self,
        ids: &mut Vec<ObjectId>,
        name: Option<&str>,
        namespace: Option<&str>,
        asker: &Object<'_>,
    ) {
        let mut prefer = |wanted: &dyn Fn(&Object<'_>) -> bool| {
            if ids.len() > 1 && ids.iter().any(|&id| wanted(self.object(id))) {
                ids.retain(|&id| wanted(self.object(id)));
            }
        };
        let affixes = asker.origin.renames.affixes;
        // Labels choose among equals, and that one of them has no prefix says nothing.
        if name.is_some() || affixes != [None, None] {
            prefer(&|object| object.origin.renames.affixes == affixes);
        }
        prefer(&|object| Some(object.name) == name);
        if namespace.is_some_and(|then| asker.was_in_namespace(then)) {
            prefer(&|object| object.namespace == asker.namespace);
        }
        prefer(&|object| self.namespace(object.id) == namespace);
    }

    /// The error for finding `ids` where `wanted` should be one object.
    pub(crate) fn ambiguity(&self, wanted: &str, ids: &[ObjectId]) -> Diagnostic {
        let describe = |&id: &ObjectId| match self
            .object(id)
            .location(&FieldPath::default(), &Mark::Field)
        {
            Some(location) => format!("{} ({location})", self.key(id)),
            None => self.key(id).to_string(),
        };
        let names = wording::list(ids.iter().map(describe));
        let help = if self.share_identity(ids) {
            "remove or rename all but one"
        } else {
            "name the one you mean by its final name, or by labels that only it has"
        };
        let message = format!("{} objects match {wanted}: {names}", ids.len());
        Diagnostic::new(Code::AmbiguousObject, message, help)
    }
}
