//! Checks on what a link points at.

pub(super) mod addressable;
pub(super) mod default_namespace;
mod kept;
pub(super) mod missing;
pub(super) mod near_miss;
pub(super) mod service_port;
