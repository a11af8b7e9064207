//! Takes events along the ways. Each site is visited once with each event, however many paths lead there.

use std::collections::VecDeque;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::gates::Gate;
use super::question::Question;
use super::ways::{Change, SiteId, Way, Ways};
use crate::event::attributes::{Attribute, Event};
use crate::event::verdict::{self, Verdict};
use crate::graph::flow::{Hop, HopKind};
use crate::host::helm::unknown;
use crate::knative::kinds::TRIGGER;
use crate::limits::TRACE_STEPS;
use crate::path::FieldPath;

/// What Knative adds to an event that it could not deliver.
const FAILURE_ATTRIBUTES: [&str; 3] = ["knativeerrordest", "knativeerrorcode", "knativeerrordata"];
/// The number of the event of which nothing is known.
const ANY_EVENT: usize = 0;

/// The number of a site with one event at it.
pub(super) type VisitId = usize;

pub(super) struct Step<'w> {
    pub(super) from: VisitId,
    pub(super) to: VisitId,
    pub(super) way: &'w Way,
    /// The way's, with what its filter says of the event.
    pub(super) gate: Gate,
    /// The part of the filter that decides.
    pub(super) field: Option<FieldPath>,
}

/// The verdict of a path, and the step that keeps it from being better.
#[derive(Clone, Copy)]
pub(super) struct Standing<'s> {
    pub(super) verdict: Verdict,
    pub(super) cause: Option<&'s Step<'s>>,
}

impl<'s> Standing<'s> {
    pub(super) const SURE: Self = Self {
        verdict: Verdict::Yes,
        cause: None,
    };

    pub(super) fn after(self, step: &'s Step<'s>) -> Self {
        match (self.verdict, step.gate.verdict) {
            (Verdict::No, _) | (_, Verdict::Yes) => self,
            (_, verdict) => Self {
                verdict,
                cause: Some(step),
            },
        }
    }
}

pub(super) struct Walk<'w, 'a> {
    pub(super) ways: &'w Ways<'w, 'a>,
    question: &'w Question,
    is_open: &'w dyn Fn(&Way) -> bool,
    events: IndexSet<Event, FxBuildHasher>,
    visits: IndexSet<(SiteId, usize), FxBuildHasher>,
    /// Those from each visit.
    pub(super) steps: Vec<Vec<Step<'w>>>,
    /// Once it is spent, no more events are told apart. That can only turn a yes or a no into a maybe.
    budget: usize,
}

impl<'w, 'a> Walk<'w, 'a> {
    /// It takes only the ways that are open.
    pub(super) fn new(
        ways: &'w Ways<'w, 'a>,
        question: &'w Question,
        is_open: &'w dyn Fn(&Way) -> bool,
    ) -> Self {
        Self {
            ways,
            question,
            is_open,
            events: IndexSet::from_iter([Event::any()]),
            visits: IndexSet::default(),
            steps: Vec::new(),
            budget: TRACE_STEPS + ways.flow.hops.len(),
        }
    }

    /// Follows an event from a site as far as it could go if nothing stopped it.
    pub(super) fn enter(&mut self, site: SiteId, event: Event) -> VisitId {
        let event = self.number(event);
        let start = self.visits.insert_full((site, event)).0;
        while let Some(&(site, event)) = self.visits.get_index(self.steps.len()) {
            let (ways, is_open) = (self.ways, self.is_open);
            let open = ways.from[site].iter().filter(|it| is_open(it));
            let steps = open.map(|way| self.step(way, event)).collect();
            self.budget = self.budget.saturating_sub(ways.from[site].len());
            self.steps.push(steps);
        }
        start
    }

    pub(super) fn site(&self, visit: VisitId) -> SiteId {
        self.visits[visit].0
    }

    pub(super) fn event(&self, visit: VisitId) -> &Event {
        &self.events[self.visits[visit].1]
    }

    /// The visits at which the event is where it is wanted.
    pub(super) fn arrivals(&self) -> impl Iterator<Item = VisitId> {
        (0..self.steps.len()).filter(|&it| self.ways.sites[self.site(it)].is_goal)
    }

    fn number(&mut self, event: Event) -> usize {
        match self.budget {
            0 => self.events.get_index_of(&event).unwrap_or(ANY_EVENT),
            _ => self.events.insert_full(event).0,
        }
    }

