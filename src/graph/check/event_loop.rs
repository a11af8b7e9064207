//! Declared links lead an event back to where it was, with no filter on the way.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::check::Needs;
use crate::check::cycles::{self, Cycle, Step};
use crate::diagnostic::{Code, Diagnostic};
use crate::event::verdict::Verdict;
use crate::graph::alternatives::combinations;
use crate::graph::flow::{Flow, HopKind};
use crate::graph::{Edge, Graph, NodeId};

/// The ways by which any event may leave each node, each with the link that declares it.
type Hops<'g, 'a> = FxHashMap<NodeId, Vec<(Step<NodeId>, &'g Edge<'a>)>>;
/// The two ends of each hop that is known to close a loop.
type Closed = FxHashSet<(NodeId, NodeId)>;

/// Each has a long message, and more of them would tell nothing more.
const MAX_LOOPS: usize = 1000;

pub(super) fn check(graph: &Graph<'_>) -> Vec<(usize, Diagnostic)> {
    let hops = hops(graph);
    let mut roots: Vec<NodeId> = hops.keys().copied().collect();
    roots.sort_unstable();
    let cycles_among = |has: &dyn Fn(usize) -> bool, closed: &mut Closed| {
        let steps_of = |node: NodeId| {
            let steps = hops.get(&node).into_iter().flatten().map(|(step, _)| *step);
            steps.filter(|step| has(step.to.pass)).collect()
        };
        let roots = roots.iter().copied().filter(|it| has(it.pass));
        let is_new = |last, start| closed.len() < MAX_LOOPS && closed.insert((last, start));
        cycles::find(roots, steps_of, |node| graph.key(node).to_string(), is_new)
    };
    if cycles_among(&|_| true, &mut Closed::default()).is_empty() {
        return Vec::new();
    }
    let (mut found, mut closed) = (Vec::new(), Closed::default());
    let (combinations, _) = combinations(graph, &roots.iter().map(|it| it.pass).collect());
    for combination in combinations {
        for cycle in cycles_among(&|pass| combination.contains(&pass), &mut closed) {
            found.extend(report(graph, &hops, &cycle));
        }
    }
    found
}

fn report(
    graph: &Graph<'_>,
    hops: &Hops<'_, '_>,
    cycle: &Cycle<NodeId>,
) -> Option<(usize, Diagnostic)> {
    let mut last_hops = hops.get(&cycle.last)?.iter();
    let (_, closing) = last_hops.find(|(step, _)| step.to == cycle.start)?;
    let message = format!(
        "events go round with no filter to stop them: {}",
        cycle.description
    );
    let help =
        "filter a Trigger on the way so that what comes back does not match, or send it elsewhere";
    let warning = Diagnostic::new(Code::EventLoop, message, help)
        .anchored(closing.anchor())
        .also_at(graph.name_anchor(cycle.start));
    Some((closing.holder.pass, warning))
}

/// A reply counts as a step of the object that passes it on, since its giver may serve others too.
fn hops<'g, 'a>(graph: &'g Graph<'a>) -> Hops<'g, 'a> {
    let flow = Flow::of_forwarders(graph);
    let mut hops = Hops::default();
    for hop in &flow.hops {
        let (Some(edge), Some(to)) = (flow.edge(hop), flow.node(hop.to)) else {
            continue;
        };
        let (from, verb) = match hop.kind {
            HopKind::Feed => (flow.node(hop.from), "feeds"),
            HopKind::Send => (Some(hop.holder), "sends to"),
            HopKind::Reply if flow.answers(hop.from) == Verdict::No => continue,
            HopKind::Reply => (Some(hop.holder), "replies to"),
            HopKind::DeadLetter => (Some(hop.holder), "sends what fails to"),
            HopKind::Return | HopKind::Binding | HopKind::Post => continue,
        };
        let is_open = graph.context(hop.holder).meets(Needs::Both)
            && (edge.reaches_target || hop.is_by_rule)
            && !flow.is_filtered(hop);
        if let Some(from) = from.filter(|_| is_open) {
            hops.entry(from)
                .or_default()
                .push((Step { to, verb }, edge));
        }
    }
    hops
}
