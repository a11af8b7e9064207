//! What each object will be like after the run.

use std::ops::Index;
use std::sync::OnceLock;

use super::draft::{self, Draft};
use super::splices::{ObjectRewrite, by_source};
use super::tokens::Tokens;
use crate::mutation::Ledger;
use crate::object::{Object, ObjectId, PerObject};
use crate::record::SinkRecord;
use crate::resolve::{Facts, Wiring};
use crate::yaml::{Patch, Splice, Value};

pub(crate) struct Edits<'a> {
    pub(super) facts: &'a Facts<'a>,
    pub(super) wiring: &'a Wiring<'a>,
    pub(super) of_objects: PerObject<Option<Box<ObjectEdits>>>,
}

pub(crate) struct ObjectEdits {
    /// It is large and seldom read, so most objects work it out again if they are asked.
    pub(super) patch: OnceLock<Patch>,
    pub(crate) is_changed: bool,
    /// The size of the annotations that will be applied, as Kubernetes counts it.
    pub(crate) annotation_bytes: usize,
    /// The entries of its new record whose ref has a setter.
    pub(crate) sinks_with_setters: Vec<SinkRecord>,
    /// Its mutations.
    pub(crate) ledger: Ledger,
    /// The tokens of each of its Destinations.
    pub(crate) tokens: Vec<Tokens>,
}

impl Edits<'_> {
    /// The object as it will be applied.
    pub(crate) fn applied<'v>(&'v self, object: &Object<'v>) -> Value<'v> {
        let (Some(edits), Some(holder)) = (&self[object.id], &self.facts.sites[object.id]) else {
            return Value::from(object.node);
        };
        let patch = edits.patch.get_or_init(|| {
            let draft = draft::of(holder, self.facts, self.wiring);
            Patch::new(&draft.changes.edits)
        });
        Value::new(object.node, patch)
    }

    /// The splices that make it so, if nothing is wrong with them.
    pub(crate) fn splices(&self, object: &Object<'_>) -> Option<Vec<Splice>> {
        let holder = self.facts.sites[object.id].as_deref();
        let holder = holder.filter(|it| !it.is_broken)?;
        let Draft {
            changes,
            mut diagnostics,
            ..
        } = draft::of(holder, self.facts, self.wiring);
        let patch = Patch::new(&changes.edits);
        let rewrite = ObjectRewrite::new(holder.object, changes, &patch).ok()?;
        let splices = by_source(&[holder.object.source], vec![rewrite], &mut diagnostics).pop();
        splices.filter(|_| !diagnostics.has_errors())
    }
}

impl Index<ObjectId> for Edits<'_> {
    type Output = Option<Box<ObjectEdits>>;

    fn index(&self, id: ObjectId) -> &Self::Output {
        &self.of_objects[id]
    }
}
