//! Tells apart the items of a list that have one URL, by the marks that the record has for them.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::record::{Marks, SinkRecord, is_one_ref};

/// Pairs an index of `sinks` with one of `places` wherever the marks leave no doubt. Returns
/// nothing if they show that the items have changed places, but not how.
pub(super) fn pair(sinks: &[&SinkRecord], places: &[Marks]) -> Option<Vec<(usize, usize)>> {
    let without_comments = |marks: &Marks| Marks {
        comments: None,
        ..marks.clone()
    };
    let (mut best, mut is_shuffled) = (Vec::new(), false);
    for seen_as in [Marks::clone, without_comments] {
        let mut classes: FxHashMap<Marks, (Vec<usize>, Vec<usize>)> = FxHashMap::default();
        for (at, sink) in sinks.iter().enumerate() {
            classes.entry(seen_as(&sink.marks)).or_default().0.push(at);
        }
        for (at, marks) in places.iter().enumerate() {
            let Some((alike, found)) = classes.get_mut(&seen_as(marks)) else {
                continue;
            };
            is_shuffled |= alike.binary_search(&at).is_err();
            found.push(at);
        }
        let mut pairs = Vec::new();
        for (alike, found) in classes.into_values() {
            let of_class: Vec<_> = alike.iter().map(|&at| sinks[at]).collect();
            if alike.len() == found.len() || is_one_ref(&of_class) {
                pairs.extend(alike.into_iter().zip(found));
            }
        }
        let is_complete = pairs.len() == sinks.len().min(places.len());
        if sinks.len() == places.len() && is_shuffled && !is_complete {
            return None;
        }
        if is_complete {
            return Some(pairs);
        }
        if pairs.len() > best.len() {
            best = pairs;
        }
    }
    // The rest will be paired in order. That is a guess if a copy may have taken the place of one.
    let before: FxHashSet<_> = sinks.iter().map(|sink| &sink.marks.content).collect();
    let now: FxHashSet<_> = places.iter().map(|marks| &marks.content).collect();
    (sinks.len() != places.len() || now.len() >= before.len()).then_some(best)
}

/// Those of `sinks` that a copy with this audience and these marks can have been made from.
pub(super) fn most_like<'r>(
    sinks: &[&'r SinkRecord],
    audience: Option<&str>,
    marks: &Marks,
) -> Vec<&'r SinkRecord> {
    let mut sinks = sinks.to_vec();
    let mut narrow = |is_like: &dyn Fn(&SinkRecord) -> bool| {
        if sinks.iter().any(|sink| is_like(sink)) {
            sinks.retain(|sink| is_like(sink));
        }
    };
    narrow(&|sink| audience.is_some() && sink.audience.as_deref() == audience);
    if marks.content.is_some() {
        narrow(&|sink| sink.marks.content == marks.content);
        narrow(&|sink| sink.marks == *marks);
    }
    sinks
}
