//! The places in objects that we read or write: where each is, what its author meant, and how to
//! write and undo it. Nothing is resolved here.

mod changes;
mod commented;
mod comments;
mod destination;
mod fields;
pub(crate) mod forgotten;
mod holder;
mod items;
mod mistakes;
mod pairing;
mod places;
mod pointer;
mod requests;
mod size;
mod variables;

pub(crate) use changes::Changes;
pub(crate) use commented::CommentedOut;
pub(crate) use comments::{CommentSite, spelling_of};
pub(crate) use destination::{Destination, Purpose, RecordMatch, WRITTEN_KEYS};
pub(crate) use holder::{Holder, Sites};
pub(crate) use items::{list_length, marks};
use mistakes::Mistakes;
pub(crate) use places::find_recorded;
pub(crate) use pointer::PointerSite;
use requests::Requests;
pub(crate) use size::Size;

use rustc_hash::FxHashSet;

use crate::mapping::{Mapping, OnDeferred};
use crate::mutation::{Annotation, Ledger, comment, depends_on};
use crate::object::{Index, Object, Package};
use crate::parallel;
use crate::path::FieldPath;
use crate::record::{self, list_of};

pub(crate) fn find<'a>(
    package: &'a Package<'a>,
    mapping: &'a Mapping<'_>,
    index: &Index<'a>,
) -> (Sites<'a>, Mistakes) {
    let mut all = Mistakes::default();
    let requests = Requests::gather(package, index, &mut all);
    let read = parallel::map(&package.objects, |object| {
        let mut mistakes = Mistakes::default();
        let holder = read_holder(object, mapping, index, &requests, &mut mistakes);
        (holder, mistakes)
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
    mapping: &'a Mapping<'_>,
    index: &Index<'a>,
    requests: &Requests<'_>,
    Mistakes {
        malformed,
        dangling,
    }: &mut Mistakes,
) -> Option<Box<Holder<'a>>> {
    let record = malformed.ok(record::read(object))?;
    let annotation = malformed.ok(Annotation::read(object)).unwrap_or_default();
    let fields = fields::find(object, mapping, index, dangling);
    let declarers = Some((mapping, &index.kinds));
    let found = places::find(object, declarers, fields, &record, malformed);
    let comments = comment::read_all(object, requests.comments(object), malformed).into_iter();
    let mut holder = Holder {
        object,
        destinations: found.destinations,
        removed: found.removed,
        commented_out: found.commented_out,
        pointers: pointer::find(object, &index.kinds),
        comments: comments
            .map(|comment| CommentSite::new(object, comment, &record, index, dangling))
            .collect(),
        filled_out_of_sight: Vec::new(),
        edits: Vec::from_iter(depends_on::follow_renames(object, index, dangling)),
        ledger: Ledger::open(object, &annotation, &record.mutations),
        overwrites: Vec::new(),
        record,
        annotation,
        is_broken: false,
    };
    if holder.is_empty() && requests.declared(object).is_empty() {
        return None;
    }
    holder.ledger.follow_renames(object, index, dangling);
    settle_mutations(&mut holder, requests, mapping.on_deferred());
    holder.is_broken = malformed.has_errors() || dangling.has_errors();
    // Most holders have one of each, and a vector starts with room for four.
    holder.destinations.shrink_to_fit();
    holder.pointers.shrink_to_fit();
    holder.ledger.lines.shrink_to_fit();
    Some(Box::new(holder))
}

/// Settles the entries of comments and ApplyTimeMutations, and notes what they will overwrite.
fn settle_mutations(holder: &mut Holder<'_>, requests: &Requests<'_>, on_deferred: OnDeferred) {
    let object = holder.object;
    let mut declared = Vec::new();
    for site in &holder.comments {
        if on_deferred == OnDeferred::Annotate {
            declared.extend(site.declare(object));
        } else {
            holder.overwrites.extend(site.overwrite());
        }
    }
    declared.extend_from_slice(requests.declared(object));
    let paths = holder.comments.iter().map(|site| &site.comment.path);
    let commented: FxHashSet<String> = paths.map(FieldPath::to_string).collect();
    holder.ledger.settle(declared, |entry| {
        requests.is_withdrawn(object, entry, &commented)
    });
    for filled in &holder.record.filled {
        if !requests.sees_comment(object, &filled.path.to_string(), &commented) {
            holder.filled_out_of_sight.push(filled.clone());
        }
    }

    reclaim_mutations(holder);
    holder.overwrites.extend(holder.ledger.overwrites(object));
    holder.overwrites.sort_by(|a, b| a.field.cmp(&b.field));
    for destination in &mut holder.destinations {
        destination.note_overwrites(&holder.overwrites);
    }
}

/// A merge may keep our mutation entries and take upstream's record, which does not list them.
fn reclaim_mutations(holder: &mut Holder<'_>) {
    let destinations = holder.destinations.iter();
    let is_rewritten =
        |it: &Destination<'_>| it.written_uri().is_none() && !holder.record.is_empty();
    let changed = destinations.filter(|it| it.is_field() || it.is_edited || is_rewritten(it));
    let mut fields: Vec<FieldPath> = changed.map(|it| it.field_of("uri")).collect();

    // The merge has made these lists shorter, so their last entries fill nothing.
    let displaced = holder.removed.iter().filter(|sink| sink.is_adopted());
    let places: FxHashSet<String> = displaced.map(|it| list_of(&it.path.key("uri"))).collect();
    for entry in &holder.annotation.entries {
        if !places.is_empty()
            && let Ok(field) = FieldPath::try_from(entry.target_path.clone())
            && places.contains(&list_of(&field))
            && holder.object.node.at(&field).is_none()
        {
            fields.push(field);
        }
    }
    holder.ledger.reclaim(fields.into_iter());
}
