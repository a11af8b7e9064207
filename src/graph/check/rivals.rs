//! Where two names are as near to a wrong one, a fix would be a toss of a coin.

use crate::graph::{Graph, NodeId};
use crate::object::Key;
use crate::wording::{distance, is_typo};

/// True if no other object is as near to `wanted` as `meant` is.
pub(super) fn is_nearest(graph: &Graph<'_>, asker: NodeId, wanted: Key<'_>, meant: NodeId) -> bool {
    let meant = graph.key(meant);
    let gap = |key: Key<'_>| {
        let namespaces = key.namespace.zip(wanted.namespace);
        distance(key.name, wanted.name) + namespaces.map_or(0, |(a, b)| distance(a, b))
    };
    let own = graph.context(asker).index.alike(wanted).into_iter();
    let others = own.map(|id| asker.beside(id));
    let mut others = others.chain(graph.all_misspelt(asker, wanted));
    !others.any(|node| {
        let other = graph.key(node);
        let is_near = other.name == wanted.name || is_typo(wanted.name, other.name);
        // A name of the right kind comes before one of a kind that is only alike.
        let is_as_right = other.kind == wanted.kind || meant.kind != wanted.kind;
        node != asker && other != meant && is_near && is_as_right && gap(other) <= gap(meant)
    })
}
