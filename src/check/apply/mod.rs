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
mod outdated_mutation;
pub(super) mod pasted_type;
pub(super) mod setter;
pub(super) mod source;
pub(super) mod source_field;
pub(super) mod source_path;
pub(super) mod target_path;

use super::context::Needs::{Both, FinalObjects};
use super::runner::Check::{EachObject, Whole};
use super::runner::Table;

pub(super) const CHECKS: Table = &[
    (FinalObjects, EachObject(local_config::check)),
    (FinalObjects, EachObject(depends_on::check)),
    (FinalObjects, EachObject(source_path::check)),
    (FinalObjects, EachObject(target_path::check)),
    (Both, EachObject(source::check)),
    (Both, Whole(absent_source::check)),
    (Both, EachObject(source_field::check)),
    (Both, EachObject(absent_field::check)),
    (Both, EachObject(pasted_type::check)),
    (Both, EachObject(orphaned_token::check)),
    (Both, EachObject(outdated_mutation::check)),
    (Both, EachObject(final_token::check)),
    (Both, EachObject(annotation_size::check)),
    (Both, Whole(cycle::check)),
];
