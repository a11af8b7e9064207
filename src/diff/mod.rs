//! Compares two checks: that of a base, and that of the work tree.

mod consumers;
mod findings;
mod gaps;
mod model;
mod net;
mod pairing;
mod reach;
mod routes;
mod sketch;

pub use findings::keep_new_findings;
pub use gaps::gaps;
pub use model::{Checked, Comparison, ConsumerChange, Gap, RouteChange, Side};
use pairing::SharedUnits;
use rustc_hash::FxHashSet;
use sketch::Sketched;

use crate::diagnostic::ObjectKey;

/// Most links are the same on both sides, so only the others are described.
pub fn compare(base: &Checked<'_, '_>, now: &Checked<'_, '_>) -> Comparison {
    let shared = SharedUnits::new(&base.report, &now.report);
    let (old, new) = (Sketched::of(base, &shared), Sketched::of(now, &shared));
    let mut gaps = gaps(&base.report, &now.report);
    let routes = match sketch::unlike_routes(&old, &new) {
        Ok((old_routes, new_routes)) => routes::changes(
            (&old_routes, &old.shared_units),
            (&new_routes, &new.shared_units),
        ),
        Err(count) => {
            gaps.insert(0, gaps::too_many_links(count));
            Vec::new()
        }
    };
    let holders: FxHashSet<ObjectKey<'_>> =
        routes.iter().map(|it| it.route().holder.key()).collect();
    let (consumers, has_all_consumers) = consumers::changes(&old, &new, &holders);
    Comparison {
        of_changed_holders: new.routes_of(&holders),
        routes,
        consumers,
        has_all_consumers,
        new_findings: findings::only_in(&now.report, &base.report),
        fixed_findings: findings::only_in(&base.report, &now.report),
        gaps,
    }
}
