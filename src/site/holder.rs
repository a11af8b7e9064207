//! What each object holds and asks for.

use super::destination::Destination;
use super::pointer::PointerSite;
use crate::mutation::{Annotation, Ledger, Overwrite};
use crate::object::{Object, ObjectId, PerObject};
use crate::path::FieldPath;
use crate::record::Record;
use crate::yaml::Edit;

/// An object that has a link, a mutation or a record.
pub(crate) struct Holder<'a> {
    pub(crate) object: &'a Object<'a>,
    pub(crate) record: Record,
    pub(crate) annotation: Annotation,
    /// In document order.
    pub(crate) destinations: Vec<Destination<'a>>,
    /// With the entries of comments and ApplyTimeMutations settled, but not yet those of sinks.
    pub(crate) ledger: Ledger,
    /// What mutations other than those of its own sinks will fill.
    pub(crate) overwrites: Vec<Overwrite>,
    pub(crate) pointers: Vec<PointerSite<'a>>,
    /// Those that need nothing resolved: the tokens of its comments, and renames in `depends-on`.
    pub(crate) edits: Vec<Edit>,
    /// It has an error that makes its edits unreliable.
    pub(crate) is_broken: bool,
}

pub(crate) type Sites<'a> = PerObject<Option<Box<Holder<'a>>>>;

impl<'a> Sites<'a> {
    pub(crate) fn destinations(&self, object: ObjectId) -> &[Destination<'a>] {
        self[object]
            .as_ref()
            .map_or(&[], |holder| &holder.destinations)
    }

    pub(crate) fn pointers(&self, object: ObjectId) -> &[PointerSite<'a>] {
        self[object].as_ref().map_or(&[], |holder| &holder.pointers)
    }

    pub(crate) fn overwrites(&self, object: ObjectId) -> &[Overwrite] {
        self[object]
            .as_ref()
            .map_or(&[], |holder| &holder.overwrites)
    }

    /// True if a mutation will fill this field, something in it, or something around it.
    pub(crate) fn is_overwritten(&self, object: ObjectId, field: &FieldPath) -> bool {
        self.overwrites(object)
            .iter()
            .any(|overwrite| overwrite.field.overlaps(field))
    }
}
