//! Judges offline what `kpt live apply` will make of the package.

pub(super) mod absent_field;
pub(super) mod absent_source;
pub(super) mod annotation_size;
mod applier;
mod conflicts;
pub(super) mod cycle;
pub(super) mod depends_on;
pub(super) mod final_token;
pub(super) mod local_config;
pub(super) mod orphaned_token;
pub(super) mod pasted_type;
pub(super) mod setter;
pub(super) mod source;
pub(super) mod source_field;
pub(super) mod source_path;
pub(super) mod target_path;
pub(super) mod token_needs_kpt;
