//! Matches the entries of a record to the Destinations that an object has now.

use crate::path::{FieldPath, Query};
use crate::record::SinkRecord;
use crate::yaml::Node;

/// A place that may hold a Destination.
pub(super) struct Candidate<'a> {
    pub(super) path: FieldPath,
    pub(super) node: Node<'a>,
    /// Knative or the mapping says that it does. Otherwise only the record points here.
    pub(super) is_declared: bool,
}

type Fits = fn(&SinkRecord, &Candidate<'_>) -> bool;

/// From the surest match to the least sure.
const ROUNDS: [Fits; 5] = [
    |sink, place| is_at(sink, place) && has_all_we_wrote(sink, place),
    |sink, place| has_all_we_wrote(sink, place) && is_in_same_list(sink, place),
    |sink, place| is_at(sink, place) && has_our_uri(sink, place),
    |sink, place| has_our_uri(sink, place) && is_in_same_list(sink, place),
    is_at,
];

/// The record of each candidate. One whose `uri` is now at another index of its list follows it.
pub(super) fn claim<'r>(
    candidates: &[Candidate<'_>],
    recorded: &'r [SinkRecord],
) -> Vec<Option<&'r SinkRecord>> {
    let mut claims = vec![None; candidates.len()];
    let mut open: Vec<&SinkRecord> = recorded.iter().collect();
    for fits in ROUNDS {
        for (candidate, claim) in candidates.iter().zip(&mut claims) {
            if claim.is_none()
                && let Some(at) = open.iter().position(|sink| fits(sink, candidate))
            {
                *claim = Some(open.remove(at));
            }
        }
    }
    claims
}

fn is_at(sink: &SinkRecord, place: &Candidate<'_>) -> bool {
    sink.path == place.path
}

fn is_in_same_list(sink: &SinkRecord, place: &Candidate<'_>) -> bool {
    Query::any_index(&sink.path) == Query::any_index(&place.path)
}

fn has_our_uri(sink: &SinkRecord, place: &Candidate<'_>) -> bool {
    place.node.get_str("uri") == Some(&sink.uri)
}

/// Steps behind one gateway have one `uri`, and differ only in their audience.
fn has_all_we_wrote(sink: &SinkRecord, place: &Candidate<'_>) -> bool {
    has_our_uri(sink, place)
        && sink
            .audience
            .as_deref()
            .is_none_or(|ours| place.node.get_str("audience") == Some(ours))
}
