//! YAML as byte spans, and edits as splices. Only this module knows the YAML parser.
//!
//! The files here hold the span tree and read values from it. `read` builds the tree, and `edit`
//! changes the text. It is not a serializer for manifests, and it knows nothing of Kubernetes.

mod anchors;
mod comments;
mod edit;
mod error;
mod lines;
mod locate;
mod patch;
mod read;
mod scalar;
mod tree;
mod value;

pub(crate) use edit::{
    Change, Edit, Excerpt, Remark, Spelling, Splice, apply_splices, edit_text, flow, inline_field,
    keep_comments, makes, omit_document, omit_items, remarked, reshaped, rewrite, shared_spellings,
    unchecked_splices, with_remarks,
};
pub(crate) use error::SyntaxError;
pub(crate) use lines::Lines;
pub(crate) use patch::Patch;
pub use read::SharedTrees;
pub(crate) use read::{Encoding, NodeBudget, json_of};
pub(crate) use scalar::{is_number_in_go, retyped_by_yaml_1_1};
pub(crate) use tree::{Node, Tree};
pub(crate) use value::{IsText, Value};
