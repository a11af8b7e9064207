//! Finds the cycles among objects that wait for each other, in linear time and without recursion.

use crate::diagnostic::{Code, Diagnostic};
use crate::object::{Index, NAMESPACE, Object};
use crate::path::FieldPath;

/// A longer cycle is shown by its two ends.
const SHOWN_EDGES: usize = 40;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Edge {
    pub(crate) to: usize,
    pub(crate) why: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    New,
    /// At this place of the current path.
    Open(usize),
    Done,
}

/// The applier also makes an object wait for its Namespace and for its CRD.
fn implied_edges(object: &Object<'_>, index: &Index<'_>) -> impl Iterator<Item = Edge> {
    let namespace = index
        .namespace(object.id)
        .and_then(|name| index.find_unrenamed(NAMESPACE.named(None, name)).any());
    let crd = index.kinds.crd(object.kind).map(|crd| crd.object.id);
    let edges = [
        namespace.map(|to| Edge { to, why: "is in" }),
        crd.map(|to| Edge {
            to,
            why: "is defined by",
        }),
    ];
    edges
        .into_iter()
        .flatten()
        .filter(|edge| !index.objects[edge.to].is_local_config())
}

/// `edges` has, for each object, what its annotations make it wait for.
pub(crate) fn cycles(mut edges: Vec<Vec<Edge>>, index: &Index<'_>) -> Vec<Diagnostic> {
    // Every cycle has an edge that an annotation made.
    let roots: Vec<usize> = (0..edges.len())
        .filter(|&id| !edges[id].is_empty())
        .collect();
    let mut marks = vec![Mark::New; edges.len()];
    let mut reported = vec![false; edges.len()];
    let mut problems = Vec::new();
    for root in roots {
        // Each object on the path, and how many of its edges have been taken.
        let mut path: Vec<(usize, usize)> = Vec::new();
        let mut next = Some(root);
        loop {
            match next.map(|id| (id, marks[id])) {
                Some((id, Mark::New)) => {
                    marks[id] = Mark::Open(path.len());
                    edges[id].extend(implied_edges(&index.objects[id], index));
                    path.push((id, 0));
                }
                Some((id, Mark::Open(start))) if !std::mem::replace(&mut reported[id], true) => {
                    problems.push(describe(&path[start..], &edges, index));
                }
                _ => {}
            }
            let Some((id, taken)) = path.last_mut() else {
                break;
            };
            next = edges[*id].get(*taken).map(|edge| edge.to);
            *taken += 1;
            if next.is_none() {
                marks[*id] = Mark::Done;
                path.pop();
            }
        }
    }
    problems
}

fn describe(cycle: &[(usize, usize)], edges: &[Vec<Edge>], index: &Index<'_>) -> Diagnostic {
    let edge = |&(id, taken): &(usize, usize)| {
        let Edge { to, why } = edges[id][taken - 1];
        format!("{} {why} {}", index.key(id), index.key(to))
    };
    let steps: Vec<String> = match cycle
        .len()
        .checked_sub(SHOWN_EDGES)
        .filter(|&hidden| hidden > 0)
    {
        Some(hidden) => {
            let (head, tail) = (
                &cycle[..SHOWN_EDGES / 2],
                &cycle[SHOWN_EDGES / 2 + hidden..],
            );
            head.iter()
                .map(edge)
                .chain([format!("… {hidden} more …")])
                .chain(tail.iter().map(edge))
                .collect()
        }
        None => cycle.iter().map(edge).collect(),
    };
    let what = if cycle.len() == 1 {
        "this object refers to itself, which is a cycle"
    } else {
        "these objects form a cycle"
    };
    let problem = Diagnostic::new(
        Code::DependencyCycle,
        format!("{what}: {}", steps.join("; ")),
        "remove one of these edges",
    );
    index.objects[cycle[0].0].flag(&FieldPath::of(&["metadata", "name"]), problem)
}
