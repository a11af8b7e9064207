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
pub(crate) use routes::{Faulty, routes};
