//! Declared links lead an event back to where it was, with no filter on the way.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::check::Needs;
use crate::check::cycles::{self, Cycle, Step};
use crate::diagnostic::{Code, Diagnostic};
use crate::event::filters;
use crate::graph::alternatives::can_run_together;
use crate::graph::{Edge, Graph, NodeId};
use crate::knative::kinds::{EVENTING, FLOWS, MESSAGING};
use crate::object::Object;
use crate::path::{FieldPath, Segment};

/// What other groups do with an event is unknown, and may be to drop it.
const FORWARDING_GROUPS: [&str; 3] = [EVENTING, MESSAGING, FLOWS];

/// The ways by which any event may leave each node, each with the link that declares it.
type Hops<'g, 'a> = FxHashMap<NodeId, Vec<(Step<NodeId>, &'g Edge<'a>)>>;

pub(super) fn check(graph: &Graph<'_>) -> Vec<(usize, Diagnostic)> {
    let hops = hops(graph);
    let mut roots: Vec<NodeId> = hops.keys().copied().collect();
    roots.sort_unstable();
    let cycles_among = |is_wanted: &dyn Fn(usize) -> bool| {
        let steps_of = |node: NodeId| {
            let steps = hops.get(&node).into_iter().flatten().map(|(step, _)| *step);
            steps.filter(|step| is_wanted(step.to.pass)).collect()
        };
        let roots = roots.iter().copied().filter(|it| is_wanted(it.pass));
        cycles::find(roots, steps_of, |node| graph.key(node).to_string())
    };
    if cycles_among(&|_| true).is_empty() {
        return Vec::new();
    }
    let (mut found, mut closed) = (Vec::new(), BTreeSet::new());
    for cluster in clusters(graph, roots.iter().map(|it| it.pass).collect()) {
        for cycle in cycles_among(&|pass| cluster.contains(&pass)) {
            if closed.insert((cycle.last, cycle.start)) {
                found.extend(report(graph, &hops, &cycle));
            }
        }
    }
    found
}

/// Sets of passes that can all be deployed together. Each pass is in at least one.
fn clusters(graph: &Graph<'_>, passes: BTreeSet<usize>) -> Vec<BTreeSet<usize>> {
    let mut clusters: Vec<BTreeSet<usize>> = Vec::new();
    for &first in &passes {
        if clusters.iter().any(|cluster| cluster.contains(&first)) {
            continue;
        }
        let mut cluster = BTreeSet::from([first]);
        for &other in &passes {
            let suits = |&it: &usize| can_run_together(&graph.passes[other], &graph.passes[it]);
            if cluster.iter().all(suits) {
                cluster.insert(other);
            }
        }
        clusters.push(cluster);
    }
    clusters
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

fn hops<'g, 'a>(graph: &'g Graph<'a>) -> Hops<'g, 'a> {
    let mut hops = Hops::default();
    let mut add = |from, verb, to, edge| {
        let step = Step { to, verb };
        hops.entry(from).or_default().push((step, edge));
    };
    for edge in &graph.edges {
        let holder = graph.object(edge.holder);
        if !FORWARDING_GROUPS.contains(&holder.kind.group)
            || !graph.context(edge.holder).meets(Needs::Both)
        {
            continue;
        }
        if edge.feeds_holder() && filters::of(holder).is_none() {
            for from in graph.ends(edge) {
                add(from, "feeds", edge.holder, edge);
            }
        } else if edge.link().is_some() && !is_behind_branch_filter(holder, edge.path()) {
            for to in graph.ends(edge) {
                add(edge.holder, verb(edge.path()), to, edge);
            }
        }
    }
    hops
}

fn verb(path: &FieldPath) -> &'static str {
    match path.0.last() {
        Some(Segment::Key(key)) if key == "reply" => "replies to",
        Some(Segment::Key(key)) if key == "deadLetterSink" => "sends what fails to",
        _ => "sends to",
    }
}

/// A Parallel's branch may have a filter, which is itself a Destination.
fn is_behind_branch_filter(holder: &Object<'_>, path: &FieldPath) -> bool {
    let branches = FieldPath::of(&["spec", "branches"]);
    if let Some(Segment::Index(number)) = path.0.get(2).filter(|_| path.starts_with(&branches)) {
        let filter = branches.index(*number).key("filter");
        return *path != filter && holder.node.at(&filter).is_some();
    }
    // The common reply serves the branches that have none of their own.
    *path == FieldPath::of(&["spec", "reply"])
        && holder.node.at(&branches).is_some_and(|list| {
            list.items()
                .all(|branch| branch.get("filter").or(branch.get("reply")).is_some())
        })
}
