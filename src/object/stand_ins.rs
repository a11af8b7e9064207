//! The `local-config` copies that a host has renamed or moved. What they stand for may not have been.

use super::identity::Key;
use super::index::Index;
use super::manifest::Object;
use crate::diagnostic::ObjectId;

impl<'a> Index<'a> {
    /// The stand-in that `asker` means by `key`, if that is an identity which it no longer has.
    pub(crate) fn stand_in_once(&self, key: Key<'_>, asker: &Object<'_>) -> Option<ObjectId> {
        let id = self.find(key, asker).any()?;
        (self.object(id).is_stand_in() && self.key(id) != self.scoped(key)).then_some(id)
    }

    pub(crate) fn has_renamed_stand_ins(&self) -> bool {
        !self.renamed_stand_ins.is_empty()
    }

    /// A stand-in whose new name is a word of `url`, or whose name is there beside its new namespace.
    pub(crate) fn renamed_stand_in_within(
        &self,
        url: &str,
        holder: &Object<'_>,
    ) -> Option<&'a Object<'a>> {
        let all = &self.renamed_stand_ins;
        let words: Vec<&str> = url
            .split(|c: char| !c.is_ascii_alphanumeric() && c != '-')
            .collect();
        let find = |name: &str, namespace: Option<&str>| {
            all.get(&(name, namespace)).map(|&id| self.object(id))
        };
        let moved = |pair: &[&str]| {
            let found = find(pair[0], Some(pair[1])).or_else(|| find(pair[1], Some(pair[0])))?;
            // One that moves with the holder stands for what each such namespace is given.
            let first = found.origin.renames.earlier.first()?.namespace?;
            (!holder.was_in_namespace(first)).then_some(found)
        };
        let renamed = words.iter().find_map(|word| find(word, None));
        renamed.or_else(|| words.windows(2).find_map(moved))
    }

    pub(super) fn note_if_renamed_stand_in(&mut self, object: &Object<'a>) {
        let history = &object.origin.renames.earlier;
        let Some(first) = history.first().filter(|_| object.is_stand_in()) else {
            return;
        };
        let namespace = self.namespace(object.id);
        // kustomize records an unset namespace as `default`.
        let had_own_namespace = first.namespace.is_some_and(|it| it != "default");
        let all = &mut self.renamed_stand_ins;
        if first.name != object.name {
            all.insert((object.name, None), object.id);
        } else if had_own_namespace && namespace.is_some() && first.namespace != namespace {
            all.insert((object.name, namespace), object.id);
        }
    }
}
