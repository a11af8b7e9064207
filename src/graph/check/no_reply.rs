//! A step or a `reply` waits for the reply of something that never gives one.

use crate::diagnostic::{Code, Diagnostic};
use crate::graph::{Asker, Edge, flow};
use crate::knative::replies::never_replies;

pub(super) fn check(asker: &Asker<'_, '_>) -> Vec<Diagnostic> {
    let (holder, edges) = (asker.holder, asker.graph.edges_of(asker.node));
    let mute = |edge: &Edge<'_>| {
        edge.reaches_target && edge.target.is_some_and(|it| never_replies(it.kind))
    };
    if holder.is_local_config() || !edges.iter().any(mute) {
        return Vec::new();
    }
    let report = |(taker, givers): (usize, Vec<usize>)| {
        let giver = &edges[*givers.first()?];
        if !givers.iter().all(|&it| mute(&edges[it])) {
            return None;
        }
        let message = format!(
            "no event gets here, as it takes the replies of `{}`, and {} never replies",
            giver.path().dotted(),
            giver.target?
        );
        let help = "remove this, or have that object pass its events on: by its own `reply`, a Trigger or a Subscription";
        let warning = Diagnostic::new(Code::NoReply, message, help);
        Some(
            holder
                .flag(edges[taker].path(), warning)
                .also_at(giver.anchor()),
        )
    };
    flow::givers(holder, edges)
        .into_iter()
        .filter_map(report)
        .collect()
}
