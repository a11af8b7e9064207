//! The edges that are listed as routes.

use rustc_hash::FxHashSet;

use super::derivation;
use super::route::Derivation;
use crate::check::Needs;
use crate::graph::{Edge, Graph, NodeId};
use crate::object::SecretCopies;
use crate::path::FieldPath;
use crate::rewrite::Tokens;

/// The Destinations that have an error.
pub(crate) type Faulty = FxHashSet<(NodeId, FieldPath)>;

/// A graph, with what its run has found out about it.
pub(crate) struct Wired<'a> {
    pub(crate) graph: Graph<'a>,
    pub(crate) faulty: Faulty,
    /// The place in the report of each pass's unit.
    pub(crate) unit_of: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct Listed<'w, 'a> {
    /// Its place among the graph's edges.
    pub(crate) number: usize,
    pub(crate) edge: &'w Edge<'a>,
    /// Those of a Destination that has no error.
    tokens: Option<&'a Tokens>,
}

impl<'a> Wired<'a> {
    pub(crate) fn links(&self) -> Vec<Listed<'_, 'a>> {
        let (mut links, mut end) = (Vec::with_capacity(self.graph.edges.len()), 0);
        for edges in self.graph.edges.chunk_by(|a, b| a.holder == b.holder) {
            let (holder, first) = (edges[0].holder, end);
            end += edges.len();
            let context = self.graph.context(holder);
            if !context.meets(Needs::Mapping) {
                continue;
            }
            let mut tokens = context.edits[holder.object]
                .iter()
                .flat_map(|it| &it.tokens);
            for (number, edge) in (first..).zip(edges).filter(|(_, it)| it.is_link()) {
                let has_error =
                    !self.faulty.is_empty() && self.faulty.contains(&(holder, edge.path().clone()));
                let tokens = edge
                    .link()
                    .and_then(|_| tokens.next())
                    .filter(|_| !has_error);
                links.push(Listed {
                    number,
                    edge,
                    tokens,
                });
            }
        }
        links
    }

    /// For each pass, what must not be shown.
    pub(crate) fn secrets(&self) -> Vec<SecretCopies<'a>> {
        let packages = self.graph.passes.iter().map(|it| it.context.package);
        packages.map(SecretCopies::in_package).collect()
    }
}

impl Listed<'_, '_> {
    /// Its URL after a render, and for a Destination how that came about.
    pub(crate) fn url(&self, graph: &Graph<'_>) -> (Option<String>, Option<Derivation>) {
        let Some(link) = self.edge.link() else {
            return (self.edge.written_url(), None);
        };
        let (derivation, uri) = derivation::of(graph.context(self.edge.holder), link, self.tokens);
        (uri, Some(derivation))
    }
}
