//! The value that a node stands for, now or after a patch. Nothing is copied until it is asked for.

use std::borrow::Cow;

use serde_json::Value as Json;

use super::patch::{Override, Patch};
use super::scalar;
use super::tree::Node;
use crate::path::{Data, FieldPath, Segment, Shape};

/// Says whether the scalar at a path is text, however much it looks like a number or a boolean.
pub(crate) type IsText = fn(&[Segment]) -> bool;

/// A node as it will be after a patch.
#[derive(Clone, Copy)]
pub(crate) struct Value<'v> {
    base: Base<'v>,
    patch: Option<&'v Patch>,
}

#[derive(Clone, Copy)]
enum Base<'v> {
    Written(Node<'v>),
    Given(&'v Json),
}

impl<'v> From<Node<'v>> for Value<'v> {
    fn from(node: Node<'v>) -> Self {
        Self {
            base: Base::Written(node.resolved()),
            patch: None,
        }
    }
}

impl<'v> From<&'v Json> for Value<'v> {
    fn from(json: &'v Json) -> Self {
        Self {
            base: Base::Given(json),
            patch: None,
        }
    }
}

impl<'v> Value<'v> {
    /// `base` is a [`Node`] or a `&Json`.
    pub(crate) fn new(base: impl Into<Self>, patch: &'v Patch) -> Self {
        Self {
            base: base.into().base,
            patch: Some(patch),
        }
    }

    /// The node, if this value is written in the text. A patch may still change what is inside it.
    pub(crate) fn as_node(self) -> Option<Node<'v>> {
        match self.base {
            Base::Written(node) if !self.becomes_map() => Some(node),
            _ => None,
        }
    }

    /// The node, if this value is written in the text and nothing in it is patched.
    pub(super) fn as_unpatched(self) -> Option<Node<'v>> {
        self.as_node().filter(|_| self.patch.is_none())
    }

    fn was_null(self) -> bool {
        match self.base {
            Base::Written(node) => node.is_null(),
            Base::Given(json) => json.is_null(),
        }
    }

    fn becomes_map(self) -> bool {
        self.patch.is_some_and(|patch| patch.makes_map) && self.was_null()
    }

    pub(crate) fn is_null(self) -> bool {
        self.was_null() && !self.becomes_map()
    }

    pub(crate) fn is_map(self) -> bool {
        self.shape() == Shape::Map
    }

    pub(crate) fn is_list(self) -> bool {
        self.shape() == Shape::List
    }

    /// The text of a scalar other than null. A number that was given as JSON has no text to
    /// borrow; [`Self::text`] has it.
    pub(crate) fn as_str(self) -> Option<&'v str> {
        match self.base {
            Base::Written(node) => node.as_str(),
            Base::Given(Json::Bool(true)) => Some("true"),
            Base::Given(Json::Bool(false)) => Some("false"),
            Base::Given(json) => json.as_str(),
        }
    }

    /// The text of a string that was given as JSON.
    pub(super) fn as_given_string(self) -> Option<&'v str> {
        match self.base {
            Base::Given(json) => json.as_str(),
            Base::Written(_) => None,
        }
    }

    /// The text of any scalar other than null.
    pub(crate) fn text(self) -> Option<Cow<'v, str>> {
        match self.base {
            Base::Given(Json::Number(number)) => Some(Cow::Owned(number.to_string())),
            _ => self.as_str().map(Cow::Borrowed),
        }
    }

    /// The value of a scalar. Null stays null, even `as_text`.
    pub(crate) fn scalar(self, as_text: bool) -> Option<Json> {
        if self.is_null() {
            return Some(Json::Null);
        }
        let text = self.text()?;
        Some(match self.base {
            Base::Written(node) if node.is_plain() && !as_text => scalar::typed(&text),
            Base::Given(json) if !as_text => json.clone(),
            _ => Json::from(text),
        })
    }

    pub(crate) fn get(self, key: &str) -> Option<Self> {
        if !self.is_map() {
            return None;
        }
        let before = match self.base {
            Base::Written(node) => node.get(key).map(Self::from),
            Base::Given(json) => json.get(key).map(Self::from),
        };
        Self::after(before, self.patch.and_then(|patch| patch.of_key(key)))
    }

    fn item(self, index: usize) -> Option<Self> {
        let before = match self.base {
            Base::Written(node) => node.written_item(index)?.into(),
            Base::Given(json) => json.get(index)?.into(),
        };
        Self::after(
            Some(before),
            self.patch.and_then(|patch| patch.of_item(index)),
        )
    }

    pub(crate) fn at(self, path: &FieldPath) -> Option<Self> {
        path.get_in(self)
    }

    /// The keys and values of a map. New keys come last.
    pub(crate) fn entries(self) -> Vec<(&'v str, Self)> {
        let before: Vec<(&str, Self)> = match self.base {
            Base::Written(node) => {
                let entries = node.entries().into_iter();
                entries.map(|(key, node)| (key, node.into())).collect()
            }
            Base::Given(json) => {
                let entries = json.as_object().into_iter().flatten();
                entries.map(|(key, json)| (&**key, json.into())).collect()
            }
        };
        let Some(patch) = self.patch.filter(|_| self.is_map()) else {
            return before;
        };
        let mut entries = Vec::with_capacity(before.len() + patch.keys.len());
        for &(key, value) in &before {
            if let Some(value) = Self::after(Some(value), patch.of_key(key)) {
                entries.push((key, value));
            }
        }
        for (key, change) in &patch.keys {
            let is_new = match self.base {
                Base::Written(node) => node.get(key).is_none(),
                Base::Given(json) => json.get(key.as_ref()).is_none(),
            };
            if is_new && let Some(value) = Self::after(None, Some(change)) {
                entries.push((key, value));
            }
        }
        entries
    }

    /// The items of a list. Anything else has none.
    pub(crate) fn items(self) -> impl Iterator<Item = Self> + Clone {
        let (written, given) = match self.base {
            Base::Written(node) => (Some(node.items()), None),
            Base::Given(json) => (None, json.as_array()),
        };
        let written = written.into_iter().flatten().map(Self::from);
        let given = given.into_iter().flatten().map(Self::from);
        let items = written.chain(given).enumerate();
        items.filter_map(move |(index, item)| {
            let change = self.patch.and_then(|patch| patch.of_item(index));
            Self::after(Some(item), change)
        })
    }

    /// What becomes of a child, which may be absent before or after.
    fn after(before: Option<Self>, change: Option<&'v Override>) -> Option<Self> {
        match change {
            None => before,
            Some(Override::Removed) => None,
            Some(Override::Set(json)) => Some(json.into()),
            Some(Override::Inside(patch)) => match before {
                Some(before) => Some(Self::new(before, patch)),
                None if patch.makes_map => Some(Self::new(&Json::Null, patch)),
                None => None,
            },
        }
    }

    /// A copy in which each scalar has the type that its spelling gives it.
    pub(crate) fn typed(self) -> Json {
        self.to_json_at(&FieldPath::default(), |_| false)
    }

    /// A copy of this value, which is at `at` in its object.
    pub(crate) fn to_json_at(self, at: &FieldPath, is_text: IsText) -> Json {
        self.convert(&mut at.0.clone(), is_text)
    }

    fn convert(self, path: &mut Vec<Segment>, is_text: IsText) -> Json {
        let mut convert_child = |segment, child: Self| {
            path.push(segment);
            let json = child.convert(path, is_text);
            path.pop();
            json
        };
        match self.shape() {
            Shape::Map => {
                let entries = self.entries().into_iter();
                entries
                    .map(|(key, value)| (key, convert_child(Segment::key(key), value)))
                    .collect()
            }
            Shape::List => {
                let items = self.items().enumerate();
                items
                    .map(|(index, item)| convert_child(Segment::Index(index), item))
                    .collect()
            }
            Shape::Scalar => self.scalar(is_text(path)).unwrap_or_default(),
        }
    }
}

