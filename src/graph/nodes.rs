//! The objects of all the units.

use crate::check::Context;
use crate::diagnostic::{Anchor, Mark};
use crate::knative::classes;
use crate::knative::kinds::BROKER;
use crate::object::{Key, Object, ObjectId};
use crate::path::FieldPath;
use crate::unit::Pass;

/// An object, in the pass that answers for it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct NodeId {
    pub(crate) pass: usize,
    pub(crate) object: ObjectId,
}

impl NodeId {
    /// Another object of the same pass.
    pub(crate) fn beside(self, object: ObjectId) -> Self {
        Self { object, ..self }
    }
}

pub(crate) struct Nodes<'a> {
    pub(crate) passes: Vec<Pass<'a>>,
}

impl<'a> Nodes<'a> {
    pub(crate) fn all(&self) -> impl Iterator<Item = NodeId> {
        (0..self.passes.len()).flat_map(|pass| self.of_pass(pass))
    }

    pub(crate) fn of_pass(&self, pass: usize) -> impl Iterator<Item = NodeId> {
        let objects = self.passes[pass].nodes();
        objects.map(move |it| NodeId {
            pass,
            object: it.id,
        })
    }

    pub(crate) fn pass(&self, node: NodeId) -> &Pass<'a> {
        &self.passes[node.pass]
    }

    pub(crate) fn context(&self, node: NodeId) -> &Context<'a> {
        &self.pass(node).context
    }

    pub(crate) fn object(&self, node: NodeId) -> &'a Object<'a> {
        self.context(node).index.object(node.object)
    }

    pub(crate) fn key(&self, node: NodeId) -> Key<'a> {
        self.context(node).index.key(node.object)
    }

    /// The class of a Broker, if it is known.
    pub(crate) fn class(&self, node: NodeId) -> Option<&'a str> {
        let key = Some(self.key(node)).filter(|it| it.kind == BROKER)?;
        classes::of(self.object(node), key.namespace, self.context(node).cluster)
    }

    /// Where to point at the object, in a finding of any pass.
    pub(crate) fn name_anchor(&self, node: NodeId) -> Anchor {
        let name = FieldPath::of(&["metadata", "name"]);
        self.object(node).located(&name, &Mark::Field)
    }
}
