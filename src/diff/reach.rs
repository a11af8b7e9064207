//! Which consumers get a producer's events, on one side.

use rustc_hash::{FxHashMap, FxHashSet};

use super::net::{Net, Place, PlaceId, Places, Step};
use crate::event::asked::Asked;
use crate::event::attributes::Event;
use crate::event::verdict;
use crate::graph::flow::HopKind;
use crate::knative::cluster::SHIPPED_BROKER_CLASS;
use crate::knative::kinds::{EVENT_TRANSFORM, TRIGGER};
use crate::knative::replies::{forwards, never_replies};
use crate::object::GroupKind;

const UNANSWERED: usize = usize::MAX;
/// To compare a pair of a producer and a consumer takes as long as this many hops.
const WORK_OF_PAIR: usize = 2;

/// Where an event is, and what its next hop depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Arrival {
    place: PlaceId,
    /// Edges for whose reply nothing waits all count as [`UNANSWERED`].
    by_edge: Option<usize>,
    is_passed_on: bool,
    /// It is the producer's own, and no reply to that.
    is_original: bool,
}

type Consumers = FxHashSet<PlaceId>;

pub(super) struct Reach<'n, 's, 'a> {
    net: &'n Net<'s, 'a>,
    places: &'n Places<'s>,
    /// By the places that they leave.
    steps: Vec<Step>,
    /// The SinkBindings that have a subject, which is the producer.
    bound: FxHashSet<PlaceId>,
    /// The Brokers and the channels.
    hubs: FxHashSet<PlaceId>,
    /// The edges for whose reply something waits.
    answered: FxHashSet<usize>,
    asked: Option<Asked>,
    /// Many producers send like events to one hub, for one unit.
    behind_hubs: FxHashMap<(Arrival, usize, Event), Consumers>,
    /// How many hops it has looked at, and consumers it has given.
    pub(super) work: usize,
}

impl<'n, 's, 'a> Reach<'n, 's, 'a> {
    /// An absent object is taken to be applied from elsewhere, unless the `other` side has it.
    pub(super) fn new(net: &'n Net<'s, 'a>, other: &Net<'_, '_>, places: &'n Places<'s>) -> Self {
        let is_cut = |step: &Step| {
            let edge = net.flow.edge(net.hop(*step));
            let absent = edge
                .filter(|it| it.is_target_absent())
                .and_then(|it| it.target);
            let place = absent.and_then(|it| places.get_index_of(&Place::Object(it.into())));
            place.is_some_and(|it| other.has_object(it))
        };
        let mut steps: Vec<Step> = net.steps.iter().copied().filter(|it| !is_cut(it)).collect();
        steps.sort_unstable_by_key(|it| it.from);
        let of_kind = |kind| {
            net.steps
                .iter()
                .filter(move |&&it| net.hop(it).kind == kind)
        };
        Self {
            net,
            places,
            steps,
            bound: of_kind(HopKind::Binding).map(|it| it.to).collect(),
            hubs: of_kind(HopKind::Feed).map(|it| it.from).collect(),
            answered: of_kind(HopKind::Reply)
                .filter_map(|&it| net.hop(it).after)
                .collect(),
            asked: None,
            behind_hubs: FxHashMap::default(),
            work: 0,
        }
    }

    /// Each unit that has the producer, with each consumer there.
    pub(super) fn of(&mut self, producer: PlaceId) -> Vec<(usize, PlaceId)> {
        if self.kind(producer).is_none() || self.is_conduit(producer) {
            return Vec::new();
        }
        let net = self.net;
        let mut first_steps = leaving(&self.steps, producer).to_vec();
        first_steps.sort_unstable_by_key(|&it| net.unit(it));
        first_steps.dedup_by_key(|it| net.unit(*it));
        let mut found = Vec::new();
        for step in first_steps {
            let (unit, event) = (net.unit(step), self.event(step));
            let consumers = self.consumers(producer, unit, &event);
            self.work += WORK_OF_PAIR * consumers.len();
            found.extend(consumers.into_iter().map(|it| (unit, it)));
        }
        found
    }

    /// What the object that a step leaves is known to send.
    fn event(&mut self, step: Step) -> Event {
        let (net, graph) = (self.net, self.net.flow.graph);
        let sender = net.flow.node(net.hop(step).from);
        let event = sender.map_or_else(Event::any, |it| net.side.event(it));
        let hops = net.steps.iter().map(|&it| net.hop(it));
        let feeds = hops.filter(|it| it.kind == HopKind::Feed);
        let asked = || Asked::by(feeds.map(|it| graph.object(it.holder)));
        event.cut_down_to(self.asked.get_or_insert_with(asked))
    }

