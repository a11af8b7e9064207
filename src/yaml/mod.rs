//! YAML as byte spans, and edits as splices. Only this module knows the YAML parser.
//!
//! It is not a serializer for manifests: text that was read is never written again from its values.

mod chunks;
mod edit;
mod emit;
mod encoding;
mod excerpt;
mod layout;
mod lines;
mod locate;
mod parse;
mod scalar;
mod shared;
mod splice;
mod tree;
mod value;

pub(crate) use edit::{
    Change, Edit, Spelling, apply_to_json, edit_text, rewrite, unchecked_splices,
};
pub(crate) use emit::{flow, inline_field};
pub(crate) use encoding::Encoding;
pub(crate) use excerpt::Excerpt;
pub(crate) use lines::Lines;
pub(crate) use parse::SyntaxError;
pub(crate) use scalar::retyped_by_yaml_1_1;
pub(crate) use shared::shared_spellings;
pub(crate) use splice::{Splice, apply_splices};
pub(crate) use tree::{Node, Tree};

/// The value of a small YAML text, such as one inside an annotation or a ConfigMap.
pub(crate) fn value_of(text: &str) -> Result<serde_json::Value, SyntaxError> {
    let tree = Tree::parse_unambiguous(text)?;
    Ok(tree
        .documents()
        .next()
        .map_or(serde_json::Value::Null, Node::to_json))
}
