//! Answers a question once for each combination of units that can be deployed together.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::answer::{Arrival, Trace, Tree};
use super::ends;
use super::faults::Faults;
use super::gates::is_unfilled;
use super::question::Question;
use super::rows::Describer;
use super::tree::{self, Branch};
use super::walk::{Standing, Walk};
use super::ways::{Goals, SiteId, Way, Ways};
use crate::event::asked::Asked;
use crate::event::verdict::Verdict;
use crate::explain::NameError;
use crate::graph::Graph;
use crate::graph::alternatives::{self, Combination};
use crate::graph::closure::closure;
use crate::graph::flow::{Flow, HopKind, StopId};
use crate::report::Report;

/// `report` has the run's findings, and `unit_of` the place in it of each pass's unit.
pub(crate) fn follow(
    graph: &Graph<'_>,
    question: &Question,
    report: &Report,
    unit_of: &[usize],
) -> Result<Trace, NameError> {
    let mut flow = Flow::of(graph);
    let starts = question
        .from
        .as_ref()
        .map(|it| ends::starts(&mut flow, it))
        .transpose()?;
    let goals = question
        .to
        .as_ref()
        .map(|it| ends::goals(&mut flow, it))
        .transpose()?;
    let (goals, faults) = (
        goals.unwrap_or_default(),
        Faults::new(graph, &report.findings),
    );

    let mut ways = Ways::new(&flow, &faults, &goals);
    let is_upstream = starts.is_none();
    let entered = starts.unwrap_or_else(|| (0..flow.stops.len()).collect());
    let entries: Vec<SiteId> = entered
        .iter()
        .map(|&it| ways.enter(it, !is_upstream))
        .collect();
    let mut tracer = Tracer {
        ways: &ways,
        question,
        before: if question.to.is_some() {
            ways.reversed()
        } else {
            Vec::new()
        },
        describer: Describer::new(&ways, is_upstream),
        has_gaps: !report.skipped.is_empty()
            || graph.passes.iter().any(|it| !it.extent.is_complete),
        trees: Vec::new(),
        visited: FxHashSet::default(),
        has_untried_combinations: false,
    };
    match is_upstream {
        true => tracer.upstream(&goals, &entries),
        false => entries.iter().for_each(|&start| tracer.downstream(start)),
    }
    Ok(tracer.conclude(unit_of))
}

type Sites = FxHashSet<SiteId>;

struct Tracer<'t, 'a> {
    ways: &'t Ways<'t, 'a>,
    question: &'t Question,
    /// The sites from which a way leads to each site.
    before: Vec<Vec<SiteId>>,
    describer: Describer<'t, 'a>,
    /// Some wiring was not judged.
    has_gaps: bool,
    trees: Vec<(Combination, Tree)>,
    /// The stops that the event may come to, in any tree.
    visited: FxHashSet<StopId>,
    has_untried_combinations: bool,
}

impl Tracer<'_, '_> {
    fn downstream(&mut self, start: SiteId) {
        let (ways, question) = (self.ways, self.question);
        let mut region = closure([start], |it| ways.from[it].iter().map(|way| way.to));
        let may_lead_on = self.may_lead_on(&region);
        let arrivals = region.iter().copied().filter(|&it| ways.sites[it].is_goal);
        let on_route = closure(arrivals, |it| {
            self.before[it]
                .iter()
                .copied()
                .filter(|it| region.contains(it))
        });
        // With no route to show, where the event goes instead tells the most.
        if !on_route.is_empty() {
            region = on_route;
        }
        let stop = ways.sites[start].stop;
        for combination in self.combinations(stop, &region) {
            let is_open = is_within(ways, &region, &combination);
            // An object that is not in the input belongs to the units that name it.
            let leaving = &ways.from[start];
            if ways.flow.node(stop).is_none()
                && !leaving.is_empty()
                && !leaving.iter().any(&is_open)
            {
                continue;
            }
            let mut walk = Walk::new(ways, question, &is_open);
            let first = walk.enter(start, question.event(ways.flow.graph, ways.flow.node(stop)));
            let best = walk.best_from(first);
            let mut tree = self.tree(&tree::downstream(&walk, first, &best));
            let known = walk
                .event(first)
                .known_values()
                .map(|(name, value)| format!("`{name} = {value}`"));
            let known: Vec<String> = known.collect();
            tree.rows[0].reason = (!known.is_empty())
                .then(|| self.describer.hidden(&format!("with {}", known.join(", "))));
            if question.to.is_some() {
                let at_goal = walk.arrivals().filter_map(|it| best[it]);
                tree.arrival = Some(self.arrival(at_goal.max_by_key(|it| it.verdict), may_lead_on));
            }
            self.trees.push((combination.clone(), tree));
        }
    }

