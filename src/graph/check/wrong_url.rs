//! What the checks on a URL that its author wrote out have in common.

use crate::diagnostic::{Anchor, Code, Diagnostic, Safety, Step};
use crate::graph::cluster_url::ClusterUrl;
use crate::graph::{Asker, Edge, NodeId};
use crate::wording::clip;

/// The URL of an edge, whose host may be that of a Service.
pub(super) struct Suspect<'s, 'a> {
    pub(super) asker: &'s Asker<'s, 'a>,
    pub(super) edge: &'s Edge<'a>,
    pub(super) url: ClusterUrl<'a>,
}

impl<'s, 'a> Suspect<'s, 'a> {
    pub(super) fn of(asker: &'s Asker<'s, 'a>, edge: &'s Edge<'a>) -> Option<Self> {
        let url = ClusterUrl::read(edge.url.as_ref()?.written, asker.context)?;
        Some(Self { asker, edge, url })
    }

    /// Says that the URL was meant for `meant`, whose address is `right`.
    /// With no `safety`, that is too much of a guess for a fix.
    pub(super) fn report(
        &self,
        why: &str,
        meant: NodeId,
        right: &str,
        safety: Option<Safety>,
    ) -> Diagnostic {
        let help = format!(
            "write `{}`, or let `fields` in the mapping keep such a URL current",
            clip(right)
        );
        let warning = Diagnostic::new(Code::WrongAddress, format!("`{}` {why}", self.url), help);
        let step = safety.and_then(|_| writing(self.edge, right));
        let warning = warning.fixed_by(safety.unwrap_or(Safety::Unsafe), step);
        warning.also_at(self.asker.graph.name_anchor(meant))
    }
}

/// The step that puts `right` in the place of the edge's URL. Its user and its query stay.
pub(super) fn writing(edge: &Edge<'_>, right: &str) -> Option<(Anchor, Step)> {
    Some((edge.anchor(), Step::substitute(&edge.written_url()?, right)))
}
