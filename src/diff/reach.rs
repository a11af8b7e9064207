//! Which consumers get a producer's events, on one side.
//!
//! Dead letters, and replies that go back to a Broker, are not followed.

use std::cell::LazyCell;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::filters::Filters;
use crate::diagnostic::{ObjectKey, ObjectRef};
use crate::event::attributes::Event;
use crate::explain::{FlowHop, FlowNode};
use crate::graph::flow::HopKind;
use crate::knative::kinds::EVENT_TRANSFORM;
use crate::knative::replies::{forwards, never_replies};
use crate::object::GroupKind;
use crate::report::Report;

const UNANSWERED: usize = usize::MAX;
/// To compare a pair of a producer and a consumer takes as long as this many hops.
const WORK_OF_PAIR: usize = 2;

/// A node, in terms that both sides share.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Place<'r> {
    Object(ObjectKey<'r>),
    Url(&'r str),
}

impl<'r> Place<'r> {
    pub(super) fn of(node: &'r FlowNode) -> Option<Self> {
        let object = node.object.as_ref().map(|it| it.key()).map(Self::Object);
        object.or(node.uri.as_deref().map(Self::Url))
    }
}

/// The places of both sides.
pub(super) type Places<'r> = IndexSet<Place<'r>, FxBuildHasher>;

/// A hop that is followed, with its two ends by their numbers among the places.
pub(super) type Step<'r> = (usize, usize, &'r FlowHop);

pub(super) fn steps<'r>(report: &'r Report, places: &mut Places<'r>) -> Vec<Step<'r>> {
    places.reserve(report.flow.nodes.len().saturating_sub(places.len()));
    let number = |node| Some(places.insert_full(Place::of(node)?).0);
    let numbers: Vec<Option<usize>> = report.flow.nodes.iter().map(number).collect();
    let hops = report.flow.hops.iter();
    let hops = hops.filter(|it| !matches!(it.kind, HopKind::DeadLetter | HopKind::Return));
    hops.filter_map(|it| Some((numbers[it.from]?, numbers[it.to]?, it)))
        .collect()
}

/// Where an event is, and what its next hop depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Arrival {
    node: usize,
    /// Routes for whose reply nothing waits all count as [`UNANSWERED`].
    by_route: Option<usize>,
    is_passed_on: bool,
    /// It is the producer's own, and no reply to that.
    is_original: bool,
}

type Consumers = FxHashSet<usize>;

pub(super) struct Reach<'r, 'f> {
    report: &'r Report,
    filters: &'f Filters<'r>,
    /// The node at each place that a hop leaves.
    nodes: FxHashMap<usize, usize>,
    leaving: FxHashMap<usize, Vec<&'r FlowHop>>,
    /// The SinkBindings that have a subject, which is the producer.
    bound: FxHashSet<usize>,
    /// The Brokers and the channels.
    hubs: FxHashSet<usize>,
    /// The routes for whose reply something waits.
    answered: FxHashSet<usize>,
    /// Many producers send like events to one hub, for one unit.
    behind_hubs: FxHashMap<(Arrival, usize, Event), Consumers>,
    /// How many hops it has looked at, and consumers it has given.
    pub(super) work: usize,
}

