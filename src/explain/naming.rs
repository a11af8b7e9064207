//! Names the objects at the ends of a link.

use std::sync::Arc;

use rustc_hash::FxHashMap;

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

/// Makes each name once, since an object is at the ends of several routes and hops.
pub(super) struct Names<'g, 'a> {
    graph: &'g Graph<'a>,
    made: FxHashMap<(Key<'a>, Option<&'a str>), Arc<ObjectRef>>,
}

impl<'g, 'a> Names<'g, 'a> {
    pub(super) fn new(graph: &'g Graph<'a>) -> Self {
        let mut made = FxHashMap::default();
        made.reserve(graph.edges.len());
        Self { graph, made }
    }

    pub(super) fn of_key(&mut self, key: Key<'a>, api_version: Option<&'a str>) -> Arc<ObjectRef> {
        let made = self.made.entry((key, api_version));
        Arc::clone(made.or_insert_with(|| Arc::new(name(key, api_version))))
    }

    pub(super) fn of_node(&mut self, node: NodeId) -> Arc<ObjectRef> {
        let api_version = self.graph.object(node).api_version;
        self.of_key(self.graph.key(node), Some(api_version))
    }

    /// The object's own `apiVersion` comes first, since a ref may name another, or none.
    pub(super) fn of_target(&mut self, edge: &Edge<'a>) -> Option<Arc<ObjectRef>> {
        let own = edge.presence.nodes().first();
        let own = own.map(|&it| self.graph.object(it).api_version);
        let target = match edge.via {
            Via::Destination(link) => link.target.as_ref(),
            Via::Pointer(pointer) => pointer.target.as_ref(),
            Via::Text(_) => None,
        };
        let written = target.and_then(|it| it.reference.api_version);
        Some(self.of_key(edge.target?, own.or(written)))
    }
}
