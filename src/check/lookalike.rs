//! Finds the objects that a name may mean, and the one that a wrong name was probably meant for.

use crate::knative::implied::CHANNEL_KINDS;
use crate::knative::kinds::{BROKER, CHANNEL, MESSAGING};
use crate::object::{GroupKind, Index, Key, Object, ObjectId, may_be_one_namespace};
use crate::wording::{distance, is_typo};

/// The objects that `key` may be. Where it or an object has no namespace, the two may well end up
/// in the same one.
pub(crate) fn possible_objects(index: &Index<'_>, key: Key<'_>) -> Vec<ObjectId> {
    for exact in [key, key.kind.named(None, key.name)] {
        let found = index.find_unrenamed(exact);
        if !found.ids().is_empty() {
            return found.ids().to_vec();
        }
    }
    let mut ids = namesakes(index, key);
    ids.retain(|&id| may_be_one_namespace(index.namespace(id), key.namespace));
    ids
}

/// Objects with that kind and name, in any namespace.
pub(crate) fn namesakes(index: &Index<'_>, key: Key<'_>) -> Vec<ObjectId> {
    let mut ids = index.alike(key);
    ids.retain(|&id| index.key(id).kind == key.kind && index.key(id).name == key.name);
    ids
}

/// An object whose name was misspelt, or has gained the prefix or suffix that the holder's has.
pub(crate) fn with_like_name(
    index: &Index<'_>,
    wanted: Key<'_>,
    holder: &Object<'_>,
) -> Option<ObjectId> {
    let is_misspelt = |&id: &ObjectId| {
        let other = index.key(id);
        other.kind == wanted.kind
            && may_be_one_namespace(other.namespace, wanted.namespace)
            && is_typo(wanted.name, other.name)
    };
    let misspelt = index.alike(wanted).into_iter().filter(is_misspelt);
    let misspelt = misspelt.min_by_key(|&id| distance(wanted.name, index.key(id).name));
    let found = misspelt.or_else(|| {
        affixed(wanted.name, holder.name).iter().find_map(|name| {
            let key = wanted.kind.named(index.namespace(holder.id), name);
            let is_near = may_be_one_namespace(key.namespace, wanted.namespace);
            index.find_unrenamed(key).any().filter(|_| is_near)
        })
    });
    found.filter(|&id| id != holder.id)
}

/// `name` with the first words of `model` before it, with the last after it, or with both.
fn affixed(name: &str, model: &str) -> Vec<String> {
    /// An affix of more words than this is rare.
    const WORDS: usize = 3;
    let starts = model.match_indices('-').take(WORDS);
    let ends = model.rmatch_indices('-').take(WORDS);
    let prefixes: Vec<&str> = starts.map(|(at, _)| &model[..=at]).chain([""]).collect();
    let suffixes: Vec<&str> = ends.map(|(at, _)| &model[at..]).chain([""]).collect();
    let mut names = Vec::new();
    for prefix in prefixes {
        for suffix in &suffixes {
            // Something must be left of the model's own name.
            if (1..model.len()).contains(&(prefix.len() + suffix.len())) {
                names.push(format!("{prefix}{name}{suffix}"));
            }
        }
    }
    names
}

/// The object that a name such as `name.namespace` or `namespace/name` spells out.
pub(crate) fn qualified(index: &Index<'_>, wanted: Key<'_>) -> Option<ObjectId> {
    let (namespace, name) = wanted.name.split_once('/').or_else(|| {
        let mut labels = wanted.name.split('.');
        let name = labels.next()?;
        Some((labels.next()?, name))
    })?;
    let key = wanted.kind.named(Some(namespace), name);
    index.find_unrenamed(key).any()
}

/// The objects with that name and namespace that are in another group, or are another kind of channel.
pub(crate) fn of_other_kind(index: &Index<'_>, wanted: Key<'_>) -> Vec<ObjectId> {
    let mut ids = index.alike(wanted);
    if wanted.kind.kind.ends_with(CHANNEL.kind) {
        for kind in CHANNEL_KINDS.into_iter().chain([CHANNEL.kind]) {
            let key = GroupKind::new(MESSAGING, kind).named(wanted.namespace, wanted.name);
            ids.extend(possible_objects(index, key));
        }
    }
    ids.retain(|&id| {
        let other = index.key(id);
        other.kind != wanted.kind
            && other.name == wanted.name
            && may_be_one_namespace(other.namespace, wanted.namespace)
    });
    ids
}

/// A name that several namespaces have, as any may have a `default` Broker, points at none of them.
pub(crate) fn in_other_namespace(index: &Index<'_>, wanted: Key<'_>) -> Option<ObjectId> {
    if wanted.kind == BROKER && wanted.name == "default" {
        return None;
    }
    let ids = namesakes(index, wanted);
    let first = *ids.first()?;
    ids.iter()
        .all(|&id| index.namespace(id) == index.namespace(first))
        .then_some(first)
}

/// An object whose namespace was written before its name.
pub(crate) fn swapped(index: &Index<'_>, wanted: Key<'_>) -> Option<ObjectId> {
    let key = wanted.kind.named(Some(wanted.name), wanted.namespace?);
    index.find_unrenamed(key).any()
}
