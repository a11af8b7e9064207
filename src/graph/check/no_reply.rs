//! A step or a `reply` waits for the reply of something that never gives one.

use std::collections::{BTreeMap, BTreeSet};

use crate::diagnostic::{Code, Diagnostic};
use crate::graph::{Edge, Graph, NodeId};
use crate::knative::replies::{never_replies, takers};
use crate::path::FieldPath;

pub(super) fn check(graph: &Graph<'_>, node: NodeId) -> Vec<Diagnostic> {
    let holder = graph.object(node);
    let edges = graph.edges_of(node).iter().filter(|it| it.link().is_some());
    let mute = |edge: &Edge<'_>| {
        edge.reaches_target && edge.target.is_some_and(|it| never_replies(it.kind))
    };
    if holder.is_local_config() || !edges.clone().any(mute) {
        return Vec::new();
    }
    // Each Destination that takes replies, with the links that they would come from.
    let mut givers: BTreeMap<FieldPath, Vec<&Edge<'_>>> = BTreeMap::new();
    let paths: BTreeSet<&FieldPath> = edges.clone().map(Edge::path).collect();
    for edge in edges {
        if let Some(taker) = takers(holder.kind, edge.path())
            .into_iter()
            .find(|it| paths.contains(it))
        {
            givers.entry(taker).or_default().push(edge);
        }
    }
    let report = |(taker, givers): (FieldPath, Vec<&Edge<'_>>)| {
        let giver = givers
            .first()
            .filter(|_| givers.iter().all(|it| mute(it)))?;
        let message = format!(
            "no event gets here, as it takes the replies of `{}`, and {} never replies",
            giver.path().dotted(),
            giver.target?
        );
        let help = "remove this, or have that object pass its events on: by its own `reply`, a Trigger or a Subscription";
        let warning = Diagnostic::new(Code::NoReply, message, help);
        Some(holder.flag(&taker, warning).also_at(giver.anchor()))
    };
    givers.into_iter().filter_map(report).collect()
}
