//! Objects as templates see them: as their authors wrote them, with holes for what is not known yet.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use serde_json::Value as Json;

use super::facts::Facts;
use super::{certainty, live, redaction};
use crate::diagnostic::{Code, Diagnostic};
use crate::object::{Object, ObjectId, PerObject};
use crate::path::FieldPath;
use crate::record::observed::Live;
use crate::site::{Changes, Destination, Purpose, WRITTEN_KEYS};
use crate::template::{Content, Hole, ObjectView};
use crate::yaml::Patch;

/// It is shared among threads.
pub(super) struct Views<'a> {
    pub(super) facts: Facts<'a>,
    slots: PerObject<Slot>,
    /// The variable `values`, if it is the same for every Destination.
    pub(super) fixed_values: OnceLock<Result<Arc<ObjectView>, Diagnostic>>,
}

#[derive(Default)]
struct Slot {
    was_read: AtomicBool,
    /// Kept from the second read on: most objects are read once, and a view of each would add up.
    view: OnceLock<Arc<ObjectView>>,
    /// The fields in which its own Destinations leave tokens, once that is known.
    tokens: OnceLock<Vec<FieldPath>>,
    /// It waits for another holder, so one that waits for it closes a cycle.
    is_waiting: AtomicBool,
}

impl<'a> Views<'a> {
    pub(super) fn new(facts: Facts<'a>) -> Self {
        Self {
            facts,
            slots: PerObject::filled(facts.index.objects.len()),
            fixed_values: OnceLock::new(),
        }
    }

    pub(super) fn settle(&self, holder: ObjectId, tokens: Vec<FieldPath>) {
        self.slots[holder].tokens.get_or_init(|| tokens);
    }

    pub(super) fn mark_waiting(&self, holder: ObjectId) {
        self.slots[holder].is_waiting.store(true, Ordering::Relaxed);
    }

    /// The object, for a template that works for the holder `reader`.
    pub(super) fn of(&self, id: ObjectId, reader: Option<ObjectId>) -> Arc<ObjectView> {
        let (slot, is_reader) = (&self.slots[id], reader == Some(id));
        let build = || Arc::new(self.build(self.facts.index.object(id), is_reader));
        let is_final =
            self.with_refs(id).next().is_none() || (!is_reader && slot.tokens.get().is_some());
        if is_final && slot.was_read.swap(true, Ordering::Relaxed) {
            return Arc::clone(slot.view.get_or_init(build));
        }
        build()
    }

    fn with_refs(&self, id: ObjectId) -> impl Iterator<Item = &Destination<'a>> {
        self.facts
            .sites
            .destinations(id)
            .iter()
            .filter(|destination| destination.reference.is_some() && !destination.is_field())
    }

    fn build(&self, object: &Object<'_>, is_reader: bool) -> ObjectView {
        let key = self.facts.index.key(object.id);
        let content = Content::of(object, self.as_authored(object));
        let mut holes = self.unreadable_fields(object);
        let mut live = Live::NotAsked;
        if !object.is_local_config() {
            let deferred = certainty::deferred_fields(&self.facts, object, content.root());
            holes.extend(deferred.into_iter().map(|field| (field, Hole::Deferred)));
            if !is_reader {
                holes.extend(self.sink_holes(object.id));
            }
            live = live::state(&self.facts, key);
        }
        ObjectView {
            object: Some((object.id, key.to_identity())),
            holes,
            live,
            ..ObjectView::new(key.to_string(), content)
        }
    }

    /// Puts recorded refs back, hides what is not the author's, and fills in the default namespace.
    fn as_authored(&self, object: &Object<'_>) -> Patch {
        let mut undo = Changes::default();
        for destination in self.facts.sites.destinations(object.id) {
            undo.keep_ref(destination, None, None);
        }
        let mut patch = Patch::new(&undo.edits);
        redaction::remove(&self.facts, object, &mut patch);
        let namespace = self.facts.index.namespace(object.id);
        if namespace.is_none() || namespace != object.namespace {
            patch.put(
                &FieldPath::of(&["metadata", "namespace"]),
                namespace.map(Json::from),
            );
        }
        patch
    }

    fn unreadable_fields(&self, object: &Object<'_>) -> Vec<(FieldPath, Hole)> {
        let index = self.facts.index;
        let key = index.key(object.id);
        let mut holes = Vec::new();
        for field in redaction::secret_fields(object) {
            holes.push((field, Hole::Forbidden(redaction::secret_read(&key))));
        }
        for field in object.encrypted_fields() {
            let error = redaction::encrypted_read(&field, &key);
            holes.push((field, Hole::Forbidden(error)));
        }
        let of_identity = certainty::identity_holes(&["metadata"], key, Some(object), &index.kinds);
        holes.extend(of_identity);
        let mut forbid = |field: &FieldPath, why: &str, help: &str| {
            let message = format!("`{field}` of {key} {why}");
            let error = Diagnostic::new(Code::UnknownValue, message, help);
            holes.push((field.clone(), Hole::Forbidden(error)));
        };
        for destination in self.facts.sites.destinations(object.id) {
            if destination.purpose == Purpose::Field {
                let why = "is set by the mapping's `fields`, so a template cannot read it";
                let help = "list the object that it points to under the rule's `siblings`, and print that with `| address`";
                forbid(&destination.path, why, help);
            }
        }
        for overwrite in self.facts.sites.overwrites(object.id) {
            // Nothing will ever fill it, and a token is no value.
            if object.is_local_config() && overwrite.entry.token().is_some() {
                let why = "holds a token, but a local-config object is never applied";
                let help = "remove the mutation, or the local-config annotation";
                forbid(&overwrite.field, why, help);
            }
        }
        holes
    }

    /// A `uri` that we write with a token is overwritten at apply time too.
    fn sink_holes(&self, id: ObjectId) -> Vec<(FieldPath, Hole)> {
        let slot = &self.slots[id];
        if let Some(tokens) = slot.tokens.get() {
            return tokens
                .iter()
                .map(|field| (field.clone(), Hole::Deferred))
                .collect();
        }
        let hole = if slot.is_waiting.load(Ordering::Relaxed) {
            Hole::Deferred
        } else {
            Hole::Unsettled(id)
        };
        let fields = self
            .with_refs(id)
            .flat_map(|destination| WRITTEN_KEYS.map(|key| destination.path.key(key)));
        fields.map(|field| (field, hole.clone())).collect()
    }
}