    /// `entries` has the site at which an event enters each stop.
    fn upstream(&mut self, goals: &Goals, entries: &[SiteId]) {
        let (ways, question, flow) = (self.ways, self.question, self.ways.flow);
        let feeds = flow.hops.iter().filter(|it| it.kind == HopKind::Feed);
        let asked = Asked::by(feeds.map(|it| flow.graph.object(it.holder)));
        let event_of = |sender| question.event(flow.graph, sender).cut_down_to(&asked);
        let of_hops = goals.hops.iter().map(|&it| flow.hops[it].to);
        let stops: BTreeSet<StopId> = goals.stops.iter().copied().chain(of_hops).collect();
        for stop in stops {
            let sites = ways.sites.iter().enumerate();
            let arrivals = sites
                .filter(|(_, it)| it.is_goal && it.stop == stop)
                .map(|(it, _)| it);
            let region = closure(arrivals, |it| self.before[it].iter().copied());
            let mut senders: Vec<SiteId> = region.iter().copied().collect();
            senders.retain(|&it| {
                let stop = ways.sites[it].stop;
                entries[stop] == it
                    && flow
                        .node(stop)
                        .is_none_or(|it| question.suits(flow.graph, it))
            });
            senders.sort_unstable();
            for combination in self.combinations(stop, &region) {
                let is_open = is_within(ways, &region, &combination);
                let mut walk = Walk::new(ways, question, &is_open);
                // The event that most of them share must be known to the walk before its budget is spent.
                walk.enter(entries[stop], event_of(None));
                let sender = |site: SiteId| flow.node(ways.sites[site].stop);
                let enter = |&site: &SiteId| walk.enter(site, event_of(sender(site)));
                let visits = senders.iter().map(enter).collect();
                let tree = self.tree(&tree::upstream(&walk, stop, &visits));
                self.trees.push((combination.clone(), tree));
            }
        }
    }

    /// The combinations that have the object at `stop`, of the passes that bear on the region.
    fn combinations(&mut self, stop: StopId, region: &Sites) -> Vec<Combination> {
        let ways = self.ways;
        let inner = region
            .iter()
            .flat_map(|&it| &ways.from[it])
            .filter(|it| region.contains(&it.to));
        let own = ways.flow.node(stop).map(|it| it.pass);
        let touched: Combination = inner.flat_map(|it| ways.passes(it)).chain(own).collect();
        self.describer.guard(touched.iter().copied());
        let (combinations, are_all) = alternatives::around(ways.flow.graph, own, &touched);
        self.has_untried_combinations |= !are_all;
        combinations
    }

    fn tree(&mut self, branches: &[Branch<'_>]) -> Tree {
        let visited = branches
            .iter()
            .filter(|it| it.standing.verdict != Verdict::No);
        self.visited.extend(visited.map(|it| it.stop));
        Tree {
            rows: self.describer.rows(branches),
            ..Tree::default()
        }
    }

    /// Why an event may get further than the ways from its region say.
    fn may_lead_on(&self, region: &Sites) -> Option<&'static str> {
        let flow = self.ways.flow;
        self.question.to.as_ref()?;
        let stops = region.iter().map(|&it| self.ways.sites[it].stop);
        let feeders = flow
            .hops
            .iter()
            .filter(|it| it.kind == HopKind::Feed)
            .map(|it| it.from);
        let ways = region.iter().flat_map(|&it| &self.ways.from[it]);
        let mut hops = ways.filter_map(|it| self.ways.hop(it));
        if self.has_gaps {
            Some("what was not judged")
        } else if stops.chain(feeders).any(|it| is_unfilled(flow, it)) {
            Some("a link that is not yet filled in")
        } else {
            hops.any(|it| self.ways.faults.may_lead_elsewhere(flow, it))
                .then_some("a link whose URL is in doubt")
        }
    }

