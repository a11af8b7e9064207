//! The value that a node stands for.

use serde_json::Value as Json;

use super::scalar;
use super::tree::{Kind, Node};
use crate::path::{FieldPath, Segment};

const TEXT_MAPS: [&str; 2] = ["labels", "annotations"];

impl Node<'_> {
    pub(crate) fn to_json(self) -> Json {
        self.json(false)
    }

    /// The value that this node would have at `path` of an object.
    pub(super) fn to_json_at(self, path: &FieldPath) -> Json {
        let key = |from_end: usize| match path.0.iter().nth_back(from_end) {
            Some(Segment::Key(key)) => key.as_ref(),
            _ => "",
        };
        self.json(self.is_text_under(key(0), TEXT_MAPS.contains(&key(1))))
    }

    /// True in places where Kubernetes has only strings, so that `name: 1e3` is not a number.
    fn is_text_under(self, key: &str, in_text_map: bool) -> bool {
        if self.is_map() {
            TEXT_MAPS.contains(&key)
        } else {
            in_text_map || key == "name" || key.ends_with("amespace")
        }
    }

    fn json(self, as_text: bool) -> Json {
        if self.is_map() {
            let entries = self.entries();
            let mut map = serde_json::Map::with_capacity(entries.len());
            for (key, value) in entries {
                map.insert(
                    key.to_owned(),
                    value.json(value.is_text_under(key, as_text)),
                );
            }
            return Json::Object(map);
        }
        match self.resolved().as_str() {
            _ if self.is_list() => self.items().map(Self::to_json).collect(),
            Some(text) if as_text || !self.resolved().is_plain() => Json::from(text),
            Some(text) => scalar::typed(text),
            None if self.kind() == Kind::Alias => self.resolved().json(as_text),
            None => Json::Null,
        }
    }
}
