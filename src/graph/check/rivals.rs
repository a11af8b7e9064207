//! Where two names are as near to a wrong one, a fix would be a toss of a coin.

use crate::graph::{Asker, NodeId};
use crate::object::Key;
use crate::wording::{distance, is_typo};

/// True if no other object is as near to `wanted` as `meant` is.
pub(super) fn is_nearest(asker: &Asker<'_, '_>, wanted: Key<'_>, meant: NodeId) -> bool {
    let meant = asker.graph.key(meant);
    let gap = |key: Key<'_>| {
        let namespaces = key.namespace.zip(wanted.namespace);
        distance(key.name, wanted.name) + namespaces.map_or(0, |(a, b)| distance(a, b))
    };
    let own = asker.index.alike(wanted).into_iter();
    let mut others = own
        .map(|id| asker.node.beside(id))
        .chain(asker.all_misspelt(wanted));
    !others.any(|node| {
        let other = asker.graph.key(node);
        let is_near = other.name == wanted.name || is_typo(wanted.name, other.name);
        // A name of the right kind comes before one of a kind that is only alike.
        let is_as_right = other.kind == wanted.kind || meant.kind != wanted.kind;
        node != asker.node && other != meant && is_near && is_as_right && gap(other) <= gap(meant)
    })
}
