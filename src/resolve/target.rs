//! What a ref points at.

use super::facts::Facts;
use crate::diagnostic::{Code, Diagnostic};
use crate::knative::implied;
use crate::knative::kinds::PING_SOURCE;
use crate::knative::reference::Reference;
use crate::mapping::Mapping;
use crate::object::{Index, Key, Lookup, Object, ObjectId};
use crate::record::SinkRecord;

pub(crate) struct Target<'t> {
    pub(crate) reference: Reference<'t>,
    /// What the ref says, with its namespace defaulted.
    pub(crate) asked: Key<'t>,
    /// Today's identity if the target was found or a controller makes it, else `asked`.
    pub(crate) key: Key<'t>,
    pub(crate) lookup: Lookup,
    /// The ref's namespace after defaulting, even if its kind has none.
    pub(super) ref_namespace: Option<&'t str>,
}

impl<'t> Target<'t> {
    /// Follows renames. `recorded` is the record of the same ref, whose rename holds even if the
    /// history has been stripped since.
    pub(super) fn find(
        facts: &Facts<'t>,
        holder: &Object<'_>,
        reference: Reference<'t>,
        recorded: Option<&SinkRecord>,
    ) -> Self {
        let index = facts.index;
        let default_namespace = facts.mapping.spec.default_namespace.as_deref();
        let home = index.namespace(holder.id).or(default_namespace);
        let ref_namespace = reference.namespace.or(home);
        let asked = index.scoped(reference.kind.named(ref_namespace, reference.name));

        let renamed = recorded.filter(|it| it.renamed).map(|it| it.target.key());
        let renamed_at_home = renamed
            .filter(|_| reference.namespace.is_none())
            .map(|Key { name, .. }| Key { name, ..asked });
        let mut keys = [renamed_at_home, renamed, Some(asked)]
            .into_iter()
            .flatten();
        let mut lookups = keys.clone().map(|key| index.find(key, holder));
        let lookup = lookups.find(|found| *found != Lookup::Absent);
        let name_giver = match &lookup {
            Some(found) => found.any(),
            None => keys.find_map(|key| namesake(index, key, holder)),
        };
        Self {
            reference,
            asked,
            key: named_after(name_giver, asked, index),
            lookup: lookup.unwrap_or(Lookup::Absent),
            ref_namespace,
        }
    }

    /// Follows no rename, as for a target that lives outside the package. A renamed copy of it
    /// still has its fields.
    pub(super) fn undo_renames(&mut self, index: &Index<'t>, holder: &Object<'_>) {
        self.lookup = index.find_unrenamed(self.asked);
        self.key = named_after(self.lookup.any(), self.asked, index);
        if self.is_absent()
            && let Some(id) = index.stand_in_once(self.asked, holder)
        {
            self.lookup = Lookup::One(id);
        }
    }

    pub(crate) fn is_renamed(&self) -> bool {
        self.key != self.asked
    }

    pub(crate) fn is_absent(&self) -> bool {
        self.lookup == Lookup::Absent
    }

    pub(crate) fn object<'a>(&self, index: &Index<'a>) -> Option<&'a Object<'a>> {
        self.lookup.any().map(|id| index.object(id))
    }

    /// True if Knative's own mapping gives the address, for which it needs no object.
    pub(crate) fn is_mapped_by_knative(&self, mapping: &Mapping<'_>, holder: &Object<'_>) -> bool {
        let mut rules = mapping.left_to_knative.iter();
        // Only that one controller reads it.
        holder.kind == PING_SOURCE
            && rules.any(|rule| {
                rule.matcher
                    .matches_kind(self.key.kind, self.reference.api_version)
            })
    }

    /// Says that it is absent, and what is nearest.
    pub(crate) fn absence(&self, index: &Index<'_>) -> String {
        index.absence(self.asked)
    }

    pub(super) fn not_found(&self, index: &Index<'_>, help: &str) -> Diagnostic {
        Diagnostic::new(Code::TargetNotFound, self.absence(index), help)
    }

    pub(super) fn ambiguity(&self, index: &Index<'_>) -> Diagnostic {
        index.ambiguity(&self.asked.to_string(), self.lookup.ids())
    }

    /// True if the target is no longer where it was when its URL was written.
    pub(super) fn has_moved(
        &self,
        index: &Index<'_>,
        holder: &Object<'_>,
        sink: &SinkRecord,
    ) -> bool {
        let mut then = sink.target.key();
        // Our `defaultNamespace` says nothing of where a subpackage's own run put things.
        if holder.is_owned_below() && holder.namespace.or(self.reference.namespace).is_none() {
            then.namespace = None;
        }
        // A namespace that only the other run knew, from its `defaultNamespace`, is no move.
        let differs = |now: Key<'_>| {
            now.name != then.name
                || now
                    .namespace
                    .zip(then.namespace)
                    .is_some_and(|(now, then)| now != then)
        };
        if !self.is_absent() {
            return self.lookup.any().is_none() || differs(self.key);
        }
        if self.is_renamed() {
            return differs(self.key);
        }
        if !sink.renamed && differs(self.asked) {
            return true;
        }
        let alike = index.alike(then).into_iter().map(|id| index.key(id));
        let others: Vec<Key<'_>> = alike.filter(|other| other.kind == then.kind).collect();
        let has_successor = others.iter().any(|other| other.name.contains(then.name));
        !sink.absent && has_successor && others.into_iter().all(differs)
    }
}

/// `asked`, with the name and the namespace of the object, if there is one.
fn named_after<'t>(object: Option<ObjectId>, asked: Key<'t>, index: &Index<'t>) -> Key<'t> {
    let now = object.map_or(asked, |id| index.key(id));
    asked.kind.named(now.namespace, now.name)
}

/// The object for which a controller makes `key` under the same name, as it makes a Channel's backing channel.
fn namesake(index: &Index<'_>, key: Key<'_>, holder: &Object<'_>) -> Option<ObjectId> {
    let maker = implied::maker(index, key, holder)?;
    (maker.made.name == maker.object.name).then_some(maker.object.id)
}