    /// `best` is the best path to where the event is wanted, if there is any.
    fn arrival(&self, best: Option<Standing<'_>>, may_lead_on: Option<&str>) -> Arrival {
        let mut verdict = best.map_or(Verdict::No, |it| it.verdict);
        let cause = best.and_then(|it| it.cause).map(|step| {
            let place = self.ways.flow.name(self.ways.sites[step.way.to].stop);
            format!(
                "{place}: {}",
                step.gate.reason.as_deref().unwrap_or_default()
            )
        });
        let mut reason = match (verdict, cause) {
            (Verdict::Yes, _) => "it arrives".to_owned(),
            (Verdict::Maybe, Some(cause)) => format!("it is in doubt at {cause}"),
            (_, Some(cause)) => format!("it is stopped at {cause}"),
            (_, None) => "no link leads there".to_owned(),
        };
        if let (Verdict::No, Some(gap)) = (verdict, may_lead_on) {
            verdict = Verdict::Maybe;
            reason += &format!(", but {gap} may hold a route");
        }
        let reason = self.describer.hidden(&reason);
        Arrival { verdict, reason }
    }

    fn conclude(self, unit_of: &[usize]) -> Trace {
        let flow = self.ways.flow;
        let is_visited = |node| {
            flow.stop_of(node)
                .is_some_and(|it| self.visited.contains(&it))
        };
        let unfollowed = flow.hops.iter().filter(|it| {
            let is_on_the_way = match self.question.from {
                Some(_) => self.visited.contains(&it.from) && is_visited(it.holder),
                None => self.visited.contains(&it.to),
            };
            it.kind == HopKind::Return && is_on_the_way && flow.answers(it.from) == Verdict::Maybe
        });
        let repliers: BTreeSet<StopId> = unfollowed.map(|it| it.from).collect();
        let repliers = repliers
            .into_iter()
            .map(|it| self.describer.place(it, None));
        let mut repliers: Vec<_> = repliers.collect();
        let mut seen = FxHashSet::default();
        repliers.retain(|it| seen.insert(it.clone()));
        let trees = distinct(self.trees, unit_of);
        Trace {
            arrival: overall(&trees, self.has_untried_combinations),
            trees,
            repliers,
            has_untried_combinations: self.has_untried_combinations,
        }
    }
}

fn is_within(
    ways: &Ways<'_, '_>,
    region: &Sites,
    combination: &Combination,
) -> impl Fn(&Way) -> bool {
    |way| region.contains(&way.to) && ways.passes(way).all(|it| combination.contains(&it))
}

/// Gives trees that say the same once, with the units that not all of them have.
fn distinct(trees: Vec<(Combination, Tree)>, unit_of: &[usize]) -> Vec<Tree> {
    let passes = trees.iter().map(|(it, _)| it.clone());
    let shared = passes.reduce(|all, it| &all & &it).unwrap_or_default();
    let mut distinct: Vec<Tree> = Vec::new();
    for (combination, mut tree) in trees {
        tree.units
            .extend(combination.difference(&shared).map(|&it| unit_of[it]));
        match distinct
            .iter_mut()
            .find(|it| it.rows[1..] == tree.rows[1..] && it.arrival == tree.arrival)
        {
            Some(first) => first.units.append(&mut tree.units),
            None => distinct.push(tree),
        }
    }
    for tree in &mut distinct {
        tree.units.sort_unstable();
        tree.units.dedup();
    }
    distinct
}

fn overall(trees: &[Tree], has_untried_combinations: bool) -> Option<Arrival> {
    let arrivals: Vec<&Arrival> = trees.iter().filter_map(|it| it.arrival.as_ref()).collect();
    let first = *arrivals.first()?;
    let reason = match first.verdict {
        _ if arrivals.iter().any(|it| it.verdict != first.verdict) => {
            "it depends on which alternative is deployed"
        }
        Verdict::Yes | Verdict::No if has_untried_combinations => {
            "not every combination of alternatives was tried"
        }
        _ => return Some(first.clone()),
    };
    Some(Arrival {
        verdict: Verdict::Maybe,
        reason: reason.to_owned(),
    })
}
