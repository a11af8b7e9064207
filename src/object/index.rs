//! Finds objects by identity, following renames.

use std::sync::{Arc, OnceLock};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::candidates::{Candidates, Facet, FacetValue, Facets};
use super::hooks;
use super::identity::{GroupKind, Key};
use super::kinds::Kinds;
use super::manifest::Object;
use super::per_object::PerObject;
use super::pods::Selected;
use super::selectors::SelectorTree;
use crate::diagnostic::{Code, Diagnostic, Mark, ObjectId};
use crate::parallel::Memo;
use crate::path::FieldPath;
use crate::wording::{self, NearNames};

/// The objects of one kind. The look-up tables in it are built when first needed.
#[derive(Default)]
pub(super) struct Family {
    pub(super) ids: Vec<ObjectId>,
    pub(super) by_name: OnceLock<NearNames<ObjectId>>,
    /// From the hash of a namespace with a label or a name, to the objects that may have them.
    pub(super) postings: OnceLock<FxHashMap<u64, Vec<ObjectId>>>,
    /// Likewise for a namespace alone, and with the key of a label.
    pub(super) key_postings: OnceLock<FxHashMap<u64, Vec<ObjectId>>>,
}

pub(crate) struct Index<'a> {
    pub(crate) objects: &'a [Object<'a>],
    pub(crate) kinds: Kinds<'a>,
    namespaces: PerObject<Option<&'a str>>,
    /// Each object is here under its identity, and under its earlier ones.
    by_identity: FxHashMap<Key<'a>, Vec<ObjectId>>,
    /// The identities that several objects have, or had.
    contested: FxHashMap<Key<'a>, Candidates>,
    /// The selections that many objects may match, by their description.
    pub(super) wide_selections: Memo<String, Arc<Candidates>>,
    /// What each label selector has selected, by its description.
    pub(super) by_label_selector: Memo<String, Arc<[ObjectId]>>,
    pub(super) families: FxHashMap<GroupKind<'a>, Family>,
    /// Built when first needed.
    pub(super) selectors: OnceLock<SelectorTree<Selected>>,
    /// By new name, and by new namespace too if only that has changed.
    pub(super) renamed_stand_ins: FxHashMap<(&'a str, Option<&'a str>), ObjectId>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Lookup {
    Absent,
    One(ObjectId),
    /// Several objects have this very identity.
    Duplicates(Arc<[ObjectId]>),
    /// Several objects once had it.
    Ambiguous(Arc<[ObjectId]>),
}

impl From<&Candidates> for Lookup {
    fn from(candidates: &Candidates) -> Self {
        match candidates.ids[..] {
            [] => Self::Absent,
            [id] => Self::One(id),
            _ if candidates.share_identity => Self::Duplicates(Arc::clone(&candidates.ids)),
            _ => Self::Ambiguous(Arc::clone(&candidates.ids)),
        }
    }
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
            contested: FxHashMap::default(),
            wide_selections: Memo::default(),
            by_label_selector: Memo::default(),
            families: FxHashMap::default(),
            selectors: OnceLock::new(),
            renamed_stand_ins: FxHashMap::default(),
        };
        let repeats = hooks::repeats(objects, |id| index.key(id));
        for object in objects.iter().filter(|it| !repeats.contains(&it.id)) {
            index.add(object);
            index.note_if_renamed_stand_in(object);
        }
        let contested = index.by_identity.iter().filter(|(_, ids)| ids.len() > 1);
        index.contested = contested
            .map(|(&key, ids)| (key, Candidates::new(ids, &index)))
            .collect();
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

    /// Those of a kind that have one of these names, in any namespace.
    pub(crate) fn named(&self, kind: GroupKind<'_>, names: &[&str]) -> Vec<&'a Object<'a>> {
        let members = self.of_kind(kind);
        members.filter(|it| names.contains(&it.name)).collect()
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

    /// `choose` is asked only if several objects have the identity, or had it.
    fn look_up(&self, key: Key<'_>, choose: impl FnOnce(&Candidates) -> Lookup) -> Lookup {
        match self.by_identity.get(&key).map(Vec::as_slice) {
            Some(&[id]) => Lookup::One(id),
            _ => self.contested.get(&key).map_or(Lookup::Absent, choose),
        }
    }

    /// The objects that have this identity today.
    pub(crate) fn find_unrenamed(&self, key: Key<'_>) -> Lookup {
        let key = self.scoped(key);
        let found = self.look_up(key, |candidates| {
            let named = candidates.prefer(Facet::Name, [Some(key.name), None], self);
            Lookup::from(named.prefer(Facet::Namespace, [key.namespace, None], self))
        });
        match found.any() {
            Some(id) if self.key(id) == key => found,
            _ => Lookup::Absent,
        }
    }

    /// The object that `asker` means by this identity, which may be an earlier one.
    pub(crate) fn find(&self, key: Key<'_>, asker: &Object<'_>) -> Lookup {
        let key = self.scoped(key);
        self.look_up(key, |candidates| {
            self.narrow(candidates, Some(key.name), key.namespace, asker)
        })
    }

    /// Of several candidates, those that were renamed together with `asker`.
    pub(super) fn narrow(
        &self,
        mut candidates: &Candidates,
        name: Option<&str>,
        namespace: Option<&str>,
        asker: &Object<'_>,
    ) -> Lookup {
        let affixes = asker.origin.renames.affixes;
        // Labels choose among equals, and that one of them has no prefix says nothing.
        if name.is_some() || affixes != [None, None] {
            candidates = candidates.prefer(Facet::Affixes, affixes, self);
        }
        if name.is_some() {
            candidates = candidates.prefer(Facet::Name, [name, None], self);
        }
        if namespace.is_some_and(|then| asker.was_in_namespace(then)) {
            candidates = candidates.prefer(Facet::WrittenNamespace, [asker.namespace, None], self);
        }
        Lookup::from(candidates.prefer(Facet::Namespace, [namespace, None], self))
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
        let help = if self.share_identity(&ids[..ids.len().min(wording::LISTED)]) {
            "remove or rename all but one"
        } else {
            "name the one you mean by its final name, or by labels that only it has"
        };
        let message = format!("{} objects match {wanted}: {names}", ids.len());
        Diagnostic::new(Code::AmbiguousObject, message, help)
    }
}

impl Facets for Index<'_> {
    fn value(&self, id: ObjectId, facet: Facet) -> FacetValue<'_> {
        let object = self.object(id);
        match facet {
            Facet::Affixes => object.origin.renames.affixes,
            Facet::Name => [Some(object.name), None],
            Facet::WrittenNamespace => [object.namespace, None],
            Facet::Namespace => [self.namespace(id), None],
        }
    }

    fn share_identity(&self, ids: &[ObjectId]) -> bool {
        ids.windows(2)
            .all(|pair| self.key(pair[0]) == self.key(pair[1]))
    }
}
