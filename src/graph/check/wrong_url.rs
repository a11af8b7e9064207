//! What the checks on a URL that its author wrote out have in common.

use crate::diagnostic::{Anchor, Code, Diagnostic, Safety, Step};
use crate::graph::cluster_url::ClusterUrl;
use crate::graph::{Edge, Graph, NodeId};
use crate::wording::clip;

pub(super) fn of<'a>(graph: &Graph<'_>, edge: &Edge<'a>) -> Option<ClusterUrl<'a>> {
    ClusterUrl::read(edge.url.as_ref()?.written, graph.context(edge.holder))
}

/// Says that the URL was meant for `meant`, whose address is `right`.
/// With no `safety`, that is too much of a guess for a fix.
pub(super) fn report(
    graph: &Graph<'_>,
    edge: &Edge<'_>,
    why: &str,
    (meant, right): (NodeId, &str),
    safety: Option<Safety>,
) -> Option<Diagnostic> {
    let url = of(graph, edge)?;
    let help = format!(
        "write `{}`, or let `fields` in the mapping keep such a URL current",
        clip(right)
    );
    let warning = Diagnostic::new(Code::WrongAddress, format!("`{url}` {why}"), help);
    let step = safety.and_then(|_| writing(edge, right));
    let warning = warning.fixed_by(safety.unwrap_or(Safety::Unsafe), step);
    Some(warning.also_at(graph.name_anchor(meant)))
}

/// The step that puts `right` in the place of the edge's URL. Its user and its query stay.
pub(super) fn writing(edge: &Edge<'_>, right: &str) -> Option<(Anchor, Step)> {
    Some((edge.anchor(), Step::substitute(&edge.written_url()?, right)))
}
