//! The checks whose answer may lie in another unit. Each is one file, with one line below.

mod broker_url;
mod class_filter;
mod event_loop;
mod lost_namespace;
mod near_miss;
mod never_matches;
mod no_namespace;
mod no_reply;
mod other_settings;
mod pending_hash;
mod ports;
mod rivals;
mod service_port;
mod service_url;
mod stale_name;
mod subject_labels;
mod target_missing;
mod unrendered;
mod unused_field;
mod wrong_url;

use super::edge::Edge;
use super::model::Graph;
use super::nodes::NodeId;
use super::presence::Asker;
use crate::check::Needs::{self, Both, Mapping};
use crate::diagnostic::Diagnostic;
use crate::limits::MAX_FINDINGS;
use crate::parallel;

/// What it reports points at the link, unless it says otherwise.
type OfEdge = for<'a> fn(&Asker<'_, 'a>, &Edge<'a>) -> Option<Diagnostic>;
type OfNode = fn(&Asker<'_, '_>) -> Vec<Diagnostic>;
/// Each diagnostic comes with the number of the pass that it is about.
type OfGraph = fn(&Graph<'_>) -> Vec<(usize, Diagnostic)>;

/// The first that finds a fault in a link has the word, so no mistake is reported twice.
const OF_EDGE: &[(Needs, OfEdge)] = &[
    (Both, unrendered::check),
    (Mapping, service_port::check),
    (Mapping, near_miss::check),
    (Both, near_miss::check_selector),
    (Both, subject_labels::check),
    (Both, pending_hash::check),
    (Both, broker_url::check),
    (Both, service_url::check),
    (Both, no_namespace::check),
    (Both, target_missing::check),
    (Both, target_missing::check_dropped),
    (Both, target_missing::check_selector),
];
const OF_NODE: &[OfNode] = &[lost_namespace::check, no_reply::check, class_filter::check];
const OF_GRAPH: &[OfGraph] = &[
    event_loop::check,
    never_matches::check,
    other_settings::check,
    unused_field::check,
];

/// How many nodes are checked before the findings are counted.
const BATCH: usize = 4096;

/// Which findings a run has a use for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    All,
    BrokenLinks,
}

pub(crate) fn run(graph: &Graph<'_>, wanted: Wanted) -> Vec<(usize, Diagnostic)> {
    let nodes: Vec<NodeId> = graph.all().collect();
    let mut found = Vec::new();
    for batch in nodes.chunks(BATCH) {
        // There are too many already, so the run will be refused.
        if found.len() <= MAX_FINDINGS {
            let of_nodes = parallel::map(batch, |&node| check_node(&graph.asker(node), wanted));
            for (node, diagnostics) in batch.iter().zip(of_nodes) {
                found.extend(diagnostics.into_iter().map(|it| (node.pass, it)));
            }
        }
    }
    if wanted == Wanted::All {
        found.extend(OF_GRAPH.iter().flat_map(|check| check(graph)));
    }
    found
}

fn check_node<'a>(asker: &Asker<'_, 'a>, wanted: Wanted) -> Vec<Diagnostic> {
    let context = asker.context;
    let of_edge = |edge: &Edge<'a>| {
        let mut checks = OF_EDGE.iter().filter(|(needs, _)| context.meets(*needs));
        let found = checks.find_map(|(_, check)| check(asker, edge))?;
        Some(found.or_anchored(|| edge.anchor()))
    };
    let of_edges = asker.graph.edges_of(asker.node).iter().filter_map(of_edge);
    let mut found: Vec<Diagnostic> = of_edges.take(MAX_FINDINGS + 1).collect();
    if context.meets(Both) {
        found.extend(stale_name::check(asker));
        if wanted == Wanted::All {
            found.extend(OF_NODE.iter().flat_map(|check| check(asker)));
        }
    }
    found
}
