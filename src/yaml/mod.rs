//! YAML as byte spans, and edits as splices. Only this module knows the YAML parser.
//!
//! It is not a serializer for manifests: text that was read is never written again from its values.

#![allow(dead_code, unused_imports)]

mod chunks;
mod compare;
mod edit;
mod emit;
mod encoding;
mod excerpt;
mod guess;
mod layout;
mod lines;
mod locate;
mod parse;
mod patch;
mod scalar;
mod shared;
mod splice;
mod tree;
mod value;

pub(crate) use edit::{Change, Edit, Spelling, edit_text, rewrite, unchecked_splices};
pub(crate) use emit::{flow, inline_field};
pub(crate) use encoding::Encoding;
pub(crate) use excerpt::Excerpt;
pub(crate) use guess::{apply_to_json, value_of};
pub(crate) use lines::Lines;
pub(crate) use parse::SyntaxError;
pub(crate) use patch::Patch;
pub(crate) use scalar::retyped_by_yaml_1_1;
pub(crate) use shared::shared_spellings;
pub(crate) use splice::{Splice, apply_splices};
pub(crate) use tree::{Node, Tree};
pub(crate) use value::{IsText, Value, json_of};
