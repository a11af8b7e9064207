//! Where any event could go next from each place, before a filter has its say.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::faults::Faults;
use super::gates::{self, Gate};
use super::policies::Policies;
use crate::event::verdict::Verdict;
use crate::graph::NodeId;
use crate::graph::flow::{Flow, Hop, HopKind, StopId};
use crate::knative::kinds::{EVENT_TRANSFORM, REQUEST_REPLY, SINK_BINDING};
use crate::knative::replies::forwards;

/// A stop, with as much of how an event got there as decides where it goes next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Site {
    pub(super) stop: StopId,
    /// The event is the stop's own. What a program sends is not what it was given.
    is_sender: bool,
    /// The number of the edge that delivered it, if something waits for the reply.
    awaited: Option<usize>,
    pub(super) is_goal: bool,
}

pub(super) type SiteId = usize;

pub(super) struct Way {
    pub(super) to: SiteId,
    /// There is none from a Service to its workload.
    pub(super) hop: Option<usize>,
    pub(super) gate: Gate,
    pub(super) change: Change,
}

/// What becomes of the event on a way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Change {
    None,
    /// Another takes its place, of which nothing is known.
    Replaced,
    /// It gains the attributes of a dead letter.
    Failed,
    /// It may gain this SinkBinding's overrides.
    Bound(NodeId),
    /// It gains this RequestReply's correlation id.
    Correlated(NodeId),
}

/// Where the event is wanted.
#[derive(Default)]
pub(super) struct Goals {
    pub(super) stops: FxHashSet<StopId>,
    /// For a URL: the hops that have it. Others may lead to the same object by another path.
    pub(super) hops: FxHashSet<usize>,
    /// Each Service in front of a workload among `stops`, with that workload and the gate between them.
    pub(super) services: Vec<(StopId, StopId, Gate)>,
}

pub(super) struct Ways<'w, 'a> {
    pub(super) flow: &'w Flow<'w, 'a>,
    pub(super) faults: &'w Faults<'w>,
    policies: Policies<'a>,
    goals: &'w Goals,
    pub(super) sites: IndexSet<Site, FxBuildHasher>,
    /// Those from each site.
    pub(super) from: Vec<Vec<Way>>,
}

impl<'w, 'a> Ways<'w, 'a> {
    pub(super) fn new(flow: &'w Flow<'w, 'a>, faults: &'w Faults<'w>, goals: &'w Goals) -> Self {
        Self {
            flow,
            faults,
            policies: Policies::of(flow.graph),
            goals,
            sites: IndexSet::default(),
            from: Vec::new(),
        }
    }

    /// Adds all that lies behind a stop where an event enters, and gives that stop's site. If it
    /// `may_be_reply`, the event also goes where a program's replies do.
    pub(super) fn enter(&mut self, stop: StopId, may_be_reply: bool) -> SiteId {
        let site = Site {
            stop,
            is_sender: !self.passes_on(stop),
            awaited: None,
            is_goal: self.goals.stops.contains(&stop),
        };
        let start = self.sites.insert_full(site).0;
        while let Some(&site) = self.sites.get_index(self.from.len()) {
            let ways = self.ways_from(site, may_be_reply);
            self.from.push(ways);
        }
        start
    }

