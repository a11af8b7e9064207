//! What a path can be followed through.

use serde_json::Value as Json;

use super::field::{FieldPath, Segment};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Map,
    List,
    /// Null too.
    Scalar,
}

/// A cheap handle to a map, a list or a scalar.
pub(crate) trait Data: Copy {
    fn shape(self) -> Shape;

    fn child(self, segment: &Segment) -> Option<Self>;

    /// The entries of a map or the items of a list, in order.
    fn children(self) -> Vec<(Segment, Self)>;

    /// A copy of this value alone, with each scalar typed by how it is written.
    fn to_json(self) -> Json;
}

impl FieldPath {
    pub(crate) fn get_in<D: Data>(&self, root: D) -> Option<D> {
        self.0.iter().try_fold(root, D::child)
    }
}

impl Data for &Json {
    fn shape(self) -> Shape {
        match self {
            Json::Object(_) => Shape::Map,
            Json::Array(_) => Shape::List,
            _ => Shape::Scalar,
        }
    }

    fn child(self, segment: &Segment) -> Option<Self> {
        match segment {
            Segment::Key(key) => self.get(key.as_ref()),
            Segment::Index(index) => self.get(index),
        }
    }

    fn children(self) -> Vec<(Segment, Self)> {
        match self {
            Json::Array(items) => (0..).map(Segment::Index).zip(items).collect(),
            Json::Object(map) => map
                .iter()
                .map(|(key, value)| (Segment::key(key), value))
                .collect(),
            _ => Vec::new(),
        }
    }

    fn to_json(self) -> Json {
        self.clone()
    }
}
