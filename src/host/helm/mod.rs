//! What we know of Helm.
//!
//! A release is rendered by the real `helm template`, from a copy that is safe to render:
//!
//! chart → release → rendering → authorship

mod authorship;
mod blanks;
pub(crate) mod chart;
mod failure;
pub(crate) mod release;
pub(crate) mod rendering;
pub(crate) mod unknown;
