//! Finds the Destinations of an object.

use rustc_hash::FxHashSet;

use super::claim::{Candidate, claim};
use super::destination::Destination;
use crate::diagnostic::Diagnostics;
use crate::knative::positions;
use crate::mapping::Mapping;
use crate::object::Object;
use crate::path::{FieldPath, Query};
use crate::record::SinkRecord;
use crate::yaml::Node;

pub(super) fn destinations<'a>(
    object: &Object<'a>,
    mapping: &Mapping<'_>,
    recorded: &[SinkRecord],
    diagnostics: &mut Diagnostics,
) -> Vec<Destination<'a>> {
    let positions = positions::of(object.kind);
    let looks_like_one = |node: Node<'_>| node.get("ref").is_some() || node.get("uri").is_some();
    let mut declared: Vec<_> = positions
        .queries
        .iter()
        .flat_map(|query| object.node.matches(query))
        .collect();
    if positions.is_guess {
        declared.retain(|(_, node)| looks_like_one(*node));
    }
    declared.extend(
        mapping
            .destinations(object.kind)
            .flat_map(|query| object.node.matches(query)),
    );
    with_records(object, declared, recorded, diagnostics)
}

/// Only those that the record knows of. This needs no mapping.
pub(crate) fn recorded_destinations<'a>(
    object: &Object<'a>,
    recorded: &[SinkRecord],
    diagnostics: &mut Diagnostics,
) -> Vec<Destination<'a>> {
    with_records(object, Vec::new(), recorded, diagnostics)
}

fn with_records<'a>(
    object: &Object<'a>,
    declared: Vec<(FieldPath, Node<'a>)>,
    recorded: &[SinkRecord],
    diagnostics: &mut Diagnostics,
) -> Vec<Destination<'a>> {
    let candidate = |(path, node), is_declared| Candidate {
        path,
        node,
        is_declared,
    };
    let mut candidates: Vec<_> = declared
        .into_iter()
        .map(|place| candidate(place, true))
        .collect();
    // A recorded place counts even if the mapping no longer declares it.
    let mut patterns: Vec<Query> = recorded
        .iter()
        .map(|sink| Query::any_index(&sink.path))
        .collect();
    patterns.dedup();
    for pattern in &patterns {
        candidates.extend(
            object
                .node
                .matches(pattern)
                .into_iter()
                .map(|place| candidate(place, false)),
        );
    }
    let mut seen = FxHashSet::default();
    candidates
        .retain(|candidate| !is_absent(object, candidate) && seen.insert(candidate.path.clone()));

    let claims = claim(&candidates, recorded);
    let mut destinations = Vec::new();
    for (candidate, sink) in candidates.into_iter().zip(claims) {
        if candidate.is_declared || sink.is_some() {
            destinations.extend(diagnostics.ok(Destination::read(
                object,
                candidate.path,
                candidate.node,
                sink,
            )));
        }
    }
    destinations.sort_by_key(|destination| destination.node.id());
    destinations
}

fn is_absent(object: &Object<'_>, Candidate { path, node, .. }: &Candidate<'_>) -> bool {
    node.is_null()
        || (*path == FieldPath::of(&["spec", "reply"])
            && node.is_map()
            && node.entries().is_empty()
            && positions::of(object.kind).traits.empty_reply_is_absent)
}
