//! Steps whose URLs differ only in their tokens look alike, so only the annotations say which is
//! which. `kpt pkg update` may take the record from one side and the mutations from the other.

use rustc_hash::FxHashMap;

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::object::{Key, Object};
use crate::record::SinkRecord;
use crate::resolve::{Link, Resolution};
use crate::site::{RecordMatch, list_length};

pub(super) fn check(context: &Context<'_>, object: &Object<'_>, diagnostics: &mut Diagnostics) {
    let links = context.wiring.of(object.id);
    let Some(holder) = &context.sites[object.id] else {
        return;
    };
    if !context.package.has_upstream || links.len() < 2 {
        return;
    }
    let mut readers: FxHashMap<Key<'_>, &Resolution> = FxHashMap::default();
    for resolution in links.iter().filter_map(Link::resolution) {
        readers.extend(sources(context, resolution).map(|source| (source, resolution)));
    }
    let has_displaced_item = holder.removed.iter().any(SinkRecord::is_adopted);
    let entries = holder.ledger.sink_entries();

    for link in links {
        let destination = link.destination;
        let (Some(sink), Some(resolution)) = (&destination.recorded, link.resolution()) else {
            continue;
        };
        if destination.record_match != RecordMatch::Ours || sink.list_length.is_none() {
            continue;
        }
        // Then the list is not upstream's, yet an item of it has found no place.
        let is_ours = has_displaced_item && list_length(object, &sink.path) > sink.list_length;
        let is_anothers = |source: &Key<'_>| {
            let looks_alike = |other: &&Resolution| other.uri.is_written_as(&sink.uri);
            sources(context, resolution).all(|own| own != *source)
                && (is_ours || readers.get(source).is_some_and(looks_alike))
        };
        let written = entries.get(&sink.path.key("uri").to_string());
        let mut read = written.into_iter().flatten().map(|it| it.source_ref.key());
        if let Some(other) = read.find(is_anothers) {
            diagnostics.push(mixed(sink, other).anchored(link.anchor()));
        }
    }
}

fn sources<'c>(context: &'c Context<'_>, of: &'c Resolution) -> impl Iterator<Item = Key<'c>> {
    of.holes().map(|hole| context.index.key(hole.object))
}

fn mixed(sink: &SinkRecord, other: Key<'_>) -> Diagnostic {
    let message = format!(
        "the record says that this URL is for {}, but its mutation reads {other}; `kpt pkg update` has mixed two versions of this list",
        sink.target.key()
    );
    let help = "in each item of the list, write the `ref` that you mean in place of the `uri`";
    Diagnostic::new(Code::AmbiguousRecord, message, help)
}
