//! Describes the graph's edges as data, for `explain`.

mod derivation;
mod naming;
mod route;
mod routes;

pub use route::{Deferral, Derivation, Direction, Fate, LinkKind, Part, Route};
pub(crate) use routes::{Faulty, routes};
