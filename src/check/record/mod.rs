//! Checks on what has happened to a Destination since it was resolved.

pub(super) mod forgotten;
pub(super) mod kept_after_update;
pub(super) mod left_behind;
pub(super) mod namespace_dropped;
pub(super) mod no_rule;
pub(super) mod outdated_url;
pub(super) mod setter_lost;
pub(super) mod shuffled;