impl<'r, 'f> Reach<'r, 'f> {
    /// An absent object is taken to be applied from elsewhere, unless the `other` side has it.
    pub(super) fn new(
        report: &'r Report,
        steps: &[Step<'r>],
        other: &Report,
        filters: &'f Filters<'r>,
    ) -> Self {
        let of_other = LazyCell::new(|| {
            let nodes = other.flow.nodes.iter().filter(|it| !it.units.is_empty());
            FxHashSet::from_iter(nodes.flat_map(|it| &it.object).map(|it| it.key()))
        });
        let is_cut = |hop: &FlowHop| {
            let route = hop.route.map(|it| &report.routes[it]);
            let absent = route
                .filter(|it| it.is_target_absent)
                .and_then(|it| it.target.as_ref());
            absent.is_some_and(|it| of_other.contains(&it.key()))
        };
        let of_kind = |kind| {
            steps
                .iter()
                .map(|it| it.2)
                .filter(move |it| it.kind == kind)
        };
        let mut reach = Self {
            report,
            filters,
            nodes: FxHashMap::default(),
            leaving: FxHashMap::default(),
            bound: of_kind(HopKind::Binding).map(|it| it.to).collect(),
            hubs: of_kind(HopKind::Feed).map(|it| it.from).collect(),
            answered: of_kind(HopKind::Reply).filter_map(|it| it.after).collect(),
            behind_hubs: FxHashMap::default(),
            work: 0,
        };
        for &(from, _, hop) in steps.iter().filter(|it| !is_cut(it.2)) {
            reach.nodes.insert(from, hop.from);
            reach.leaving.entry(hop.from).or_default().push(hop);
        }
        reach
    }

    /// The producer, a unit that has it, and a consumer there.
    pub(super) fn of(&mut self, producer: usize) -> Vec<(&'r ObjectRef, usize, &'r FlowNode)> {
        let nodes = &self.report.flow.nodes;
        let start = self.nodes.get(&producer).copied();
        let start = start.filter(|&it| !self.is_conduit(it));
        let Some((start, object)) = start.and_then(|it| Some((it, nodes[it].object.as_ref()?)))
        else {
            return Vec::new();
        };
        let hops = self.leaving[&start].iter();
        let mut units: Vec<usize> = hops.flat_map(|it| &it.units).copied().collect();
        units.sort_unstable();
        units.dedup();
        let mut found = Vec::new();
        for unit in units {
            let event = self.report.event_facts.events.get(&(unit, object.clone()));
            let event = event.cloned().unwrap_or_else(Event::any);
            let consumers = self.consumers(start, unit, &event.cut_down_to(&self.filters.asked));
            self.work += WORK_OF_PAIR * consumers.len();
            found.extend(
                consumers
                    .into_iter()
                    .map(|it| (&**object, unit, &nodes[it])),
            );
        }
        found
    }

    fn consumers(&mut self, start: usize, unit: usize, event: &Event) -> Consumers {
        let start = Arrival {
            node: start,
            by_route: None,
            is_passed_on: true,
            is_original: true,
        };
        let (mut consumers, at_hubs) = self.walk(start, unit, event, true);
        for at in at_hubs {
            let question = (at, unit, event.clone());
            if !self.behind_hubs.contains_key(&question) {
                let (behind, _) = self.walk(at, unit, event, false);
                self.behind_hubs.insert(question.clone(), behind);
            }
            consumers.extend(&self.behind_hubs[&question]);
        }
        consumers
    }

    /// From a producer, it goes only as far as the hubs, and gives its arrivals there too.
    fn walk(
        &mut self,
        start: Arrival,
        unit: usize,
        event: &Event,
        is_from_producer: bool,
    ) -> (Consumers, Vec<Arrival>) {
        let (mut consumers, mut seen) = (Consumers::default(), FxHashSet::default());
        let (mut waiting, mut at_hubs, any) = (vec![start], Vec::new(), Event::any());
        while let Some(at) = waiting.pop() {
            let is_at_producer = is_from_producer && at == start;
            for &hop in self.leaving.get(&at.node).into_iter().flatten() {
                self.work += 1;
                let is_in_unit = hop.units.contains(&unit)
                    || !(is_at_producer || self.is_alternative(hop, unit));
                if !is_in_unit || !self.follows(at, hop) {
                    continue;
                }
                let next = self.after(at, hop);
                let event = if next.is_original { event } else { &any };
                if self.filters.may_pass(self.report, hop, event) && seen.insert(next) {
                    consumers.extend((!next.is_passed_on).then_some(hop.to));
                    match is_from_producer && self.hubs.contains(&hop.to) {
                        true => at_hubs.push(next),
                        false => waiting.push(next),
                    }
                }
            }
        }
        (consumers, at_hubs)
    }

    fn after(&self, at: Arrival, hop: &FlowHop) -> Arrival {
        let told_apart = |route| *self.answered.get(&route).unwrap_or(&UNANSWERED);
        Arrival {
            node: hop.to,
            by_route: hop.route.map(told_apart),
            is_passed_on: self.is_conduit(hop.to),
            is_original: at.is_original
                && hop.kind != HopKind::Reply
                && self.kind(at.node) != Some(EVENT_TRANSFORM),
        }
    }

    fn kind(&self, node: usize) -> Option<GroupKind<'r>> {
        let key = self.report.flow.nodes[node].object.as_ref()?.key();
        Some(GroupKind::new(key.group, key.kind))
    }

    /// It is neither a producer nor a consumer.
    fn is_conduit(&self, node: usize) -> bool {
        self.kind(node).is_some_and(forwards) || self.bound.contains(&node)
    }

    /// True if the hop is of units with their own copy of a node that `unit` has too.
    fn is_alternative(&self, hop: &FlowHop, unit: usize) -> bool {
        let owners = &self.report.flow.nodes[hop.from].units;
        owners.contains(&unit) && hop.units.iter().all(|it| owners.contains(it))
    }

    fn follows(&self, at: Arrival, hop: &FlowHop) -> bool {
        let may_reply = || !self.kind(at.node).is_some_and(never_replies);
        match hop.kind {
            HopKind::Reply => hop.after == at.by_route && may_reply(),
            HopKind::Feed => at.by_route.is_some(),
            _ => at.is_passed_on,
        }
    }
}
