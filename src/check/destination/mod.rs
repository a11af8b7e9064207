//! Checks on one Destination: what Knative's webhook refuses, and doubts about a URL that we wrote.

pub(super) mod ca_certs;
pub(super) mod fixed_field;
pub(super) mod long_host;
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
