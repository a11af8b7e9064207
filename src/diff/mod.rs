//! Compares the reports of two checks: that of a base, and that of the work tree.

mod consumers;
mod filters;
mod findings;
mod gaps;
mod model;
mod pairing;
mod reach;
mod routes;

pub use findings::keep_new_findings;
pub use gaps::gaps;
pub use model::{Comparison, ConsumerChange, Gap, RouteChange, Side};

use crate::report::Report;

/// Both reports must have been made with [`Options::lists_routes`](crate::Options::lists_routes).
pub fn compare<'r>(base: &'r Report, now: &'r Report) -> Comparison<'r> {
    let routes = routes::changes(base, now);
    let (consumers, has_all_consumers) = consumers::changes(base, now, &routes);
    Comparison {
        routes,
        consumers,
        has_all_consumers,
        new_findings: findings::only_in(now, base),
        fixed_findings: findings::only_in(base, now),
        gaps: gaps(base, now),
    }
}
