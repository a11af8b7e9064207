//! Turns each holder's edges into hops.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::hop::{Hop, HopKind, Stop, StopId};
use super::model::{Flow, Scope, ends_in, nodes_at};
use crate::graph::cluster_url::ClusterUrl;
use crate::graph::edge::{Edge, Via};
use crate::graph::edges::addressee;
use crate::graph::model::Graph;
use crate::graph::nodes::NodeId;
use crate::graph::presence::Asker;
use crate::knative::classes::{self, Sink};
use crate::knative::kinds::{BROKER, PING_SOURCE, TRIGGER};
use crate::knative::links::Role;
use crate::knative::replies::{forwards, never_replies, takers};
use crate::object::{GroupKind, Object};
use crate::path::{FieldPath, Segment};
use crate::resolve::Pointer;

/// A stop at the far end of an edge, and whether only a rule's URL leads there.
type End = (StopId, bool);

impl<'g, 'a> Flow<'g, 'a> {
    pub(crate) fn of(graph: &'g Graph<'a>) -> Self {
        Self::with(graph, |_| true)
    }

    /// Only the hops of objects that pass events on. No other is sure to be part of a loop.
    pub(crate) fn of_forwarders(graph: &'g Graph<'a>) -> Self {
        Self::with(graph, forwards)
    }

    fn with(graph: &'g Graph<'a>, is_wanted: fn(GroupKind<'_>) -> bool) -> Self {
        let mut flow = Self {
            graph,
            stops: IndexSet::default(),
            hops: Vec::new(),
            leaving: Vec::new(),
            replies: FxHashMap::default(),
            dead_letters: FxHashMap::default(),
        };
        let mut first = 0;
        for edges in graph.edges.chunk_by(|a, b| a.holder == b.holder) {
            if is_wanted(graph.object(edges[0].holder).kind) {
                flow.add_holder(first, edges);
            }
            first += edges.len();
        }
        for broker in graph.all().filter(|&it| graph.object(it).kind == BROKER) {
            flow.add_default_dead_letters(broker);
        }
        flow
    }

    /// The number of a stop, which is added if no hop joins it.
    pub(crate) fn stop(&mut self, stop: Stop<'a>) -> StopId {
        let (number, is_new) = self.stops.insert_full(stop);
        if is_new {
            self.leaving.push(Vec::new());
        }
        number
    }

    /// `first` is the number of the first of the holder's `edges`.
    fn add_holder(&mut self, first: usize, edges: &'g [Edge<'a>]) {
        let asker = self.graph.asker(edges[0].holder);
        let kinds: Vec<_> = edges.iter().map(|it| kind_of(asker.holder, it)).collect();
        if kinds.iter().all(Option::is_none) {
            return;
        }
        let own = [(self.stop(Stop::Node(asker.node)), false)];
        let ends_of = |(number, kind): (usize, &Option<HopKind>)| match kind {
            Some(_) => self.ends(&asker, number),
            None => Vec::new(),
        };
        let ends: Vec<Vec<End>> = (first..).zip(&kinds).map(ends_of).collect();
        let givers = givers(asker.holder, edges);
        let feed = kinds.iter().position(|it| *it == Some(HopKind::Feed));
        let hop = |kind, at: usize, after: Option<usize>| Hop {
            edge: Some(first + at),
            after: after.map(|it| first + it),
            ..declared(kind, asker.node)
        };
        for (at, (kind, far)) in kinds.iter().zip(&ends).enumerate() {
            let Some(kind) = *kind else { continue };
            match (kind, givers.get(&at)) {
                (HopKind::Feed | HopKind::Binding, _) => self.join(far, &own, hop(kind, at, None)),
                (_, None) => self.join(&own, far, hop(kind, at, None)),
                (_, Some(givers)) => {
                    for &giver in givers {
                        self.join(&ends[giver], far, hop(HopKind::Reply, at, Some(giver)));
                    }
                }
            }
            if let Some(feed) = feed.filter(|_| asker.key.kind == TRIGGER && kind == HopKind::Send)
            {
                let mut repliers = far.clone();
                repliers.retain(|&(it, _)| !self.key(it).is_some_and(|it| never_replies(it.kind)));
                self.join(&repliers, &ends[feed], hop(HopKind::Return, feed, Some(at)));
            }
        }
    }

    /// Adds a hop like `hop` for each pair of ends.
    fn join(&mut self, starts: &[End], ends: &[End], hop: Hop) {
        for &(from, is_from_rule) in starts {
            for &(to, is_to_rule) in ends {
                let number = self.hops.len();
                let is_by_rule = is_from_rule || is_to_rule;
                self.hops.push(Hop {
                    from,
                    to,
                    is_by_rule,
                    ..hop
                });
                match hop.after {
                    Some(after) => self.replies.entry(after).or_default().push(number),
                    None => self.leaving[from].push(number),
                }
                if hop.kind == HopKind::DeadLetter {
                    let scope = self
                        .edge(&hop)
                        .map_or(Scope::Object, |it| Scope::of(it.path()));
                    self.dead_letters
                        .entry((hop.holder, scope))
                        .or_default()
                        .push(number);
                }
            }
        }
    }

