//! Which consumers get a producer's events, on one side.
//!
//! Dead letters, and replies that go back to a Broker, are not followed.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{ObjectKey, ObjectRef};
use crate::event::attributes::Event;
use crate::event::verdict::{self, Verdict};
use crate::explain::{FlowHop, FlowNode};
use crate::graph::flow::HopKind;
use crate::knative::kinds::EVENT_TRANSFORM;
use crate::knative::replies::{forwards, never_replies};
use crate::object::{GroupKind, Source};
use crate::report::Report;

const DEFAULT_CLASS: &str = "MTChannelBasedBroker";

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

/// A hop that is followed, with its two ends.
pub(super) type Step<'r> = (Place<'r>, Place<'r>, &'r FlowHop);

pub(super) fn steps(report: &Report) -> Vec<Step<'_>> {
    let place = |node: usize| Place::of(&report.flow.nodes[node]);
    let hops = report.flow.hops.iter();
    let hops = hops.filter(|it| !matches!(it.kind, HopKind::DeadLetter | HopKind::Return));
    hops.filter_map(|it| Some((place(it.from)?, place(it.to)?, it)))
        .collect()
}

/// Where an event is, and what its next hop depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Arrival {
    node: usize,
    by_route: Option<usize>,
    is_passed_on: bool,
    /// It is the producer's own, and no reply to that.
    is_original: bool,
}

pub(super) struct Reach<'r> {
    report: &'r Report,
    nodes: FxHashMap<Place<'r>, usize>,
    leaving: FxHashMap<usize, Vec<&'r FlowHop>>,
    /// The SinkBindings that have a subject, which is the producer.
    bound: FxHashSet<usize>,
    triggers: FxHashMap<u64, Option<Source>>,
    /// How many hops it has looked at.
    pub(super) work: usize,
}

impl<'r> Reach<'r> {
    /// An absent object is taken to be applied from elsewhere, unless the `other` side has it.
    pub(super) fn new(report: &'r Report, steps: &[Step<'r>], other: &Report) -> Self {
        let of_other = other.flow.nodes.iter().filter(|it| !it.units.is_empty());
        let of_other: FxHashSet<_> = of_other
            .flat_map(|it| &it.object)
            .map(|it| it.key())
            .collect();
        let is_cut = |hop: &FlowHop| {
            let route = hop.route.map(|it| &report.routes[it]);
            let absent = route
                .filter(|it| it.is_target_absent)
                .and_then(|it| it.target.as_ref());
            absent.is_some_and(|it| of_other.contains(&it.key()))
        };
        let mut reach = Self {
            report,
            nodes: FxHashMap::default(),
            leaving: FxHashMap::default(),
            bound: FxHashSet::default(),
            triggers: FxHashMap::default(),
            work: 0,
        };
        for &(from, _, hop) in steps {
            reach
                .bound
                .extend((hop.kind == HopKind::Binding).then_some(hop.to));
            if !is_cut(hop) {
                reach.nodes.insert(from, hop.from);
                reach.leaving.entry(hop.from).or_default().push(hop);
            }
        }
        reach
    }

    /// The producer, a unit that has it, and a consumer there.
    pub(super) fn of(&mut self, producer: Place<'r>) -> Vec<(&'r ObjectRef, usize, &'r FlowNode)> {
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
            let consumers = self.consumers(start, unit, event);
            found.extend(
                consumers
                    .into_iter()
                    .map(|it| (&**object, unit, &nodes[it])),
            );
        }
        found
    }

    fn consumers(&mut self, start: usize, unit: usize, event: Option<&Event>) -> FxHashSet<usize> {
        let (mut consumers, mut seen) = (FxHashSet::default(), FxHashSet::default());
        let start = Arrival {
            node: start,
            by_route: None,
            is_passed_on: true,
            is_original: true,
        };
        let mut waiting = vec![start];
        while let Some(at) = waiting.pop() {
            for hop in self.leaving.get(&at.node).cloned().unwrap_or_default() {
                self.work += 1;
                let is_in_unit =
                    hop.units.contains(&unit) || (at != start && !self.is_alternative(hop, unit));
                if !is_in_unit || !self.follows(at, hop) {
                    continue;
                }
                let is_original = at.is_original
                    && hop.kind != HopKind::Reply
                    && self.kind(at.node) != Some(EVENT_TRANSFORM);
                if !self.may_pass(hop, event.filter(|_| is_original)) {
                    continue;
                }
                let next = Arrival {
                    node: hop.to,
                    by_route: hop.route,
                    is_passed_on: self.is_conduit(hop.to),
                    is_original,
                };
                consumers.extend((!next.is_passed_on).then_some(hop.to));
                waiting.extend(seen.insert(next).then_some(next));
            }
        }
        consumers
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

    fn may_pass(&mut self, hop: &FlowHop, event: Option<&Event>) -> bool {
        let route = hop.route.filter(|_| hop.kind == HopKind::Feed);
        let Some(hash) = route.and_then(|it| self.report.routes[it].filter_hash) else {
            return true;
        };
        let source = self.triggers.entry(hash);
        let source = source.or_insert_with(|| self.report.event_facts.trigger(hash));
        let Some(trigger) = source.as_ref().and_then(|it| it.object(0)) else {
            return true;
        };
        let any = Event::any();
        let event = event.unwrap_or(&any);
        let passes =
            |class: &str| verdict::judge(&trigger, Some(class), event).verdict != Verdict::No;
        let broker = self.report.flow.nodes[hop.from].object.as_ref();
        match broker.and_then(|it| self.report.event_facts.classes.get(it)) {
            Some(classes) if !classes.is_empty() => classes.iter().any(|it| passes(it)),
            // As a route shows the filter.
            _ => passes(DEFAULT_CLASS),
        }
    }
}
