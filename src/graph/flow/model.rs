//! The hops of a graph, and which may follow which.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::hop::{Hop, HopKind, Stop, StopId};
use crate::event::verdict::Verdict;
use crate::graph::edge::{Edge, Presence};
use crate::graph::model::Graph;
use crate::graph::nodes::NodeId;
use crate::knative::classes;
use crate::knative::kinds::{EVENT_TRANSFORM, TRIGGER};
use crate::knative::replies::never_replies;
use crate::object::Key;
use crate::path::{FieldPath, Segment};
use crate::wording::clip;

/// A reply is followed back through this many EventTransforms.
const TRANSFORMS: usize = 16;

pub(crate) struct Flow<'g, 'a> {
    pub(crate) graph: &'g Graph<'a>,
    pub(crate) stops: IndexSet<Stop<'a>, FxBuildHasher>,
    /// In the order of their holders.
    pub(crate) hops: Vec<Hop>,
    /// The numbers of the hops from each stop, other than those of its replies.
    pub(super) leaving: Vec<Vec<usize>>,
    /// Those that carry the reply to what an edge delivered.
    pub(super) replies: FxHashMap<usize, Vec<usize>>,
    pub(super) dead_letters: FxHashMap<(NodeId, Scope), Vec<usize>>,
}

/// The deliveries that a dead-letter sink serves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Scope {
    Object,
    /// Those of one step or branch.
    Item(usize),
    /// Those from the channels that are made of a `channelTemplate`.
    Template,
}

impl Scope {
    pub(super) fn of(path: &FieldPath) -> Self {
        match &path.0[..] {
            [_, _, Segment::Index(number), ..] => Self::Item(*number),
            [_, Segment::Key(key), ..] if key == "channelTemplate" => Self::Template,
            _ => Self::Object,
        }
    }
}

pub(super) fn ends_in(path: &FieldPath, key: &str) -> bool {
    matches!(path.0.last(), Some(Segment::Key(last)) if last == key)
}

/// The nodes at the far end of an edge. An object that a controller makes counts as its maker.
pub(crate) fn nodes_at<'a>(graph: &Graph<'a>, edge: &Edge<'a>) -> Vec<NodeId> {
    let asker = graph.asker(edge.holder);
    match (asker.selected(edge), &edge.presence) {
        (Some(selected), _) => asker.all_selected(&selected),
        (None, Presence::Made(maker)) => vec![*maker],
        _ => graph.targets(edge),
    }
}

impl<'g, 'a> Flow<'g, 'a> {
    pub(crate) fn edge(&self, hop: &Hop) -> Option<&'g Edge<'a>> {
        hop.edge.map(|it| &self.graph.edges[it])
    }

    pub(crate) fn node(&self, stop: StopId) -> Option<NodeId> {
        match self.stops[stop] {
            Stop::Node(node) => Some(node),
            _ => None,
        }
    }

