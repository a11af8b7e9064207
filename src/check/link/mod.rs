//! Checks on what a link points at.

pub(super) mod absent;
pub(super) mod addressable;
pub(super) mod default_namespace;
mod kept;
pub(super) mod kept_join;
pub(super) mod missing;
pub(super) mod near_miss;
pub(super) mod pending_hash;
mod refused;
pub(super) mod renamed_stand_in;
pub(super) mod retired_version;
pub(super) mod service_port;
pub(super) mod sought;
pub(super) mod stale_name;
pub(super) mod subject;
pub(super) mod target_missing;

use super::runner::Check::{EachLink, EachObject, Whole};
use super::runner::Needs::{Both, Mapping};
use super::runner::Table;

pub(super) const CHECKS: Table = &[
    (Both, EachObject(missing::check)),
    (Both, EachObject(refused::check)),
    (Mapping, EachLink(addressable::check)),
    (Mapping, Whole(near_miss::check)),
    (Both, EachObject(near_miss::check_selector)),
    (Both, Whole(target_missing::check)),
    (Both, EachLink(kept_join::check)),
    (Both, Whole(subject::check)),
    (Both, EachObject(retired_version::check)),
    (Mapping, EachLink(service_port::check)),
    (Both, EachLink(default_namespace::check)),
    (Both, EachObject(stale_name::check)),
    (Both, EachObject(pending_hash::check)),
    (Both, EachObject(renamed_stand_in::check)),
];