    fn consumers(&mut self, producer: PlaceId, unit: usize, event: &Event) -> Consumers {
        let start = Arrival {
            place: producer,
            by_edge: None,
            is_passed_on: true,
            is_original: true,
        };
        let (mut consumers, at_hubs) = self.walk(start, unit, event);
        for at in at_hubs {
            let question = (at, unit, event.clone());
            if !self.behind_hubs.contains_key(&question) {
                let (behind, _) = self.walk(at, unit, event);
                self.behind_hubs.insert(question.clone(), behind);
            }
            consumers.extend(&self.behind_hubs[&question]);
        }
        consumers
    }

    /// From a producer, it goes only as far as the hubs, and gives its arrivals there too.
    fn walk(&mut self, start: Arrival, unit: usize, event: &Event) -> (Consumers, Vec<Arrival>) {
        let (mut consumers, mut seen) = (Consumers::default(), FxHashSet::default());
        let (mut waiting, mut at_hubs, any) = (vec![start], Vec::new(), Event::any());
        while let Some(at) = waiting.pop() {
            for &step in leaving(&self.steps, at.place) {
                self.work += 1;
                if !self.is_for_unit(at, step, unit) || !self.follows(at, step) {
                    continue;
                }
                let next = self.after(at, step);
                let event = if next.is_original { event } else { &any };
                if self.may_pass(step, event) && seen.insert(next) {
                    consumers.extend((!next.is_passed_on).then_some(step.to));
                    match start.by_edge.is_none() && self.hubs.contains(&step.to) {
                        true => at_hubs.push(next),
                        false => waiting.push(next),
                    }
                }
            }
        }
        (consumers, at_hubs)
    }

    fn after(&self, at: Arrival, step: Step) -> Arrival {
        let hop = self.net.hop(step);
        let told_apart = |edge| *self.answered.get(&edge).unwrap_or(&UNANSWERED);
        Arrival {
            place: step.to,
            by_edge: hop.edge.map(told_apart),
            is_passed_on: self.is_conduit(step.to),
            is_original: at.is_original
                && hop.kind != HopKind::Reply
                && self.kind(at.place) != Some(EVENT_TRANSFORM),
        }
    }

    fn kind(&self, place: PlaceId) -> Option<GroupKind<'s>> {
        match self.places[place] {
            Place::Object(key) => Some(GroupKind::new(key.group, key.kind)),
            Place::Url(_) => None,
        }
    }

    /// It is neither a producer nor a consumer.
    fn is_conduit(&self, place: PlaceId) -> bool {
        self.kind(place).is_some_and(forwards) || self.bound.contains(&place)
    }

    /// Another unit's step counts, unless it leaves the producer, or its own copy of what `unit` has too.
    fn is_for_unit(&self, at: Arrival, step: Step, unit: usize) -> bool {
        let own = self.net.unit(step);
        let has_copy = |unit| self.net.is_in_unit(step.from, unit);
        own == unit || (at.by_edge.is_some() && !(has_copy(unit) && has_copy(own)))
    }

    fn follows(&self, at: Arrival, step: Step) -> bool {
        let hop = self.net.hop(step);
        let may_reply = || !self.kind(at.place).is_some_and(never_replies);
        match hop.kind {
            HopKind::Reply => hop.after == at.by_edge && may_reply(),
            HopKind::Feed => at.by_edge.is_some(),
            _ => at.is_passed_on,
        }
    }

    fn may_pass(&self, step: Step, event: &Event) -> bool {
        let (flow, hop) = (&self.net.flow, self.net.hop(step));
        let holder = flow.graph.object(hop.holder);
        // A route shows a filter as the shipped class reads it, unless the Broker is known to have another.
        let class = || flow.node(hop.from).and_then(|it| flow.graph.class(it));
        hop.kind != HopKind::Feed
            || holder.kind != TRIGGER
            || verdict::may_pass(holder, class().unwrap_or(SHIPPED_BROKER_CLASS), event)
    }
}

fn leaving(sorted: &[Step], place: PlaceId) -> &[Step] {
    let rest = &sorted[sorted.partition_point(|it| it.from < place)..];
    &rest[..rest.partition_point(|it| it.from == place)]
}
