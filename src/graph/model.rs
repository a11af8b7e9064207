//! The graph itself.

use std::ops::Deref;

use rustc_hash::FxHashSet;

use super::cluster_url::ClusterUrl;
use super::edge::{Edge, Via};
use super::edges;
use super::nodes::{NodeId, Nodes};
use super::presence::Objects;
use crate::check::selected_by_labels;
use crate::event::filters::{self, Filter};
use crate::knative::classes;
use crate::knative::kinds::BROKER;
use crate::knative::links::Role;
use crate::object::known::SERVICE;
use crate::object::{Following, Key};
use crate::parallel;
use crate::unit::Pass;
use crate::unit::coverage::Coverage;

pub(crate) struct Graph<'a> {
    objects: Objects<'a>,
    /// In the order of their holders.
    pub(crate) edges: Vec<Edge<'a>>,
}

impl<'a> Deref for Graph<'a> {
    type Target = Objects<'a>;

    fn deref(&self) -> &Objects<'a> {
        &self.objects
    }
}

impl<'a> Graph<'a> {
    /// `coverage` says what files and sources outside every unit may hold.
    pub(crate) fn new(passes: Vec<Pass<'a>>, coverage: &'a Coverage) -> Self {
        let objects = Objects::new(Nodes { passes }, coverage);
        let holders: Vec<NodeId> = objects.all().collect();
        let edges = parallel::map(&holders, |&holder| edges::of(&objects, holder));
        Self {
            edges: edges.into_iter().flatten().collect(),
            objects,
        }
    }

    pub(crate) fn edges_of(&self, holder: NodeId) -> &[Edge<'a>] {
        let rest = &self.edges[self.edges.partition_point(|it| it.holder < holder)..];
        &rest[..rest.partition_point(|it| it.holder == holder)]
    }

    /// The link to the Broker or the channel from which a node takes its events.
    pub(crate) fn feed_of(&self, holder: NodeId) -> Option<&Edge<'a>> {
        self.edges_of(holder).iter().find(|it| it.feeds_holder())
    }

    /// The nodes that events on an edge surely come from or go to.
    pub(crate) fn ends(&self, edge: &Edge<'_>) -> Vec<NodeId> {
        match edge.reaches_target {
            true => self.targets(edge),
            false => Vec::new(),
        }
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
            ends.extend(self.twins(edge.holder, own));
        }
        ends
    }

    /// The targets for which a unit that is not built yet could change a finding.
    pub(crate) fn missed(&self) -> FxHashSet<Key<'a>> {
        self.edges
            .iter()
            .filter_map(|it| self.missed_by(it))
            .collect()
    }

    fn missed_by(&self, edge: &Edge<'a>) -> Option<Key<'a>> {
        let (pass, context) = (self.pass(edge.holder), self.context(edge.holder));
        let wanted = match (edge.looked_up(), edge.target, &edge.url, edge.via) {
            // The link may mean what another unit has under the old identity.
            (Some(target), ..) if target.is_renamed() => {
                // A transformer may have left it in any namespace that the target has been in.
                let following = self.object(edge.holder).origin.renames.following;
                let is_transformed = matches!(following, Following::Until(_));
                let namespace = target.asked.namespace.filter(|_| !is_transformed);
                target.key.kind.named(namespace, target.asked.name)
            }
            (_, Some(target), ..) => edge.is_target_absent().then_some(target)?,
            (_, _, Some(url), _) => {
                let url = ClusterUrl::read(url.written, context)?;
                SERVICE.named(
                    url.namespace.or(self.key(edge.holder).namespace),
                    url.service,
                )
            }
            (.., Via::Pointer(pointer)) => {
                let subject = selected_by_labels(context, pointer)?;
                let wanted = subject.kind.named(subject.namespace, "");
                subject.objects.is_empty().then_some(wanted)?
            }
            _ => return None,
        };
        Some(pass.settled(wanted))
    }

    /// What an event must meet to reach an edge's holder, as the class of its Broker reads it.
    pub(crate) fn filter_of<'e>(&self, edge: &Edge<'e>) -> Option<Filter<'e>> {
        self.filter_on(edge.presence.nodes().first().copied(), edge)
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
