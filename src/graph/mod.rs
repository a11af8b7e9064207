//! One graph of every unit's objects and links. Checks, `explain`, `trace` and `diff` read it, so they cannot disagree.

pub(crate) mod alternatives;
pub(crate) mod check;
pub(crate) mod closure;
mod cluster_url;
mod edge;
mod edges;
pub(crate) mod flow;
mod model;
mod name_patterns;
mod nodes;
mod presence;
mod suppliers;
mod texts;

pub(crate) use edge::{Edge, Presence, Via};
pub(crate) use model::Graph;
pub(crate) use nodes::NodeId;
use presence::Asker;
