//! Conversions that guess from key names which scalars are text.

use serde_json::Value as Json;

use super::edit::{Edit, Excerpt, Spelling};
use super::error::SyntaxError;
use super::patch::Patch;
use super::read::json_of;
use super::tree::Node;
use super::value::Value;
use crate::path::{FieldPath, Segment};

/// True in places where Kubernetes has only strings, so that `name: 1e3` is not a number.
fn is_text(path: &[Segment]) -> bool {
    match path {
        [.., Segment::Key(map), Segment::Key(_)] if map == "labels" || map == "annotations" => true,
        [.., Segment::Key(key)] => key == "name" || key.ends_with("amespace"),
        _ => false,
    }
}

impl Node<'_> {
    pub(crate) fn to_json(self) -> Json {
        self.to_json_at(&FieldPath::default(), is_text)
    }
}

impl Spelling {
    pub(crate) fn value(&self, path: &FieldPath) -> Option<Json> {
        self.value_at(path, is_text)
    }
}

impl Excerpt {
    pub(crate) fn value(&self, object: Option<Node<'_>>) -> Option<Json> {
        self.value_at(object, &FieldPath::default(), is_text)
    }
}

pub(crate) fn value_of(text: &str) -> Result<Json, SyntaxError> {
    json_of(text, is_text)
}

pub(crate) fn apply_to_json(root: &mut Json, edits: &[Edit]) {
    let patch = Patch::new(edits);
    *root = Value::new(&*root, &patch).typed();
}
