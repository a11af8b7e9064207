//! What we know of kpt.

pub(crate) mod kptfile;
pub(crate) mod order;
pub(crate) mod packages;
