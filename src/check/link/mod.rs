//! Checks on what a link points at.

pub(super) mod addressable;
pub(super) mod default_namespace;
mod kept;
pub(super) mod kept_join;
pub(super) mod missing;
mod refused;
mod refused_reference;
pub(super) mod renamed_stand_in;
pub(super) mod retired_version;
pub(super) mod selected;
mod service_of_workload;
pub(super) mod subject;
mod unusable;

use super::context::Needs::{Both, Mapping};
use super::runner::Check::{EachLink, EachObject, Whole};
use super::runner::Table;

pub(super) const CHECKS: Table = &[
    (Both, EachObject(missing::check)),
    (Both, EachObject(refused::check)),
    (Both, EachObject(refused_reference::check)),
    (Both, EachObject(unusable::check)),
    (Mapping, EachLink(addressable::check)),
    (Both, EachLink(kept_join::check)),
    (Both, Whole(subject::check)),
    (Both, EachObject(retired_version::check)),
    (Both, EachLink(default_namespace::check)),
    (Both, EachObject(renamed_stand_in::check)),
];