    pub(crate) fn key(&self, stop: StopId) -> Option<Key<'a>> {
        match self.stops[stop] {
            Stop::Node(node) => Some(self.graph.key(node)),
            Stop::Named(key) => Some(key),
            Stop::Url(_) | Stop::Unknown(_) => None,
        }
    }

    pub(crate) fn stop_of(&self, node: NodeId) -> Option<StopId> {
        self.stops.get_index_of(&Stop::Node(node))
    }

    /// For a message.
    pub(crate) fn name(&self, stop: StopId) -> String {
        match (&self.stops[stop], self.key(stop)) {
            (_, Some(key)) => key.to_string(),
            (Stop::Url(url), _) => clip(url),
            _ => "an unknown place".to_owned(),
        }
    }

    /// The URL that a hop sends to, unless Knative is left to find it.
    pub(crate) fn url(&self, hop: &Hop) -> Option<String> {
        match &self.stops[hop.to] {
            Stop::Url(url) => Some(url.clone()),
            _ => self.edge(hop)?.deployed_url(),
        }
    }

    /// The hops from a stop, each with its number. Those of its replies are not among them.
    pub(crate) fn leaving(&self, stop: StopId) -> impl Iterator<Item = (usize, &Hop)> {
        self.leaving[stop].iter().map(|&it| (it, &self.hops[it]))
    }

    /// The hops that carry the reply to what the edge with this number delivers.
    pub(crate) fn replies_to(&self, edge: usize) -> &[usize] {
        self.replies.get(&edge).map_or(&[], Vec::as_slice)
    }

    /// Whether what is at a stop answers an event with another.
    pub(crate) fn answers(&self, mut stop: StopId) -> Verdict {
        for _ in 0..TRANSFORMS {
            let transform = match self.key(stop).map(|it| it.kind) {
                Some(kind) if never_replies(kind) => return Verdict::No,
                Some(EVENT_TRANSFORM) => self.node(stop).map(|it| self.graph.object(it).node),
                _ => None,
            };
            let Some(transform) = transform else { break };
            if transform.get_in(&["spec", "sink"]).is_none() {
                return Verdict::Yes;
            }
            let discard = transform.get_in(&["spec", "reply", "discard"]);
            if discard.and_then(|it| it.as_str()) == Some("true") {
                return Verdict::No;
            }
            let mut sinks = self
                .leaving(stop)
                .filter(|(_, it)| it.kind == HopKind::Send);
            match (sinks.next(), sinks.next()) {
                (Some((_, sink)), None) => stop = sink.to,
                _ => break,
            }
        }
        Verdict::Maybe
    }

    /// The hops that an event takes if the delivery by `hop` fails.
    pub(crate) fn on_failure(&self, hop: &Hop) -> Vec<usize> {
        if self.dead_letters.is_empty() {
            return Vec::new();
        }
        let path = self.edge(hop).map(Edge::path);
        // A `reply` shares the dead-letter sink of the delivery that it answers.
        let is_delivery = |path: &&FieldPath| {
            matches!(hop.kind, HopKind::Send | HopKind::Reply) && !ends_in(path, "reply")
        };
        let Some(path) = path.filter(is_delivery) else {
            return Vec::new();
        };
        let first_of = |holder: NodeId, scopes: &[Scope]| {
            let sinks = |&scope: &Scope| self.dead_letters.get(&(holder, scope));
            scopes.iter().find_map(sinks)
        };
        // A branch's own does not cover its filter.
        let scopes = [Scope::of(path), Scope::Object, Scope::Template];
        if let Some(own) = first_of(hop.holder, &scopes[ends_in(path, "filter").into()..]) {
            return own.clone();
        }
        let feeds = self.graph.feed_of(hop.holder).into_iter();
        let feeders = feeds.flat_map(|it| nodes_at(self.graph, it));
        feeders
            .filter(|&feeder| self.inherits(hop.holder, feeder))
            .filter_map(|feeder| first_of(feeder, &scopes[1..]))
            .flatten()
            .copied()
            .collect()
    }

    fn inherits(&self, holder: NodeId, feeder: NodeId) -> bool {
        let holder = self.graph.object(holder);
        holder.kind != TRIGGER
            || holder.node.get_in(&["spec", "delivery"]).is_none()
            || self.graph.class(feeder) != Some(classes::RABBITMQ_BROKER)
    }

    /// True if only what passes the filter of a Trigger or of a Parallel's branch takes the hop.
    pub(crate) fn is_filtered(&self, hop: &Hop) -> bool {
        let Some(edge) = self.edge(hop) else {
            return false;
        };
        let path = hop.after.map_or(edge, |it| &self.graph.edges[it]).path();
        match (hop.kind, Scope::of(path)) {
            (HopKind::Feed, _) => self.graph.filter_on(self.node(hop.from), edge).is_some(),
            (HopKind::Reply | HopKind::DeadLetter, Scope::Item(number)) => {
                let filter = FieldPath::of(&["spec", "branches"])
                    .index(number)
                    .key("filter");
                self.graph.object(hop.holder).node.at(&filter).is_some()
            }
            _ => false,
        }
    }
}
