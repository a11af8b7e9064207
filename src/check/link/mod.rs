//! Checks on what a link points at.

pub(super) mod absent;
pub(super) mod addressable;
pub(super) mod default_namespace;
mod kept;
pub(super) mod kept_join;
pub(super) mod missing;
pub(super) mod near_miss;
pub(super) mod pending_hash;
pub(super) mod renamed_stand_in;
pub(super) mod retired_version;
pub(super) mod service_port;
pub(super) mod sought;
pub(super) mod stale_name;
pub(super) mod subject;
pub(super) mod target_missing;
