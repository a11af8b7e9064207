//! What each object will be like after the run.

use super::tokens::Tokens;
use crate::mutation::Ledger;
use crate::object::{Object, PerObject};
use crate::record::SinkRecord;
use crate::yaml::{Patch, Value};

pub(crate) type Edits = PerObject<Option<Box<ObjectEdits>>>;

pub(crate) struct ObjectEdits {
    pub(super) patch: Patch,
    pub(crate) is_changed: bool,
    /// The entries of its new record whose ref has a comment.
    pub(crate) sinks_with_comments: Vec<SinkRecord>,
    /// Its mutations.
    pub(crate) ledger: Ledger,
    /// The tokens of each of its Destinations.
    pub(crate) tokens: Vec<Tokens>,
}

impl Edits {
    /// The object as it will be applied.
    pub(crate) fn applied<'v>(&'v self, object: &Object<'v>) -> Value<'v> {
        match &self[object.id] {
            Some(edits) => Value::new(object.node, &edits.patch),
            None => Value::from(object.node),
        }
    }
}
