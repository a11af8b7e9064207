//! What we know of kpt.

pub(super) mod kptfile;
pub(super) mod order;
pub(super) mod packages;
