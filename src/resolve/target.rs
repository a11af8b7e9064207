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
        Self::with(facts, holder, reference, |asked| {
            let mut keys = Vec::new();
            if let Some(sink) = recorded.filter(|sink| sink.renamed) {
                if reference.namespace.is_none() {
                    keys.push(Key {
                        name: &sink.target.name,
                        ..asked
                    });
                }
                keys.push(sink.target.key());
            }
            keys.push(asked);
            let mut lookups = keys.iter().map(|&key| facts.index.find(key, holder));
            if let Some(found) = lookups.find(|found| *found != Lookup::Absent) {
                return (found, None);
            }
            let mut makers = keys
                .iter()
                .filter_map(|&key| namesake(facts.index, key, holder));
            (Lookup::Absent, makers.next())
        })
    }

    /// Follows no rename, as for a target that lives outside the package. A renamed copy of it
    /// still has its fields.
    pub(super) fn find_unrenamed(
        facts: &Facts<'t>,
        holder: &Object<'_>,
        reference: Reference<'t>,
    ) -> Self {
        let index = facts.index;
        let mut target = Self::with(facts, holder, reference, |asked| {
            (index.find_unrenamed(asked), None)
        });
        if target.is_absent()
            && let Some(id) = index.stand_in_once(target.asked, holder)
        {
            target.lookup = Lookup::One(id);
        }
        target
    }

    /// `look_up` also gives the object whose name an absent target takes.
    fn with(
        facts: &Facts<'t>,
        holder: &Object<'_>,
        reference: Reference<'t>,
        look_up: impl FnOnce(Key<'t>) -> (Lookup, Option<ObjectId>),
    ) -> Self {
        let index = facts.index;
        let default_namespace = facts.mapping.spec.default_namespace.as_deref();
        let ref_namespace = reference
            .namespace
            .or(index.namespace(holder.id))
            .or(default_namespace);
        let asked = index.scoped(reference.kind.named(ref_namespace, reference.name));
        let (lookup, maker) = look_up(asked);
        let key = lookup.any().or(maker).map_or(asked, |id| Key {
            kind: asked.kind,
            ..index.key(id)
        });
        Self {
            reference,
            asked,
            key,
            lookup,
            ref_namespace,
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
        let of_its_kind =
            |id: ObjectId| Some(index.key(id)).filter(|other| other.kind == then.kind);
        let others: Vec<Key<'_>> = index
            .alike(then)
            .into_iter()
            .filter_map(of_its_kind)
            .collect();
        let has_successor = others.iter().any(|other| other.name.contains(then.name));
        !sink.absent && has_successor && others.into_iter().all(differs)
    }
}

/// The object for which a controller makes `key` under the same name, as it makes a Channel's backing channel.
fn namesake(index: &Index<'_>, key: Key<'_>, holder: &Object<'_>) -> Option<ObjectId> {
    let maker = implied::maker(index, key, holder)?;
    (maker.made.name == maker.object.name).then_some(maker.object.id)
}
