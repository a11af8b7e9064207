//! The hops of one side, between places that both sides number alike.
//!
//! Dead letters, and replies that go back to a Broker, are left out.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::sketch::Sketched;
use crate::diagnostic::{ObjectKey, ObjectRef};
use crate::explain::{is_drawn, naming};
use crate::graph::NodeId;
use crate::graph::flow::{Flow, Hop, HopKind, Stop, StopId};

/// An object or a URL, in whichever unit and on whichever side.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Place<'p> {
    Object(ObjectKey<'p>),
    Url(&'p str),
}

pub(super) type Places<'p> = IndexSet<Place<'p>, FxBuildHasher>;
pub(super) type PlaceId = usize;

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) from: PlaceId,
    pub(super) to: PlaceId,
    /// Its number in the flow.
    hop: usize,
}

/// Where the name of a place can be had.
#[derive(Clone, Copy)]
enum Origin {
    Node(NodeId),
    TargetOf(usize),
}

pub(super) struct Net<'s, 'a> {
    pub(super) side: &'s Sketched<'s, 'a>,
    pub(super) flow: Flow<'s, 'a>,
    pub(super) steps: Vec<Step>,
    origins: Vec<Option<Origin>>,
    /// Each place with a unit that has its object.
    owners: FxHashSet<(PlaceId, usize)>,
}

impl<'s, 'a> Net<'s, 'a> {
    pub(super) fn of(side: &'s Sketched<'s, 'a>, places: &mut Places<'s>) -> Self {
        let flow = Flow::of(&side.wired.graph);
        places.reserve(flow.stops.len().saturating_sub(places.len()));
        let mut net = Self {
            side,
            steps: Vec::with_capacity(flow.hops.len()),
            flow,
            origins: Vec::new(),
            owners: FxHashSet::default(),
        };
        let mut known = vec![None; net.flow.stops.len()];
        for number in 0..net.flow.hops.len() {
            let hop = net.flow.hops[number];
            let edge = hop.edge.filter(|&it| side.details[it].is_some());
            let Some(edge) = edge.filter(|_| is_drawn(&net.flow, &hop)) else {
                continue;
            };
            let from = net.place(hop.from, hop.after.unwrap_or(edge), places, &mut known);
            let to = net.place(hop.to, edge, places, &mut known);
            if let (Some(from), Some(to)) = (from, to)
                && !matches!(hop.kind, HopKind::DeadLetter | HopKind::Return)
            {
                net.steps.push(Step {
                    from,
                    to,
                    hop: number,
                });
            }
        }
        net
    }

    /// `edge` leads to the stop. `known` has the place of each stop that has been met.
    fn place(
        &mut self,
        stop: StopId,
        edge: usize,
        places: &mut Places<'s>,
        known: &mut [Option<PlaceId>],
    ) -> Option<PlaceId> {
        let (place, origin) = match self.flow.stops[stop] {
            _ if known[stop].is_some() => return known[stop],
            Stop::Node(node) => (Place::Object(self.side.key(node)), Origin::Node(node)),
            Stop::Named(key) => (Place::Object(key.into()), Origin::TargetOf(edge)),
            Stop::Url(_) => {
                let uri = self.side.details[edge].as_ref()?.uri.as_deref()?;
                return Some(places.insert_full(Place::Url(uri)).0);
            }
            Stop::Unknown(_) => return None,
        };
        let place = places.insert_full(place).0;
        if self.origins.len() <= place {
            self.origins.resize(place + 1, None);
        }
        if !self.has_object(place) {
            self.origins[place] = Some(origin);
        }
        if let Origin::Node(node) = origin {
            self.owners
                .insert((place, self.side.wired.unit_of[node.pass]));
        }
        known[stop] = Some(place);
        known[stop]
    }

    pub(super) fn hop(&self, step: Step) -> &Hop {
        &self.flow.hops[step.hop]
    }

    pub(super) fn unit(&self, step: Step) -> usize {
        self.side.wired.unit_of[self.hop(step).holder.pass]
    }

    pub(super) fn has_object(&self, place: PlaceId) -> bool {
        matches!(self.origins.get(place), Some(Some(Origin::Node(_))))
    }

    pub(super) fn is_in_unit(&self, place: PlaceId, unit: usize) -> bool {
        self.owners.contains(&(place, unit))
    }

    pub(super) fn name(&self, place: PlaceId) -> Option<ObjectRef> {
        let graph = self.flow.graph;
        match (*self.origins.get(place)?)? {
            Origin::Node(node) => Some(naming::of_node(graph, node)),
            Origin::TargetOf(edge) => naming::of_target(graph, &graph.edges[edge]),
        }
    }
}
