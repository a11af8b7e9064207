//! Destinations: finding them, deciding what each becomes, and writing that down.

mod address;
mod decide;
mod destination;
mod filters;
mod kept;
mod live;
mod resolve;
mod rules;
mod schedule;
mod scope;
mod subjects;
mod target;
mod wire;
mod write;

use std::sync::{Arc, OnceLock};

pub(crate) use decide::Outcome;
pub(crate) use destination::Destination;
use destination::RecordMatch;
pub(crate) use rules::Rules;
pub(crate) use schedule::decide_all;
pub(crate) use subjects::Views;
pub(crate) use wire::wire;
pub(crate) use write::{Written, put_back};

use crate::diagnostic::Diagnostic;
use crate::knative::cluster::Cluster;
use crate::mapping::Mapping;
use crate::mutation::Entry;
use crate::object::{Index, Packages};
use crate::path::FieldPath;
use crate::record::observed::Observed;
use crate::template::ObjectView;

/// What resolution needs to know of one object, beyond its text.
#[derive(Default)]
pub(crate) struct Holder<'a> {
    /// In document order.
    pub(crate) destinations: Vec<Destination<'a>>,
    /// The fields that mutations other than its own sinks' will overwrite, each with its entry.
    overwritten: Vec<(FieldPath, Entry)>,
}

impl<'a> Holder<'a> {
    pub(crate) fn new(
        mut destinations: Vec<Destination<'a>>,
        overwritten: Vec<(FieldPath, Entry)>,
    ) -> Self {
        for destination in destinations
            .iter_mut()
            .filter(|it| matches!(it.standing, RecordMatch::Ours | RecordMatch::NewUri))
        {
            // To give our `uri` a mutation is to take it over.
            if overwritten
                .iter()
                .any(|(field, _)| *field == destination.path.key("uri"))
            {
                destination.standing = RecordMatch::Doubtful;
            }
        }
        Self {
            destinations,
            overwritten,
        }
    }

    /// True if a mutation will fill this field, something in it, or something around it.
    fn is_overwritten(&self, path: &FieldPath) -> bool {
        self.overwritten
            .iter()
            .any(|(field, _)| field.overlaps(path))
    }
}

/// Everything that deciding a Destination reads. It is shared among threads.
pub(crate) struct Resolver<'a> {
    pub(crate) index: &'a Index<'a>,
    pub(crate) packages: &'a Packages<'a>,
    pub(crate) mapping: &'a Mapping<'a>,
    pub(crate) rules: &'a Rules<'a>,
    pub(crate) cluster: &'a Cluster<'a>,
    pub(crate) observed: Option<&'a Observed<'a>>,
    /// By object number.
    pub(crate) holders: &'a [Holder<'a>],
    pub(crate) subjects: Views,
    /// `values`, if it is the same for every Destination.
    pub(crate) fixed_values: OnceLock<Result<Arc<ObjectView>, Diagnostic>>,
    pub(crate) has_kptfile: bool,
    pub(crate) explains: bool,
}