    fn ends(&mut self, asker: &Asker<'_, 'a>, number: usize) -> Vec<End> {
        let graph = self.graph;
        let edge = &graph.edges[number];
        let mut stops: Vec<Stop<'a>> = nodes_at(graph, edge).into_iter().map(Stop::Node).collect();
        let is_selector = |it: &Pointer<'_>| it.site.selector().and(it.site.kind()).is_some();
        if stops.is_empty() {
            stops.extend(match edge.target {
                Some(key) => Some(Stop::Named(key)),
                None if edge.pointer().is_some_and(is_selector) => None,
                None => Some(edge.deployed_url().map_or(Stop::Unknown(number), Stop::Url)),
            });
        }
        let mut ends: Vec<End> = stops.into_iter().map(|it| (self.stop(it), false)).collect();
        for node in at_rules_url(asker, edge).unwrap_or_default() {
            let stop = self.stop(Stop::Node(node));
            if !ends.contains(&(stop, false)) {
                ends.push((stop, true));
            }
        }
        ends
    }

    /// A Broker with no `delivery` at all has that of `config-br-defaults`.
    fn add_default_dead_letters(&mut self, broker: NodeId) {
        let asker = self.graph.asker(broker);
        if asker.holder.node.get_in(&["spec", "delivery"]).is_some() {
            return;
        }
        let (namespace, cluster) = (asker.key.namespace, asker.context.cluster);
        let class = self.graph.class(broker).unwrap_or_default();
        let stops = match classes::default_dead_letters(class, namespace, cluster) {
            None => return,
            Some(Sink::Url(url)) => vec![Stop::Url(url.to_owned())],
            Some(Sink::Object(key)) => match asker.presence(key).nodes() {
                [] => vec![Stop::Named(key)],
                nodes => nodes.iter().copied().map(Stop::Node).collect(),
            },
        };
        let ends: Vec<End> = stops.into_iter().map(|it| (self.stop(it), false)).collect();
        let own = [(self.stop(Stop::Node(broker)), false)];
        self.join(&own, &ends, declared(HopKind::DeadLetter, broker));
    }
}

/// A hop that has yet to be joined to its stops.
fn declared(kind: HopKind, holder: NodeId) -> Hop {
    Hop {
        from: 0,
        to: 0,
        kind,
        holder,
        edge: None,
        after: None,
        is_by_rule: false,
    }
}

/// There is none if no event travels on the edge. A reply counts as sent here.
fn kind_of(holder: &Object<'_>, edge: &Edge<'_>) -> Option<HopKind> {
    let is_error_handler = || edge.path().0.get(1) == Some(&Segment::key("errorHandler"));
    Some(match edge.via {
        Via::Text(_) => {
            // What Knative runs itself posts nothing, whatever its fields hold.
            let is_program = !forwards(holder.kind) && holder.kind != PING_SOURCE;
            (is_program && edge.is_link()).then_some(HopKind::Post)?
        }
        _ if edge.feeds_holder() => HopKind::Feed,
        _ if edge.role() == Some(Role::Subject) => HopKind::Binding,
        _ if !edge.sends() => return None,
        _ if ends_in(edge.path(), "deadLetterSink") || is_error_handler() => HopKind::DeadLetter,
        _ => HopKind::Send,
    })
}

/// For each of a holder's edges that takes replies, those whose replies they are, by their places.
pub(crate) fn givers(holder: &Object<'_>, edges: &[Edge<'_>]) -> BTreeMap<usize, Vec<usize>> {
    let mut givers: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    if holder.kind == TRIGGER || !forwards(holder.kind) {
        return givers;
    }
    let links = edges.iter().zip(0..).filter(|(it, _)| it.link().is_some());
    let links = links.map(|(it, at)| (it.path(), at));
    let places: FxHashMap<&FieldPath, usize> = links.clone().collect();
    for (path, at) in links {
        let takers = takers(holder.kind, path);
        if let Some(&taker) = takers.iter().find_map(|it| places.get(it)) {
            givers.entry(taker).or_default().push(at);
        }
        // A `reply` that every branch overrides gets nothing.
        if ends_in(path, "reply") {
            givers.entry(at).or_default();
        }
    }
    givers
}

/// The nodes whose address is the URL that a rule gives in the place of the target's own.
fn at_rules_url(asker: &Asker<'_, '_>, edge: &Edge<'_>) -> Option<Vec<NodeId>> {
    let is_replaced = edge.target.is_some() && !edge.reaches_target;
    let url = is_replaced.then(|| edge.deployed_url())??;
    let (_, presence) = addressee(asker, &ClusterUrl::first_in(&url, asker.context)?)?;
    Some(presence.nodes().to_vec())
}
