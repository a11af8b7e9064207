//! Adds to the entries of a holder's URLs what the next run needs in order to find their places.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::record::{self, Marks, SinkRecord};
use crate::resolve::{Decision, Link};
use crate::site::{self, CommentedOut, Holder};
use crate::url::has_token;
use crate::yaml::{Edit, Patch, Value};

/// `edits` are those of the holder's Destinations.
pub(super) fn complete(
    sinks: &mut Vec<SinkRecord>,
    holder: &Holder<'_>,
    links: &[Link<'_>],
    edits: &[Edit],
) {
    add_commented_out(sinks, holder);
    if links.len() + holder.commented_out.len() > 1 {
        add_literals(sinks, links);
        record::separate_slots(sinks);
    }
    add_commented_copies(sinks, holder);
    mark_twins(sinks, holder, edits);
}

/// A copy of a step may be commented out before any run has seen it. It needs an entry once its URL
/// is no longer that of its original.
fn add_commented_copies(sinks: &mut Vec<SinkRecord>, holder: &Holder<'_>) {
    let recorded = holder
        .destinations
        .iter()
        .filter_map(|it| it.recorded.as_deref());
    let mut outdated: Vec<_> = recorded
        .filter(|sink| sink.in_list().is_some() && !has_token(&sink.uri))
        .collect();
    if outdated.is_empty() {
        return;
    }
    let current: FxHashSet<&str> = sinks.iter().map(|sink| sink.uri.as_str()).collect();
    outdated.retain(|sink| !current.contains(sink.uri.as_str()));
    for mut copy in CommentedOut::new(holder.object).entries(&outdated) {
        copy.slot = copy.spare_slot(sinks);
        sinks.push(copy);
    }
}

/// Outside a list, one gives way to a Destination that has taken its key.
fn add_commented_out(sinks: &mut Vec<SinkRecord>, holder: &Holder<'_>) {
    for sink in &holder.commented_out {
        if sink.in_list().is_some() || sinks.iter().all(|other| other.path != sink.path) {
            sinks.push(sink.clone());
        }
    }
}

fn add_literals(sinks: &mut Vec<SinkRecord>, links: &[Link<'_>]) {
    let of_refs = sinks.iter().filter(|sink| !sink.is_field());
    let ours: FxHashSet<&str> = of_refs.map(|sink| sink.uri.as_str()).collect();
    let taken: FxHashSet<_> = sinks
        .iter()
        .filter(|it| it.in_list().is_none())
        .map(|it| &it.path)
        .collect();
    let mut literals = Vec::new();
    for Link {
        holder,
        destination,
        decision,
        ..
    } in links
    {
        let is_authors = destination.recorded.is_none() || matches!(decision, Decision::Released);
        if let Some(uri) = destination.written_uri()
            && is_authors
            && !matches!(decision, Decision::Resolved(_))
            && ours.contains(uri)
            && !taken.contains(&destination.path)
        {
            literals.push(SinkRecord {
                path: destination.path.clone(),
                list_length: site::list_length(holder, &destination.path),
                uri: uri.to_owned(),
                ..SinkRecord::default()
            });
        }
    }
    sinks.extend(literals);
}

/// Marks the items of a list that have one URL for different refs.
fn mark_twins(sinks: &mut [SinkRecord], holder: &Holder<'_>, edits: &[Edit]) {
    let mut by_uri: FxHashMap<_, Vec<&mut SinkRecord>> = FxHashMap::default();
    for sink in sinks {
        if !sink.is_commented_out {
            sink.marks = Marks::default();
        }
        if sink.in_list().is_some() {
            let list = record::list_of(&sink.path);
            by_uri
                .entry((list, sink.uri.clone()))
                .or_default()
                .push(sink);
        }
    }
    by_uri.retain(|_, twins| twins.iter().any(|it| it.made_for != twins[0].made_for));
    if by_uri.is_empty() {
        return;
    }
    let patch = Patch::new(edits);
    let edited = Value::new(holder.object.node, &patch);
    for sink in by_uri
        .into_values()
        .flatten()
        .filter(|it| !it.is_commented_out)
    {
        sink.marks = site::marks(holder.object, edited, &sink.path);
    }
}
