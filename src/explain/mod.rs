//! Describes the graph's edges as data, for `explain`.

mod derivation;
mod event_facts;
mod event_flow;
pub(crate) mod naming;
mod object_name;
mod route;
mod routes;

pub(crate) use event_facts::EventFacts;
pub use event_flow::{EventFlow, FlowHop, FlowNode};
pub use object_name::{NameError, ObjectName};
pub use route::{Deferral, Derivation, Direction, Fate, LinkKind, Part, Route};
pub(crate) use routes::Faulty;

use crate::graph::Graph;

/// What the links are listed for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Explanation,
    Comparison,
}

/// `unit_of` gives the place in the report of each pass's unit.
pub(crate) fn list(
    graph: &Graph<'_>,
    faulty: &Faulty,
    unit_of: &[usize],
    purpose: Purpose,
) -> (Vec<Route>, EventFlow, EventFacts) {
    let names = &mut naming::Names::new(graph);
    let (routes, route_of) = routes::of(graph, names, faulty, unit_of);
    let listed = (&routes[..], &route_of[..]);
    let flow = event_flow::of(
        graph,
        names,
        listed,
        unit_of,
        purpose == Purpose::Explanation,
    );
    let facts = match purpose {
        Purpose::Explanation => EventFacts::default(),
        Purpose::Comparison => EventFacts::of(graph, names, listed, unit_of),
    };
    (routes, flow, facts)
}
