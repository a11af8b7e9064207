//! The places in objects that we read or write: where each is, what its author meant, and how to
//! write and undo it. Nothing is resolved here.

mod changes;
mod claim;
mod destination;
mod holder;
mod places;
mod pointer;
mod requests;

pub(crate) use changes::Changes;
pub(crate) use destination::{Destination, RecordMatch, WRITTEN_KEYS};
pub(crate) use holder::{Holder, Sites};
pub(crate) use places::recorded_destinations;
pub(crate) use pointer::PointerSite;
use requests::Requests;

use crate::diagnostic::Diagnostics;
use crate::mapping::Mapping;
use crate::mutation::{Annotation, Ledger, comment, depends_on};
use crate::object::{Index, Object, Package};
use crate::parallel;
use crate::record::Record;

/// The mistakes that reading finds.
#[derive(Default)]
pub(crate) struct Mistakes {
    /// Text that does not parse. These hold whatever the mapping says.
    pub(crate) malformed: Diagnostics,
    /// Names that lead to no one object.
    pub(crate) dangling: Diagnostics,
}

pub(crate) fn find<'a>(
    package: &'a Package<'a>,
    mapping: &Mapping<'_>,
    index: &Index<'a>,
) -> (Sites<'a>, Mistakes) {
    let mut all = Mistakes::default();
    let requests = Requests::gather(package, index, &mut all.malformed, &mut all.dangling);
    let read = parallel::map(&package.objects, |object| {
        let mut mistakes = Mistakes::default();
        (
            read_holder(object, mapping, index, &requests, &mut mistakes),
            mistakes,
        )
    });
    let mut holders = Vec::with_capacity(read.len());
    for (holder, mistakes) in read {
        holders.push(holder);
        all.malformed.extend(mistakes.malformed);
        all.dangling.extend(mistakes.dangling);
    }
    (holders.into_iter().collect(), all)
}

fn read_holder<'a>(
    object: &'a Object<'a>,
    mapping: &Mapping<'_>,
    index: &Index<'a>,
    requests: &Requests<'_>,
    Mistakes {
        malformed,
        dangling,
    }: &mut Mistakes,
) -> Option<Box<Holder<'a>>> {
    let record = malformed.ok(Record::read(object))?;
    let annotation = malformed.ok(Annotation::read(object)).unwrap_or_default();
    let mut destinations = places::destinations(object, mapping, &record.sinks, malformed);
    let comments = comment::compile(
        object,
        requests.comments(object),
        &record.mutations,
        malformed,
    );
    let mut declared = Vec::new();
    for of_comment in comments.declared {
        declared.extend(dangling.ok(of_comment.complete_source(object, index)));
    }
    let commented: Vec<String> = declared
        .iter()
        .map(|declared| declared.entry.target_path.clone())
        .collect();
    declared.extend_from_slice(requests.declared(object));
    let mut edits = comments.edits;
    edits.extend(depends_on::follow_renames(object, index, dangling));
    let pointers = pointer::find(object);
    if destinations.is_empty()
        && pointers.is_empty()
        && edits.is_empty()
        && declared.is_empty()
        && annotation.entries.is_empty()
        && record.is_empty()
    {
        return None;
    }

    let mut ledger = Ledger::open(object, &annotation, &record.mutations);
    ledger.follow_renames(object, index, dangling);
    ledger.settle(declared, |entry| {
        requests.is_withdrawn(object, entry, &commented)
    });
    let overwrites = ledger.overwrites(object);
    for destination in &mut destinations {
        destination.note_overwrites(&overwrites);
    }
    Some(Box::new(Holder {
        object,
        record,
        annotation,
        destinations,
        ledger,
        overwrites,
        pointers,
        edits,
        is_broken: malformed.has_errors() || dangling.has_errors(),
    }))
}
