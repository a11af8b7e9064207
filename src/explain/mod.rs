//! Describes the graph's edges as data, for `explain`.

mod derivation;
mod event_flow;
mod links;
pub(crate) mod naming;
mod object_name;
mod route;
pub(crate) mod routes;

pub(crate) use event_flow::is_drawn;
pub use event_flow::{EventFlow, FlowHop, FlowNode};
pub(crate) use links::{Faulty, Listed, Wired};
pub use object_name::{NameError, ObjectName};
pub(crate) use route::hide;
pub use route::{Deferral, Derivation, Direction, Fate, LinkKind, Part, Route};

pub(crate) fn list(wired: &Wired<'_>) -> (Vec<Route>, EventFlow) {
    let (routes, route_of) = routes::of(wired, &wired.secrets(), wired.links());
    let flow = event_flow::of(&wired.graph, &routes, &route_of, &wired.unit_of);
    (routes, flow)
}
