//! The variable `values`: maps from several objects, each merged over those before it.

use std::sync::Arc;

use serde_json::Value as Json;

use super::view::{Hole, ObjectView};
use crate::diagnostic::Diagnostic;
use crate::path::{Data, FieldPath, Segment};
use crate::yaml;

pub(crate) struct Values {
    merged: Json,
    holes: Vec<(FieldPath, Hole)>,
}

impl Values {
    pub(crate) fn new() -> Self {
        Self {
            merged: Json::Object(serde_json::Map::new()),
            holes: Vec::new(),
        }
    }

    /// Merges the map at `path` of `source` over the values. A field that is a hole there stays one.
    pub(crate) fn lay_over(&mut self, source: &Arc<ObjectView>, path: &FieldPath) {
        let map = source.content.root().at(path).filter(|it| it.is_map());
        let mut layer = match map {
            Some(map) => map.to_json_at(path, source.content.is_text()),
            None => Json::Object(serde_json::Map::new()),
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
        if let Some(map) = map {
            self.note_disputes(source, path.0.len(), path, map);
            keep_names_as_spelt(map, &mut layer);
        }
        merge(&mut self.merged, layer);
    }

    /// Makes it an error to read this key, unless a later layer sets it.
    pub(crate) fn forbid(&mut self, key: &str, error: Diagnostic) {
        let path = FieldPath(vec![Segment::key(key)]);
        self.holes.insert(0, (path, Hole::Forbidden(error)));
    }

    /// A copy does not show how its fields were written, so those that appliers disagree on become holes.
    /// `value` is at `path` of `source`, of which the first `depth` segments lead to the layer.
    fn note_disputes(
        &mut self,
        source: &ObjectView,
        depth: usize,
        path: &FieldPath,
        value: yaml::Value<'_>,
    ) {
        for (segment, child) in value.children() {
            let path = path.child(segment);
            let overridden = source.overridden_key(&path, value).map(Hole::Forbidden);
            let is_name = matches!(path.0.last(), Some(Segment::Key(key)) if is_name(key));
            let number = || source.respelt_number(&path, child).filter(|_| !is_name);
            let doubtful = || source.doubtful_boolean(&path, child).or_else(number);
            match overridden.or_else(|| doubtful().map(Hole::Doubtful)) {
                Some(hole) => self.holes.push((FieldPath(path.0[depth..].to_vec()), hole)),
                None => self.note_disputes(source, depth, &path, child),
            }
        }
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

fn is_name(key: &str) -> bool {
    let key = key.to_ascii_lowercase();
    ["name", "namespace", "version"]
        .iter()
        .any(|end| key.ends_with(end))
}

/// `version: 1.10` is not the number 1.1, and `name: 1e3` is not a thousand.
fn keep_names_as_spelt(written: yaml::Value<'_>, copy: &mut Json) {
    for (written, item) in written
        .items()
        .zip(copy.as_array_mut().into_iter().flatten())
    {
        keep_names_as_spelt(written, item);
    }
    for (key, value) in copy.as_object_mut().into_iter().flatten() {
        let Some(written) = written.get(key) else {
            continue;
        };
        match (value.as_number(), written.text()) {
            (Some(number), Some(spelling)) if is_name(key) && number.to_string() != spelling => {
                *value = spelling.into()
            }
            _ => keep_names_as_spelt(written, value),
        }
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
