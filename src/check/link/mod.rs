//! Checks on what a link points at.

mod addressable;
mod default_namespace;

mod kept_join;
pub(super) mod missing;
mod refused;
mod refused_reference;
pub(super) mod renamed_stand_in;
mod retired_version;
pub(super) mod selected;
mod service_of_workload;
pub(super) mod subject;
mod unusable;

use super::context::Needs::{Both, Mapping};
use super::runner::Check::{InObject, InPackage, OfLink, OfObject, OfPointer};
use super::runner::Table;

pub(super) const CHECKS: Table = &[
    (Both, InObject(missing::check)),
    (Both, OfObject(refused::check)),
    (Both, OfPointer(refused::check_subject)),
    (Both, OfPointer(refused_reference::check)),
    (Both, InObject(refused_reference::check_policy)),
    (Both, OfPointer(unusable::check)),
    (Mapping, OfLink(addressable::check)),
    (Both, OfLink(kept_join::check)),
    (Both, InPackage(subject::check)),
    (Both, InObject(retired_version::check)),
    (Both, OfLink(default_namespace::check)),
    (Both, InObject(renamed_stand_in::check)),
];
