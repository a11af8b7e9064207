//! What a comparison gives.

use crate::diagnostic::{Finding, ObjectRef};
use crate::explain::{Route, Wired};
use crate::report::Report;

/// What [`check_then`](crate::check_then) hands on.
pub struct Checked<'w, 'a> {
    /// What the check has found.
    pub report: Report,
    pub(crate) wired: &'w Wired<'a>,
}

/// How the work tree differs from the base.
#[derive(Debug, Clone)]
pub struct Comparison {
    /// In the order of their holders.
    pub routes: Vec<RouteChange>,
    /// All routes that their holders have in the work tree.
    pub of_changed_holders: Vec<Route>,
    /// In the order of the consumers.
    pub consumers: Vec<ConsumerChange>,
    /// False if there were too many to find them all.
    pub has_all_consumers: bool,
    /// The errors and warnings that only the work tree has.
    pub new_findings: Vec<Finding>,
    /// Those that only the base has.
    pub fixed_findings: Vec<Finding>,
    /// What either side did not judge.
    pub gaps: Vec<Gap>,
}

impl Comparison {
    /// True if events will go another way. A finding alone is no change.
    pub fn has_changes(&self) -> bool {
        !self.routes.is_empty() || !self.consumers.is_empty()
    }

    /// False if there may be changes that it does not have.
    pub fn is_complete(&self) -> bool {
        !self.gaps.iter().any(|it| it.may_hide_change)
    }
}

/// A route's `units` are those that have this change, by their places in the report of its own side.
#[derive(Debug, Clone)]
pub enum RouteChange {
    /// Only the work tree has it.
    Added(Route),
    /// Only the base has it.
    Removed(Route),
    /// As it is in the base, and then in the work tree.
    Changed(Box<Route>, Route),
}

impl RouteChange {
    /// The route in its latest form.
    pub fn route(&self) -> &Route {
        match self {
            Self::Added(route) | Self::Removed(route) | Self::Changed(_, route) => route,
        }
    }
}

/// A consumer that a producer's events can reach on only one side.
#[derive(Debug, Clone)]
pub struct ConsumerChange {
    /// The consumer, if it is an object.
    pub consumer: Option<ObjectRef>,
    /// Or else its URL.
    pub uri: Option<String>,
    /// A source, or a program that sends.
    pub producer: ObjectRef,
    /// True if that side is the work tree.
    pub is_gained: bool,
    /// The producer's units in which that is so, by their places in the report of that side.
    pub units: Vec<usize>,
}

/// Where something is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    /// Only in the base.
    Base,
    /// Only in the work tree.
    WorkTree,
    /// In each of them.
    Both,
}

/// Something that was not judged.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Gap {
    /// Where it was not judged.
    pub side: Side,
    /// The file, or the one that defines the overlay, the chart or the package. It may be empty.
    pub path: String,
    /// Why.
    pub reason: String,
    /// It may hold wiring, and is not known to be the same on both sides.
    pub may_hide_change: bool,
}
