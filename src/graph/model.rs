//! The graph itself.

use std::ops::Deref;
use std::sync::OnceLock;

use super::alternatives::Alternatives;
use super::edge::Edge;
use super::name_patterns::NamePatterns;
use super::nodes::{NodeId, Nodes};
use super::suppliers::Suppliers;
use crate::event::attributes::Event;
use crate::event::filters::{self, Filter};
use crate::event::sources;
use crate::knative::classes;
use crate::knative::kinds::BROKER;
use crate::knative::links::Role;
use crate::unit::coverage::Coverage;

pub(crate) struct Graph<'a> {
    pub(super) nodes: Nodes<'a>,
    /// In the order of their holders.
    pub(crate) edges: Vec<Edge<'a>>,
    /// What files and sources outside every unit may hold.
    pub(super) coverage: &'a Coverage,
    pub(super) alternatives: Alternatives,
    /// A run whose targets are all in their own units needs neither of these.
    pub(super) suppliers: OnceLock<Suppliers<'a>>,
    pub(super) patterns: OnceLock<NamePatterns<'a>>,
}

impl<'a> Deref for Graph<'a> {
    type Target = Nodes<'a>;

    fn deref(&self) -> &Nodes<'a> {
        &self.nodes
    }
}

impl<'a> Graph<'a> {
    pub(crate) fn edges_of(&self, holder: NodeId) -> &[Edge<'a>] {
        let rest = &self.edges[self.edges.partition_point(|it| it.holder < holder)..];
        &rest[..rest.partition_point(|it| it.holder == holder)]
    }

    /// The link to the Broker or the channel from which a node takes its events.
    pub(crate) fn feed_of(&self, holder: NodeId) -> Option<&Edge<'a>> {
        self.edges_of(holder).iter().find(|it| it.feeds_holder())
    }

    /// The nodes that an edge names. Of several objects with one identity in a pass, only one is
    /// applied, and we cannot tell which.
    pub(crate) fn targets(&self, edge: &Edge<'_>) -> Vec<NodeId> {
        let nodes = edge.presence.nodes();
        let is_alone = |node: &&NodeId| nodes.iter().filter(|it| it.pass == node.pass).count() == 1;
        let mut ends: Vec<NodeId> = nodes.iter().filter(is_alone).copied().collect();
        if let [own] = ends[..]
            && own.pass == edge.holder.pass
        {
            ends.extend(self.asker(edge.holder).twins(own));
        }
        ends
    }

    /// What an event must meet to reach an edge's holder, as the class of its Broker reads it.
    pub(crate) fn filter_of<'e>(&self, edge: &Edge<'e>) -> Option<Filter<'e>> {
        self.filter_on(edge.presence.nodes().first().copied(), edge)
    }

    /// Sets the attributes that every event of the sender has.
    pub(crate) fn fill_in(&self, event: &mut Event, sender: NodeId) {
        let namespace = self.pass(sender).settled(self.key(sender)).namespace;
        sources::fill_in(event, self.object(sender), namespace);
    }

    /// As that, on one of the Brokers that the edge may name.
    pub(super) fn filter_on<'e>(
        &self,
        broker: Option<NodeId>,
        edge: &Edge<'e>,
    ) -> Option<Filter<'e>> {
        let pointer = edge.pointer()?;
        match pointer.site.field.role {
            Role::Broker => {
                let class = broker.and_then(|it| self.class(it));
                filters::as_read(pointer.holder, classes::reading(class))
            }
            Role::Source if pointer.site.kind() == Some(BROKER) => {
                filters::of_program(pointer.holder, &pointer.site.entry())
            }
            _ => None,
        }
    }
}
