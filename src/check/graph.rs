//! Finds cycles among objects, in linear time and without recursion.

use crate::object::{Index, ObjectId, PerObject};

/// A longer cycle is shown by its two ends.
const SHOWN_EDGES: usize = 40;

#[derive(Debug, Clone, Copy)]
pub(super) struct Edge {
    pub(super) to: ObjectId,
    /// Such as "depends on".
    pub(super) verb: &'static str,
}

pub(super) struct Cycle {
    pub(super) start: ObjectId,
    /// Its edge leads back to `start`.
    pub(super) last: ObjectId,
    pub(super) length: usize,
    pub(super) description: String,
}

#[derive(Clone, Copy, Default)]
enum Visit {
    #[default]
    NotYet,
    /// At this place of the current path.
    OnPath(usize),
    /// All of its edges have been taken, or a cycle that starts at it has been found.
    Done,
}

/// An object on the current path.
struct Stop {
    id: ObjectId,
    edges: Vec<Edge>,
    taken: usize,
}

/// The cycles that can be reached from `roots`. No two start at one object.
pub(super) fn cycles(
    index: &Index<'_>,
    roots: impl Iterator<Item = ObjectId>,
    edges_of: impl Fn(ObjectId) -> Vec<Edge>,
) -> Vec<Cycle> {
    let mut visits: PerObject<Visit> = PerObject::filled(index.objects.len());
    let mut cycles = Vec::new();
    let mut path: Vec<Stop> = Vec::new();
    for root in roots {
        let mut next = Some(root);
        while let Some(id) = next {
            match visits[id] {
                Visit::NotYet => {
                    visits[id] = Visit::OnPath(path.len());
                    path.push(Stop {
                        id,
                        edges: edges_of(id),
                        taken: 0,
                    });
                }
                Visit::OnPath(start) => {
                    visits[id] = Visit::Done;
                    cycles.push(describe(&path[start..], index));
                }
                Visit::Done => {}
            }
            next = advance(&mut path, &mut visits);
        }
    }
    cycles
}

/// Takes the next edge, going back along the path until there is one.
fn advance(path: &mut Vec<Stop>, visits: &mut PerObject<Visit>) -> Option<ObjectId> {
    loop {
        let stop = path.last_mut()?;
        if let Some(edge) = stop.edges.get(stop.taken) {
            stop.taken += 1;
            return Some(edge.to);
        }
        visits[stop.id] = Visit::Done;
        path.pop();
    }
}

fn describe(stops: &[Stop], index: &Index<'_>) -> Cycle {
    let step = |stop: &Stop| {
        let Edge { to, verb } = stop.edges[stop.taken - 1];
        format!("{} {verb} {}", index.key(stop.id), index.key(to))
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
