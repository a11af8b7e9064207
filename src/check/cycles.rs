//! Finds cycles among objects, in linear time and without recursion.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// A longer cycle is shown by its two ends.
const SHOWN_EDGES: usize = 40;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Step<N> {
    pub(crate) to: N,
    /// Such as "depends on".
    pub(crate) verb: &'static str,
}

pub(crate) struct Cycle<N> {
    pub(crate) start: N,
    /// Its edge leads back to `start`.
    pub(crate) last: N,
    pub(crate) length: usize,
    pub(crate) description: String,
}

#[derive(Clone, Copy, Default)]
enum Visit {
    #[default]
    NotYet,
    /// At this place of the current path.
    OnPath(usize),
    /// All of its edges have been taken.
    Done,
}

/// An object on the current path.
struct Stop<N> {
    id: N,
    edges: Vec<Step<N>>,
    taken: usize,
}

/// The cycles that can be reached from `roots`, one for each edge that leads back. `is_wanted` gets
/// the `last` and the `start` of each.
pub(crate) fn find<N: Copy + Eq + Hash>(
    roots: impl Iterator<Item = N>,
    edges_of: impl Fn(N) -> Vec<Step<N>>,
    name: impl Fn(N) -> String,
    mut is_wanted: impl FnMut(N, N) -> bool,
) -> Vec<Cycle<N>> {
    let mut visits: FxHashMap<N, Visit> = FxHashMap::default();
    let mut cycles = Vec::new();
    let mut path: Vec<Stop<N>> = Vec::new();
    for root in roots {
        let mut next = Some(root);
        while let Some(id) = next {
            let visit = visits.entry(id).or_default();
            match *visit {
                Visit::NotYet => {
                    *visit = Visit::OnPath(path.len());
                    path.push(Stop {
                        id,
                        edges: edges_of(id),
                        taken: 0,
                    });
                }
                Visit::OnPath(start) if path.last().is_some_and(|it| is_wanted(it.id, id)) => {
                    cycles.push(describe(&path[start..], &name));
                }
                Visit::OnPath(_) | Visit::Done => {}
            }
            next = advance(&mut path, &mut visits);
        }
    }
    cycles
}

/// Takes the next edge, going back along the path until there is one.
fn advance<N: Copy + Eq + Hash>(
    path: &mut Vec<Stop<N>>,
    visits: &mut FxHashMap<N, Visit>,
) -> Option<N> {
    loop {
        let stop = path.last_mut()?;
        if let Some(edge) = stop.edges.get(stop.taken) {
            stop.taken += 1;
            return Some(edge.to);
        }
        visits.insert(stop.id, Visit::Done);
        path.pop();
    }
}

fn describe<N: Copy>(stops: &[Stop<N>], name: &impl Fn(N) -> String) -> Cycle<N> {
    let step = |stop: &Stop<N>| {
        let Step { to, verb } = stop.edges[stop.taken - 1];
        format!("{} {verb} {}", name(stop.id), name(to))
    };
    let hidden = stops.len().saturating_sub(SHOWN_EDGES);
    let (head, rest) = stops.split_at(stops.len().min(SHOWN_EDGES / 2));
    let mut steps: Vec<String> = head.iter().map(step).collect();
    if hidden > 0 {
        steps.push(format!("… {hidden} more …"));
    }
    steps.extend(rest[hidden..].iter().map(step));
    Cycle {
        start: stops[0].id,
        last: stops[stops.len() - 1].id,
        length: stops.len(),
        description: steps.join("; "),
    }
}
