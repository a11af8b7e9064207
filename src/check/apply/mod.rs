//! Judges offline what `kpt live apply` will make of the package.

mod absent_field;
mod absent_source;
mod annotation_size;
mod applier;
mod conflicts;
mod cycle;
mod depends_on;
mod final_token;
mod local_config;
mod orphaned_token;
mod outdated_mutation;
mod pasted_type;
pub(super) mod setter;
mod source;
mod source_field;
mod source_path;
mod target_path;

use super::context::Needs::{Both, FinalObjects};
use super::runner::Check::{InObject, InPackage, OfMutation, OfObject};
use super::runner::Table;

pub(super) const CHECKS: Table = &[
    (FinalObjects, OfObject(local_config::check)),
    (FinalObjects, InObject(depends_on::check)),
    (FinalObjects, OfMutation(source_path::check)),
    (FinalObjects, InObject(target_path::check)),
    (Both, InObject(source::check)),
    (Both, InPackage(absent_source::check)),
    (Both, OfMutation(source_field::check)),
    (Both, OfMutation(absent_field::check)),
    (Both, OfMutation(pasted_type::check)),
    (Both, InObject(orphaned_token::check)),
    (Both, InObject(outdated_mutation::check)),
    (Both, OfMutation(final_token::check)),
    (Both, OfObject(annotation_size::check)),
    (Both, InPackage(cycle::check)),
];