    fn step(&mut self, way: &'w Way, event: usize) -> Step<'w> {
        let feed = self.ways.hop(way).filter(|it| it.kind == HopKind::Feed);
        let event = self.changed(event, way.change);
        let judged = feed.and_then(|hop| self.judge(hop, &self.events[event]));
        let (of_filter, field) = judged.unwrap_or((Gate::OPEN, None));
        Step {
            from: self.steps.len(),
            to: self.visits.insert_full((way.to, event)).0,
            way,
            field: field.filter(|_| of_filter.verdict <= way.gate.verdict),
            gate: way.gate.clone().and(of_filter),
        }
    }

    fn changed(&mut self, number: usize, change: Change) -> usize {
        let graph = self.ways.flow.graph;
        let with_unknown = |names: &[&str]| {
            let mut event = self.events[number].clone();
            names
                .iter()
                .for_each(|it| event.set(it, Attribute::Unknown));
            event
        };
        let event = match change {
            Change::None => return number,
            Change::Replaced => return ANY_EVENT,
            Change::Bound(binding) => self.question.event(graph, Some(binding)),
            Change::Failed => with_unknown(&FAILURE_ATTRIBUTES),
            Change::Correlated(node) => {
                let name = graph
                    .object(node)
                    .node
                    .get_in(&["spec", "correlationAttribute"]);
                with_unknown(&[name.and_then(|it| it.as_str()).unwrap_or("correlationid")])
            }
        };
        self.number(event)
    }

    /// What the filter on a hop says of the event, if there is one.
    fn judge(&self, hop: &Hop, event: &Event) -> Option<(Gate, Option<FieldPath>)> {
        let flow = self.ways.flow;
        let holder = flow.graph.object(hop.holder);
        let judgement = if holder.kind == TRIGGER {
            holder
                .node
                .get_in(&["spec", "filter"])
                .or(holder.node.get_in(&["spec", "filters"]))?;
            verdict::judge(
                holder,
                flow.node(hop.from).and_then(|it| flow.graph.class(it)),
                event,
            )
        } else {
            verdict::judge_filter(&flow.graph.filter_of(flow.edge(hop)?)?, event)
        };
        let sites = flow.graph.context(hop.holder).sites;
        let filters = ["filter", "filters"].map(|key| FieldPath::of(&["spec", key]));
        let is_unsettled = |path: &FieldPath| {
            let text = holder.node.at(path).map(|it| it.source());
            flow.graph.pass(hop.holder).extent.has_unknown_release
                && text.is_some_and(|it| {
                    it.contains(unknown::RELEASE) || it.contains(unknown::NAMESPACE)
                })
        };
        let gate = if filters.iter().any(|it| sites.is_overwritten(holder.id, it)) {
            Gate::maybe("depends on what a mutation writes into its filter")
        } else if filters.iter().any(is_unsettled) {
            Gate::maybe("depends on the release's name or namespace")
        } else {
            Gate::new(judgement.verdict, judgement.reason)
        };
        Some((gate, judgement.field))
    }

    /// The best path from `start` to each visit.
    pub(super) fn best_from(&self, start: VisitId) -> Vec<Option<Standing<'_>>> {
        let next = |visit: VisitId| self.steps[visit].iter().map(|it| (it.to, it));
        best(self.steps.len(), [start].into_iter(), next)
    }

    /// The best path from each visit to where the event is wanted.
    pub(super) fn best_to_goal(&self) -> Vec<Option<Standing<'_>>> {
        let mut into = vec![Vec::new(); self.steps.len()];
        self.steps
            .iter()
            .flatten()
            .for_each(|it| into[it.to].push(it));
        let next = |visit: VisitId| into[visit].iter().map(|&it| (it.from, it));
        best(self.steps.len(), self.arrivals(), next)
    }
}

/// A path takes its worst step, and a visit its best path. Better paths are tried first.
fn best<'s, I: Iterator<Item = (VisitId, &'s Step<'s>)>>(
    count: usize,
    starts: impl Iterator<Item = VisitId>,
    next: impl Fn(VisitId) -> I,
) -> Vec<Option<Standing<'s>>> {
    let mut best = vec![None; count];
    let mut queues: [VecDeque<(VisitId, Standing<'s>)>; 3] = Default::default();
    queues[Verdict::Yes as usize].extend(starts.map(|it| (it, Standing::SURE)));
    while let Some((visit, standing)) = queues.iter_mut().rev().find_map(VecDeque::pop_front) {
        if best[visit].is_none() {
            best[visit] = Some(standing);
            for (other, step) in next(visit) {
                let standing = standing.after(step);
                queues[standing.verdict as usize].push_back((other, standing));
            }
        }
    }
    best
}
