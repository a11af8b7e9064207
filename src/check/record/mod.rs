//! Checks on what has happened to a Destination since it was resolved.

mod forgotten;
mod kept_after_update;
mod left_behind;
mod namespace_dropped;
pub(super) mod no_rule;
pub(super) mod outdated_url;
mod setter_lost;
mod shuffled;

use super::context::Needs::Both;
use super::runner::Check::{InObject, OfLink};
use super::runner::Table;

pub(super) const CHECKS: Table = &[
    (Both, OfLink(forgotten::check)),
    (Both, OfLink(namespace_dropped::check)),
    (Both, OfLink(kept_after_update::check)),
    (Both, InObject(left_behind::check)),
    (Both, InObject(setter_lost::check)),
    (Both, InObject(shuffled::check)),
];
