//! Turns each holder's edges into hops.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::hop::{Hop, HopKind, Stop, StopId};
use super::model::{Flow, Scope, ends_in, nodes_at};
use crate::graph::edge::{Edge, Via};
use crate::graph::edges::addressee;
use crate::graph::model::Graph;
use crate::graph::nodes::NodeId;
use crate::knative::classes::{self, Sink};
use crate::knative::kinds::{BROKER, PING_SOURCE, TRIGGER};
use crate::knative::links::Role;
use crate::knative::replies::{forwards, never_replies, takers};
use crate::path::{FieldPath, Segment};
use crate::url::urls_in;

/// A stop at the far end of an edge, and whether only a rule's URL leads there.
type End = (StopId, bool);

impl<'g, 'a> Flow<'g, 'a> {
    pub(crate) fn of(graph: &'g Graph<'a>) -> Self {
        Self::with(graph, |_| true)
    }

    /// No loop passes through a binding, and each may have a hop for every workload.
    pub(crate) fn without_bindings(graph: &'g Graph<'a>) -> Self {
        Self::with(graph, |kind| kind != HopKind::Binding)
    }

    fn with(graph: &'g Graph<'a>, is_wanted: fn(HopKind) -> bool) -> Self {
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
            flow.add_holder(first, edges, is_wanted);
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
    fn add_holder(&mut self, first: usize, edges: &'g [Edge<'a>], is_wanted: fn(HopKind) -> bool) {
        let holder = edges[0].holder;
        let holder_kind = self.graph.object(holder).kind;
        let numbered = (first..).zip(edges);
        let kinds =
            numbered.filter_map(|(number, edge)| Some((number, kind_of(self.graph, edge)?)));
        let kinds: Vec<(usize, HopKind)> = kinds.filter(|it| is_wanted(it.1)).collect();
        if kinds.is_empty() {
            return;
        }
        let own = [(self.stop(Stop::Node(holder)), false)];
        let mut ends = vec![Vec::new(); edges.len()];
        for &(number, _) in &kinds {
            ends[number - first] = self.ends(number);
        }
        let givers = givers(self.graph, first, edges);
        let feed = kinds.iter().find(|(_, kind)| *kind == HopKind::Feed);
        for &(number, kind) in &kinds {
            let far = &ends[number - first];
            let hop = |kind, edge, after| Hop {
                from: 0,
                to: 0,
                kind,
                holder,
                edge: Some(edge),
                after,
                is_by_rule: false,
            };
            match (kind, givers.get(&number)) {
                (HopKind::Feed | HopKind::Binding, _) => {
                    self.join(far, &own, hop(kind, number, None))
                }
                (_, None) => self.join(&own, far, hop(kind, number, None)),
                (_, Some(givers)) => {
                    for &giver in givers {
                        let reply = hop(HopKind::Reply, number, Some(giver));
                        self.join(&ends[giver - first], far, reply);
                    }
                }
            }
            if let Some(&(feed, _)) =
                feed.filter(|_| holder_kind == TRIGGER && kind == HopKind::Send)
            {
                let mut repliers = far.clone();
                repliers.retain(|&(it, _)| !self.key(it).is_some_and(|it| never_replies(it.kind)));
                let back = hop(HopKind::Return, feed, Some(number));
                self.join(&repliers, &ends[feed - first], back);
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

    fn ends(&mut self, number: usize) -> Vec<End> {
        let graph = self.graph;
        let edge = &graph.edges[number];
        let mut stops: Vec<Stop<'a>> = nodes_at(graph, edge).into_iter().map(Stop::Node).collect();
        if stops.is_empty() {
            stops.extend(match edge.target {
                Some(key) => Some(Stop::Named(key)),
                None if edge.selected_kind().is_some() => None,
                None => Some(edge.deployed_url().map_or(Stop::Unknown(number), Stop::Url)),
            });
        }
        let mut ends: Vec<End> = stops.into_iter().map(|it| (self.stop(it), false)).collect();
        for node in at_rules_url(graph, edge) {
            let stop = self.stop(Stop::Node(node));
            if !ends.contains(&(stop, false)) {
                ends.push((stop, true));
            }
        }
        ends
    }

    /// A Broker with no `delivery` at all has that of `config-br-defaults`.
    fn add_default_dead_letters(&mut self, broker: NodeId) {
        let graph = self.graph;
        if graph
            .object(broker)
            .node
            .get_in(&["spec", "delivery"])
            .is_some()
        {
            return;
        }
        let (namespace, cluster) = (graph.key(broker).namespace, graph.context(broker).cluster);
        let class = graph.class(broker).unwrap_or_default();
        let stops = match classes::default_dead_letters(class, namespace, cluster) {
            None => return,
            Some(Sink::Url(url)) => vec![Stop::Url(url.to_owned())],
            Some(Sink::Object(key)) => match graph.presence(broker, key).nodes() {
                [] => vec![Stop::Named(key)],
                nodes => nodes.iter().copied().map(Stop::Node).collect(),
            },
        };
        let ends: Vec<End> = stops.into_iter().map(|it| (self.stop(it), false)).collect();
        let own = self.stop(Stop::Node(broker));
        let hop = Hop {
            from: own,
            to: own,
            kind: HopKind::DeadLetter,
            holder: broker,
            edge: None,
            after: None,
            is_by_rule: false,
        };
        self.join(&[(own, false)], &ends, hop);
    }
}

/// There is none if no event travels on the edge. A reply counts as sent here.
fn kind_of(graph: &Graph<'_>, edge: &Edge<'_>) -> Option<HopKind> {
    let is_error_handler = || edge.path().0.get(1) == Some(&Segment::key("errorHandler"));
    Some(match edge.via {
        Via::Text(_) => {
            // What Knative runs itself posts nothing, whatever its fields hold.
            let kind = graph.object(edge.holder).kind;
            let is_program = !forwards(kind) && kind != PING_SOURCE;
            (is_program && edge.is_link()).then_some(HopKind::Post)?
        }
        _ if edge.feeds_holder() => HopKind::Feed,
        _ if edge.role() == Some(Role::Subject) => HopKind::Binding,
        _ if !edge.sends() => return None,
        _ if ends_in(edge.path(), "deadLetterSink") || is_error_handler() => HopKind::DeadLetter,
        _ => HopKind::Send,
    })
}

/// For each edge that takes replies, the edges whose replies those are. All go by their numbers.
fn givers(graph: &Graph<'_>, first: usize, edges: &[Edge<'_>]) -> FxHashMap<usize, Vec<usize>> {
    let mut givers: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
    let kind = graph.object(edges[0].holder).kind;
    if kind == TRIGGER || !forwards(kind) {
        return givers;
    }
    let links = (first..).zip(edges).filter(|(_, it)| it.link().is_some());
    let numbers: FxHashMap<&FieldPath, usize> =
        links.clone().map(|(n, it)| (it.path(), n)).collect();
    for (number, edge) in links {
        if let Some(&taker) = takers(kind, edge.path())
            .iter()
            .find_map(|it| numbers.get(it))
        {
            givers.entry(taker).or_default().push(number);
        }
        // A `reply` that every branch overrides gets nothing.
        if ends_in(edge.path(), "reply") {
            givers.entry(number).or_default();
        }
    }
    givers
}

/// The nodes whose address is the URL that a rule gives in the place of the target's own.
fn at_rules_url(graph: &Graph<'_>, edge: &Edge<'_>) -> Vec<NodeId> {
    let is_replaced = edge.target.is_some() && !edge.reaches_target;
    let url = is_replaced
        .then(|| edge.deployed_url())
        .flatten()
        .unwrap_or_default();
    let written = urls_in(&url).into_iter().next();
    let presence = written.and_then(|it| addressee(graph, edge.holder, it));
    presence
        .iter()
        .flat_map(|(_, it)| it.nodes())
        .copied()
        .collect()
}
