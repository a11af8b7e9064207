//! What the findings of a run say about whether events get through. A silenced finding says nothing.

use rustc_hash::FxHashMap;

use crate::diagnostic::{Code, Finding, Sighting};
use crate::event::verdict::Verdict;
use crate::graph::flow::{Flow, Hop, HopKind};
use crate::graph::{Edge, Graph, NodeId};
use crate::knative::kinds::FLOWS;
use crate::path::FieldPath;
use crate::report::UnitReport;

/// The best verdict that a finding leaves a hop, and that finding.
pub(super) type Fault<'f> = (Verdict, &'f Finding);

/// The hops of an object that a fault concerns.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Reach<'f> {
    All,
    Link(&'f FieldPath),
    /// Those by which it sends.
    Sends,
}

/// The worst of each reach.
#[derive(Default)]
pub(super) struct Faults<'f>(FxHashMap<(NodeId, Reach<'f>), Fault<'f>>);

impl<'f> Faults<'f> {
    pub(super) fn new(graph: &'f Graph<'_>, findings: &'f [Finding]) -> Self {
        let mut by_name: FxHashMap<(&str, &str), Vec<(&Sighting, &Finding)>> = FxHashMap::default();
        for finding in findings.iter().filter(|it| weigh(it).is_some()) {
            for sighting in &finding.sightings {
                if let Some(object) = &sighting.object {
                    let namesakes = by_name.entry((&object.kind, &object.name));
                    namesakes.or_default().push((sighting, finding));
                }
            }
        }
        let mut faults = Self::default();
        for node in graph.all() {
            let object = graph.object(node);
            if let Some(namesakes) = by_name.get(&(object.kind.kind, object.name)) {
                let (object, unit) = (
                    Some(object.to_ref()),
                    UnitReport::of(graph.pass(node).unit).label(),
                );
                let own = namesakes
                    .iter()
                    .filter(|(it, _)| it.object == object && it.unit == unit);
                faults.add_node(graph, node, own.map(|(_, finding)| *finding));
            }
        }
        faults
    }

    fn add_node(
        &mut self,
        graph: &'f Graph<'_>,
        node: NodeId,
        findings: impl Iterator<Item = &'f Finding>,
    ) {
        let mut links: FxHashMap<String, Vec<&Edge<'_>>> = FxHashMap::default();
        for edge in graph.edges_of(node) {
            links.entry(edge.path().dotted()).or_default().push(edge);
        }
        let mut add = |reach, fault: Fault<'f>| {
            let worst = self.0.entry((node, reach)).or_insert(fault);
            *worst = std::cmp::min_by_key(*worst, fault, |(verdict, _)| *verdict);
        };
        for (finding, (verdict, is_of_object)) in findings.filter_map(|it| Some((it, weigh(it)?))) {
            let field = finding.field.as_deref().unwrap_or_default();
            let ends = std::iter::once(field.len())
                .chain(field.rmatch_indices(['.', '[']).map(|(at, _)| at));
            match ends
                .into_iter()
                .find_map(|end| links.get(&field[..end]))
                .map(Vec::as_slice)
            {
                _ if is_of_object => add(Reach::All, (verdict, finding)),
                Some([edge]) => {
                    add(Reach::Link(edge.path()), (verdict, finding));
                    if holds_up_its_holder(graph, edge) {
                        add(Reach::Sends, (Verdict::Maybe, finding));
                    }
                }
                // The text has several URLs, and only one may be wrong.
                Some([edge, ..]) => add(Reach::Link(edge.path()), (Verdict::Maybe, finding)),
                _ => {}
            }
        }
    }

    /// True if the URL of the hop's link is in doubt, so that it may be the address of any object.
    pub(super) fn may_lead_elsewhere(&self, flow: &Flow<'f, '_>, hop: &Hop) -> bool {
        let link = flow
            .edge(hop)
            .map(|it| (hop.holder, Reach::Link(it.path())));
        let code = link.and_then(|it| self.0.get(&it)).map(|(_, it)| it.code);
        code.is_some_and(|it| it == Code::JoinDropsAddress || !it.can_be_silenced())
    }

    /// The worst of those that concern a hop.
    pub(super) fn of(&self, flow: &Flow<'f, '_>, hop: &Hop) -> Option<Fault<'f>> {
        if self.0.is_empty() {
            return None;
        }
        let of_holder = [
            flow.edge(hop).map(|it| Reach::Link(it.path())),
            Some(Reach::All),
            (hop.kind == HopKind::Send).then_some(Reach::Sends),
        ];
        let of_holder = of_holder.into_iter().flatten().map(|it| (hop.holder, it));
        let ends = [hop.to, hop.from]
            .into_iter()
            .filter_map(|it| flow.node(it));
        let concerns = of_holder.chain(ends.map(|it| (it, Reach::All)));
        concerns
            .filter_map(|it| self.0.get(&it).copied())
            .min_by_key(|(verdict, _)| *verdict)
    }
}

/// The best verdict that it leaves, and whether that holds for every hop of its object.
fn weigh(finding: &Finding) -> Option<(Verdict, bool)> {
    use Code::*;
    Some(match finding.code {
        // The cluster refuses the object.
        InvalidDestination | InvalidDelivery | InvalidFilter | InvalidAttribute => {
            (Verdict::No, true)
        }
        RetiredVersion => (Verdict::No, finding.field.as_deref() == Some("apiVersion")),
        StaleName | NearMiss | TargetMissing | WrongAddress | ServicePort | NotAddressable
        | UnusableLink | SubjectNotBindable => (Verdict::No, false),
        // The object may never be ready.
        MissingDestination | UnsuitableConfig | UnknownBrokerClass => (Verdict::Maybe, true),
        UnknownAddressable | HashNotFollowed | JoinDropsAddress => (Verdict::Maybe, false),
        // There is no right URL for the link.
        code if !code.can_be_silenced() => (Verdict::Maybe, false),
        _ => return None,
    })
}

/// A sender is not ready until Knative has found all that it names. A flow's steps each work alone.
fn holds_up_its_holder(graph: &Graph<'_>, edge: &Edge<'_>) -> bool {
    graph.object(edge.holder).kind.group != FLOWS
        && !edge.feeds_holder()
        && edge.deployed_url().is_none()
}
