//! The variable `values`: maps from several objects, each merged over those before it.

use std::sync::Arc;

use serde_json::Value as Json;

use super::view::{Hole, ObjectView};
use crate::path::{FieldPath, Segment};

pub(crate) struct Values {
    merged: Json,
    holes: Vec<(FieldPath, Hole)>,
}

impl Values {
    pub(crate) fn new(base: serde_json::Map<String, Json>) -> Self {
        Self {
            merged: Json::Object(base),
            holes: Vec::new(),
        }
    }

    /// Merges the map at `path` of `source` over the values. A field that is a hole there stays one.
    pub(crate) fn lay_over(&mut self, source: &Arc<ObjectView>, path: &FieldPath) {
        let layer = match source.content.root().at(path) {
            Some(map) if map.is_map() => map.to_json_at(path, source.content.is_text()),
            _ => Json::Object(serde_json::Map::new()),
        };
        self.holes.retain(|(at, _)| at.get_in(&layer).is_none());
        for (at, _) in &source.holes {
            if at == path {
                for (key, _) in layer.as_object().into_iter().flatten() {
                    self.link(source, path, &[Segment::key(key)]);
                }
            } else if let Some(inside) = at.0.strip_prefix(&path.0[..]) {
                self.link(source, path, inside);
            }
        }
        merge(&mut self.merged, layer);
    }

    fn link(&mut self, source: &Arc<ObjectView>, path: &FieldPath, inside: &[Segment]) {
        let hole = Hole::Link(Arc::clone(source), path.join(inside));
        self.holes.push((FieldPath(inside.to_vec()), hole));
    }

    pub(crate) fn into_view(self) -> ObjectView {
        let mut view = ObjectView::plain("values", self.merged);
        view.holes = self.holes;
        view
    }
}

/// Maps merge at every depth. Anything else is replaced.
fn merge(base: &mut Json, over: Json) {
    match (base, over) {
        (Json::Object(base), Json::Object(over)) => {
            for (key, value) in over {
                merge(base.entry(key).or_insert(Json::Null), value);
            }
        }
        (base, over) => *base = over,
    }
}
