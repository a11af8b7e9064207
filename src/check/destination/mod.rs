//! Checks on one Destination: what Knative's webhook refuses, and doubts about a URL that we wrote.

mod ca_certs;
mod dropped_key;
mod fixed_field;
mod long_host;
mod misspelt_holder;
mod other_namespace;
mod placeholder;
mod ref_group;
mod ref_keys;
mod schema;
mod shape;
mod strings;
mod target_absent;
mod unfilled_address;
mod uri;

use super::context::Needs::{Both, FinalObjects};
use super::runner::Check::{InLink, InObject, OfLink, OfObject};
use super::runner::Table;

pub(super) const CHECKS: Table = &[
    (FinalObjects, OfLink(shape::check_ref)),
    (FinalObjects, OfLink(shape::check)),
    (FinalObjects, OfLink(uri::check)),
    (FinalObjects, OfLink(ca_certs::check)),
    (Both, InLink(ref_keys::check)),
    (Both, InObject(dropped_key::check)),
    (Both, OfLink(ref_group::check)),
    (Both, InLink(strings::check)),
    (Both, OfLink(other_namespace::check)),
    (Both, OfLink(placeholder::check)),
    (Both, OfLink(fixed_field::check)),
    (Both, OfLink(long_host::check)),
    (Both, OfLink(target_absent::check)),
    (Both, OfLink(unfilled_address::check)),
    (Both, OfObject(misspelt_holder::check)),
];
