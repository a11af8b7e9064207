//! What the checks on a URL that its author wrote out have in common.

use crate::diagnostic::{Code, Diagnostic};
use crate::graph::cluster_url::ClusterUrl;
use crate::graph::{Edge, Graph, NodeId};
use crate::wording::clip;

pub(super) fn of<'a>(graph: &Graph<'_>, edge: &Edge<'a>) -> Option<ClusterUrl<'a>> {
    ClusterUrl::read(edge.url.as_ref()?.written, graph.context(edge.holder))
}

/// Says that the URL was meant for `meant`, whose address is `right`.
pub(super) fn report(
    graph: &Graph<'_>,
    url: &ClusterUrl<'_>,
    why: &str,
    (meant, right): (NodeId, &str),
) -> Diagnostic {
    let help = format!(
        "write `{}`, or let `fields` in the mapping keep such a URL current",
        clip(right)
    );
    Diagnostic::new(Code::WrongAddress, format!("`{url}` {why}"), help)
        .also_at(graph.name_anchor(meant))
}
