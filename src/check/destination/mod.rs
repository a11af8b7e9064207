//! Checks on one Destination: what Knative's webhook refuses, and doubts about a URL that we wrote.

pub(super) mod ca_certs;
mod dropped_key;
pub(super) mod fixed_field;
pub(super) mod long_host;
mod misspelt_holder;
pub(super) mod other_namespace;
pub(super) mod placeholder;
pub(super) mod ref_group;
pub(super) mod ref_keys;
mod schema;
pub(super) mod shape;
pub(super) mod strings;
pub(super) mod target_absent;
pub(super) mod unfilled_address;
pub(super) mod uri;

use super::context::Needs::{Both, FinalObjects};
use super::runner::Check::{EachLink, EachObject};
use super::runner::Table;

pub(super) const CHECKS: Table = &[
    (FinalObjects, EachLink(shape::check)),
    (FinalObjects, EachLink(uri::check)),
    (FinalObjects, EachLink(ca_certs::check)),
    (Both, EachLink(ref_keys::check)),
    (Both, EachObject(dropped_key::check)),
    (Both, EachLink(ref_group::check)),
    (Both, EachLink(strings::check)),
    (Both, EachLink(other_namespace::check)),
    (Both, EachLink(placeholder::check)),
    (Both, EachLink(fixed_field::check)),
    (Both, EachLink(long_host::check)),
    (Both, EachLink(target_absent::check)),
    (Both, EachLink(unfilled_address::check)),
    (Both, EachObject(misspelt_holder::check)),
];
