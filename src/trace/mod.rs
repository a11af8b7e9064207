//! Follows an event along the graph's hops, and says yes, no or maybe of each place that it comes to.
//!
//! question → `ways` (what any event could do) → `walk` (what this one does) → `tree` → answer

mod answer;
mod ends;
mod faults;
mod follow;
mod gates;
mod policies;
mod question;
mod rows;
mod tree;
mod walk;
mod ways;

pub use answer::{Answer, Arrival, Place, Reached, Repeat, Row, Trace, Tree};
pub(crate) use follow::follow;
pub use question::{Goal, Question};
