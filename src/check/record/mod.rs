//! Checks on what has happened to a Destination since it was resolved.

pub(super) mod forgotten;
pub(super) mod kept_after_update;
pub(super) mod left_behind;
pub(super) mod namespace_dropped;
pub(super) mod no_rule;
pub(super) mod outdated_url;
pub(super) mod setter_lost;
pub(super) mod shuffled;

use super::context::Needs::Both;
use super::runner::Check::{EachLink, EachObject};
use super::runner::Table;

pub(super) const CHECKS: Table = &[
    (Both, EachLink(forgotten::check)),
    (Both, EachLink(namespace_dropped::check)),
    (Both, EachLink(kept_after_update::check)),
    (Both, EachObject(left_behind::check)),
    (Both, EachObject(setter_lost::check)),
    (Both, EachObject(shuffled::check)),
];
