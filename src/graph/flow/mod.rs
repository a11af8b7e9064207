//! How events move along the graph's links. The loop check, `trace` and the charts all read this.

mod derive;
mod hop;
mod model;

pub(super) use derive::givers;
pub use hop::HopKind;
pub(crate) use hop::{Hop, Stop, StopId};
pub(crate) use model::{Flow, nodes_at};