impl Data for Value<'_> {
    fn shape(self) -> Shape {
        match self.base {
            _ if self.becomes_map() => Shape::Map,
            Base::Written(node) => node.shape(),
            Base::Given(json) => json.shape(),
        }
    }

    fn child(self, segment: &Segment) -> Option<Self> {
        match segment {
            Segment::Key(key) => self.get(key),
            Segment::Index(index) => self.item(*index),
        }
    }

    fn children(self) -> Vec<(Segment, Self)> {
        if self.is_list() {
            return (0..).map(Segment::Index).zip(self.items()).collect();
        }
        let entries = self.entries().into_iter();
        entries
            .map(|(key, value)| (Segment::key(key), value))
            .collect()
    }

    fn to_json(self) -> Json {
        self.typed()
    }
}

impl Node<'_> {
    /// See [`Value::typed`].
    pub(crate) fn typed(self) -> Json {
        Value::from(self).typed()
    }

    /// See [`Value::to_json_at`].
    pub(crate) fn to_json_at(self, at: &FieldPath, is_text: IsText) -> Json {
        Value::from(self).to_json_at(at, is_text)
    }
}

impl Data for Node<'_> {
    fn shape(self) -> Shape {
        if self.is_map() {
            Shape::Map
        } else if self.is_list() {
            Shape::List
        } else {
            Shape::Scalar
        }
    }

    fn child(self, segment: &Segment) -> Option<Self> {
        match segment {
            Segment::Key(key) => self.get(key),
            Segment::Index(index) => self.written_item(*index).map(Self::resolved),
        }
    }

    fn children(self) -> Vec<(Segment, Self)> {
        if self.is_list() {
            return (0..).map(Segment::Index).zip(self.items()).collect();
        }
        let entries = self.entries().into_iter();
        entries
            .map(|(key, value)| (Segment::key(key), value))
            .collect()
    }

    fn to_json(self) -> Json {
        self.typed()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::yaml::{Tree, json_of};

    #[test]
    fn a_patched_node_reads_like_json_with_the_same_puts() {
        let text = "a: &x {b: 1, c: [2, {d: 3}]}\nb: ~\nc: {<<: *x, d: t}\n";
        let tree = Tree::parse_unambiguous(text).unwrap();
        let root = tree.documents().next().unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let (mut patch, mut want) = (Patch::default(), root.typed());
            for _ in 0..4 {
                let mut path = FieldPath::default();
                for _ in 0..random.usize(1..4) {
                    path = match path.get_in(&want) {
                        Some(Json::Array(_)) => path.index(random.usize(..3)),
                        _ => path.key(["a", "b", "c", "d"][random.usize(..4)]),
                    };
                }
                let values = [None, Some(json!("new")), Some(json!({"a": null}))];
                let value = random.choice(values).unwrap();
                path.put(&mut want, value.clone());
                patch.put(&path, value);
                let found = Value::new(root, &patch).at(&path).map(Value::typed);
                assert_eq!(found.as_ref(), path.get_in(&want), "{patch:?}");
            }
            assert_eq!(Value::new(root, &patch).typed(), want, "{patch:?}");
        }
    }

    #[test]
    fn the_caller_says_which_scalars_are_text() {
        let is_id: IsText = |path| path.last() == Some(&Segment::key("id"));
        assert_eq!(
            json_of("{id: 1e3, name: 7, list: [{id: true}, {id: ~}]}", is_id).unwrap(),
            json!({"id": "1e3", "name": 7, "list": [{"id": "true"}, {"id": null}]})
        );
    }
}
