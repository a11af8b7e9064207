//! What each object holds and asks for.

use super::comments::CommentSite;
use super::destination::Destination;
use super::pointer::PointerSite;
use crate::mutation::{Annotation, Ledger, Overwrite};
use crate::object::{Object, ObjectId, PerObject};
use crate::path::FieldPath;
use crate::record::{FilledRecord, Record, SinkRecord};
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
    /// What mutations other than those of its own sinks will fill, in order of field.
    pub(crate) overwrites: Vec<Overwrite>,
    pub(crate) pointers: Vec<PointerSite<'a>>,
    /// The entries of the record whose Destination has gone.
    pub(crate) removed: Vec<SinkRecord>,
    /// Those whose Destination is in a comment now.
    pub(crate) commented_out: Vec<SinkRecord>,
    pub(crate) comments: Vec<CommentSite>,
    /// The fields that we filled for comments which this run cannot see.
    pub(crate) filled_out_of_sight: Vec<FilledRecord>,
    /// Those that need nothing resolved, such as a rename in `depends-on`.
    pub(crate) edits: Vec<Edit>,
    /// It has an error that makes its edits unreliable.
    pub(crate) is_broken: bool,
}

impl Holder<'_> {
    pub(super) fn is_empty(&self) -> bool {
        self.destinations.is_empty()
            && self.pointers.is_empty()
            && self.comments.is_empty()
            && self.edits.is_empty()
            && self.annotation.entries.is_empty()
            && self.record.is_empty()
    }
}

pub(crate) type Sites<'a> = PerObject<Option<Box<Holder<'a>>>>;

impl<'a> Sites<'a> {
    pub(crate) fn destinations(&self, object: ObjectId) -> &[Destination<'a>] {
        self[object]
            .as_ref()
            .map_or(&[], |holder| &holder.destinations)
    }

    pub(crate) fn overwrites(&self, object: ObjectId) -> &[Overwrite] {
        self[object]
            .as_ref()
            .map_or(&[], |holder| &holder.overwrites)
    }

    /// True if a mutation will fill this field, something in it, or something around it.
    pub(crate) fn is_overwritten(&self, object: ObjectId, field: &FieldPath) -> bool {
        let mut overwrites = Overwrite::overlapping(self.overwrites(object), field);
        overwrites.next().is_some()
    }
}
