//! Names the objects at the ends of a link.

use crate::diagnostic::ObjectRef;
use crate::graph::{Edge, Graph, NodeId, Via};
use crate::object::Key;

pub(crate) fn name(key: Key<'_>, api_version: Option<&str>) -> ObjectRef {
    let guess = || {
        format!("{}/v1", key.kind.group)
            .trim_start_matches('/')
            .to_owned()
    };
    ObjectRef {
        api_version: api_version.map_or_else(guess, str::to_owned),
        kind: key.kind.kind.to_owned(),
        namespace: key.namespace.map(str::to_owned),
        name: key.name.to_owned(),
    }
}

pub(crate) fn of_node(graph: &Graph<'_>, node: NodeId) -> ObjectRef {
    name(graph.key(node), Some(graph.object(node).api_version))
}

/// The object's own `apiVersion` comes first, since a ref may name another, or none.
pub(crate) fn of_target(graph: &Graph<'_>, edge: &Edge<'_>) -> Option<ObjectRef> {
    let own = edge
        .presence
        .nodes()
        .first()
        .map(|&it| graph.object(it).api_version);
    let target = match edge.via {
        Via::Destination(link) => link.target.as_ref(),
        Via::Pointer(pointer) => pointer.target.as_ref(),
        Via::Text(_) => None,
    };
    Some(name(
        edge.target?,
        own.or(target.and_then(|it| it.reference.api_version)),
    ))
}