    pub(super) fn hop(&self, way: &Way) -> Option<&'w Hop> {
        way.hop.map(|it| &self.flow.hops[it])
    }

    /// The passes that must be deployed for the way to exist.
    pub(super) fn passes(&self, way: &Way) -> impl Iterator<Item = usize> + use<> {
        let holder = self.hop(way).map(|it| it.holder);
        let nodes = [holder, self.flow.node(self.sites[way.to].stop)];
        nodes.into_iter().flatten().map(|it| it.pass)
    }

    pub(super) fn passes_on(&self, stop: StopId) -> bool {
        let kind = self.flow.key(stop).map(|it| it.kind);
        kind.is_some_and(|it| forwards(it) || it == SINK_BINDING)
    }

    fn ways_from(&mut self, site: Site, may_be_reply: bool) -> Vec<Way> {
        let flow = self.flow;
        let mut departures = self.onward(site);
        if site.is_sender && may_be_reply {
            let hops = flow.hops.iter().enumerate();
            for (number, hop) in hops.filter(|(_, it)| it.from == site.stop && it.after.is_some()) {
                let reason = format!("if it is a reply to {}", flow.graph.key(hop.holder));
                if flow.answers(site.stop) != Verdict::No {
                    departures.push((number, Gate::maybe(reason), Change::None));
                }
            }
        }
        departures.extend(
            site.awaited
                .into_iter()
                .flat_map(|it| self.replies(site.stop, it)),
        );
        let mut ways = self.take(departures);
        let goals = self.goals;
        for (_, workload, gate) in goals
            .services
            .iter()
            .filter(|it| it.0 == site.stop && !site.is_sender)
        {
            ways.push(Way {
                to: self.arrive(*workload),
                hop: None,
                gate: gate.clone(),
                change: Change::None,
            });
        }
        ways
    }

    /// The hops by which what is at a site sends the event on, other than as its reply.
    fn onward(&self, site: Site) -> Vec<Departure> {
        let flow = self.flow;
        let of_post = site.is_sender.then(|| gates::of_posts(flow, site.stop));
        let is_known = site.is_sender || self.passes_on(site.stop);
        let departure = |(number, hop): (usize, &Hop)| {
            let (gate, change) = match (hop.kind, flow.graph.object(hop.holder).kind) {
                (HopKind::Binding, _) if site.is_sender => (Gate::OPEN, Change::Bound(hop.holder)),
                (HopKind::Post, _) => (of_post.as_ref()?(hop), Change::None),
                (HopKind::Feed | HopKind::Send, _) if !is_known => {
                    let reason = format!("if {} passes it on", flow.key(site.stop)?);
                    (Gate::maybe(reason), Change::Replaced)
                }
                (HopKind::Send, EVENT_TRANSFORM) => (Gate::OPEN, Change::Replaced),
                (HopKind::Send, REQUEST_REPLY) => (Gate::OPEN, Change::Correlated(hop.holder)),
                (HopKind::Feed | HopKind::Send, _) => (Gate::OPEN, Change::None),
                _ => return None,
            };
            Some((number, gate, change))
        };
        flow.leaving(site.stop).filter_map(departure).collect()
    }

    /// The hops that wait for the reply of a stop to what an edge delivers. A reply to a Trigger is
    /// followed only if it is sure to come, or else no Trigger of its Broker could be a no.
    fn replies(&self, stop: StopId, edge: usize) -> Vec<Departure> {
        let flow = self.flow;
        let departure = |&number: &usize| {
            let hop = Some(&flow.hops[number]).filter(|it| it.from == stop)?;
            let name = || flow.name(stop);
            let gate = match flow.answers(stop) {
                Verdict::Yes => Gate::new(Verdict::Yes, format!("as the reply of {}", name())),
                _ if hop.kind == HopKind::Return => return None,
                Verdict::Maybe => Gate::maybe(format!("if {} replies", name())),
                Verdict::No => Gate::new(Verdict::No, format!("{} never replies", name())),
            };
            Some((number, gate, Change::Replaced))
        };
        flow.replies_to(edge).iter().filter_map(departure).collect()
    }

    /// Makes ways of hops, and adds those that open if a delivery fails.
    fn take(&mut self, mut departures: Vec<Departure>) -> Vec<Way> {
        let flow = self.flow;
        let (mut ways, mut added) = (Vec::new(), FxHashSet::default());
        departures.reverse();
        while let Some((number, gate, change)) = departures.pop() {
            let hop = &flow.hops[number];
            let mut more = Vec::new();
            if gate.verdict != Verdict::No {
                let fails = || Gate::maybe(format!("if delivery to {} fails", flow.name(hop.to)));
                let change = if change == Change::Replaced {
                    change
                } else {
                    Change::Failed
                };
                more.extend(
                    flow.on_failure(hop)
                        .into_iter()
                        .map(|it| (it, fails(), change)),
                );
            }
            let mut replies = hop
                .edge
                .map(|it| self.replies(hop.to, it))
                .unwrap_or_default();
            // A Broker needs no site for each sender that waits in vain for its reply.
            if replies.iter().all(|(_, it, _)| it.verdict == Verdict::No) {
                more.append(&mut replies);
            }
            more.retain(|(it, ..)| added.insert(*it));
            departures.extend(more.into_iter().rev());
            let site = Site {
                stop: hop.to,
                is_sender: false,
                awaited: hop.edge.filter(|_| !replies.is_empty()),
                is_goal: self.goals.stops.contains(&hop.to) || self.goals.hops.contains(&number),
            };
            ways.push(Way {
                to: self.sites.insert_full(site).0,
                hop: Some(number),
                gate: gate
                    .and(gates::of(flow, self.faults, hop))
                    .and(self.policies.gate(flow, hop)),
                change,
            });
        }
        ways
    }

    fn arrive(&mut self, goal: StopId) -> SiteId {
        let site = Site {
            stop: goal,
            is_sender: false,
            awaited: None,
            is_goal: true,
        };
        self.sites.insert_full(site).0
    }

    /// The sites from which some way leads to each site.
    pub(super) fn reversed(&self) -> Vec<Vec<SiteId>> {
        let mut before = vec![Vec::new(); self.sites.len()];
        for (site, ways) in self.from.iter().enumerate() {
            ways.iter().for_each(|way| before[way.to].push(site));
        }
        before
    }
}

/// The number of a hop that an event may take, with what it meets there.
type Departure = (usize, Gate, Change);
