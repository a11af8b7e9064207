//! A link that is not a Destination, such as a Trigger's `broker`, as its author wrote it.

use serde_json::{Map, Value as Json};

use crate::knative::addressable;
use crate::knative::kinds::BROKER;
use crate::knative::links::{self, FLAT_SINK, Notation, PointerField};
use crate::knative::positions::{SinkShape, sink_shape};
use crate::knative::reference::{self, Reference};
use crate::object::{GroupKind, Kinds, LabelSelector, Object, group_of, has_placeholder, is_text};
use crate::path::FieldPath;
use crate::yaml::{Edit, Node};

pub(crate) struct PointerSite<'a> {
    pub(crate) field: &'static PointerField,
    pub(crate) path: FieldPath,
    pub(crate) node: Node<'a>,
    /// The reference as its controller reads it, where that is not just what `node` says.
    as_read: Option<Box<Map<String, Json>>>,
    /// The field outside `node` that has the target's name.
    name_elsewhere: Option<FieldPath>,
}

pub(super) fn find<'a>(object: &Object<'a>, kinds: &Kinds<'_>) -> Vec<PointerSite<'a>> {
    let mut places = Vec::new();
    for (field, query) in links::of(object.kind) {
        let matches = object.node.matches(query).into_iter();
        places.extend(matches.map(|(path, node)| (field, path, node)));
    }
    if sink_shape(object, kinds) == Some(SinkShape::Flat) {
        let path = FieldPath::of(&["spec", "sink"]);
        places.extend(object.node.at(&path).map(|node| (FLAT_SINK, path, node)));
    }
    places.retain(|(.., node)| !node.is_null() && node.as_str() != Some(""));
    let read = |(field, path, node)| PointerSite::read(object, field, path, node);
    places.into_iter().map(read).collect()
}

impl<'a> PointerSite<'a> {
    fn read(
        object: &Object<'a>,
        field: &'static PointerField,
        path: FieldPath,
        node: Node<'a>,
    ) -> Self {
        let mut site = Self {
            field,
            path,
            node,
            as_read: None,
            name_elsewhere: None,
        };
        let as_read = match field.notation {
            Notation::Json => node.as_str().and_then(decode),
            Notation::CaselessReference => site.in_usual_case(),
            Notation::CamelReference if site.kind() == Some(BROKER) => {
                let path = site.entry().key("properties").key("name");
                let name = object.node.at(&path).and_then(Node::as_str);
                site.name_elsewhere = name.map(|_| path);
                name.and_then(|name| site.with(&[("name", name)]))
            }
            _ => None,
        };
        site.as_read = as_read.map(Box::new);
        site
    }

    fn with(&self, changes: &[(&str, &str)]) -> Option<Map<String, Json>> {
        let Json::Object(mut keys) = reference::to_json(self.node) else {
            return None;
        };
        keys.extend(changes.iter().map(|&(key, text)| (key.into(), text.into())));
        Some(keys)
    }

    fn in_usual_case(&self) -> Option<Map<String, Json>> {
        let lower = |key| match self.text(key).unwrap_or_default() {
            text if has_placeholder(text) => text.to_owned(),
            text => text.to_lowercase(),
        };
        let kind = self.text("kind").unwrap_or_default();
        let kind = addressable::kind_with_name(kind).map_or(kind, |it| it.kind);
        self.with(&[
            ("apiVersion", &lower("apiVersion")),
            ("kind", kind),
            ("name", &lower("name")),
            ("namespace", ""),
        ])
    }

    /// The value of a key of the reference, unless that is empty.
    pub(crate) fn text(&self, key: &str) -> Option<&str> {
        let text = match &self.as_read {
            Some(keys) => keys.get(key)?.as_str(),
            None => self.node.get_str(key),
        };
        text.filter(|text| !text.is_empty())
    }

    /// False if it is no map, and no JSON of one.
    pub(crate) fn has_keys(&self) -> bool {
        self.as_read.is_some() || (self.node.is_map() && self.field.notation != Notation::Json)
    }

    /// The kind that it names, by a name or by a selector.
    pub(crate) fn kind(&self) -> Option<GroupKind<'_>> {
        if let Notation::Name(kind) = self.field.notation {
            return Some(kind);
        }
        let group = self
            .text("apiVersion")
            .map(group_of)
            .or(self.node.get_str("group"))?;
        Some(GroupKind::new(group, self.text("kind")?))
    }

    /// There is none if it is malformed, or if it selects by labels.
    pub(crate) fn reference(&self) -> Option<Reference<'_>> {
        let name = match self.field.notation {
            Notation::Name(_) => self.node.as_str(),
            Notation::Selector => None,
            _ => self.text("name"),
        };
        Some(Reference {
            api_version: self.text("apiVersion"),
            group: self.text("group"),
            kind: self.kind()?,
            name: name?,
            namespace: self.text("namespace"),
            address: None,
        })
    }

    /// The map that it is in.
    pub(crate) fn entry(&self) -> FieldPath {
        let mut entry = self.path.clone();
        entry.0.pop();
        entry
    }

    /// The field that has a key of the reference.
    pub(crate) fn path_of(&self, key: &'static str) -> FieldPath {
        match (self.field.notation, &self.name_elsewhere) {
            (Notation::Name(_) | Notation::Json, _) => self.path.clone(),
            (_, Some(path)) if key == "name" => path.clone(),
            _ => self.path.key(key),
        }
    }

    /// The field that has the target's name.
    pub(crate) fn name_path(&self) -> FieldPath {
        self.path_of("name")
    }

    /// The edits that give keys of the reference new values.
    pub(crate) fn edits(&self, changes: &[(&'static str, &str)]) -> Vec<Edit> {
        match self.node.as_str() {
            Some(json) if self.field.notation == Notation::Json && !changes.is_empty() => {
                let change = |json: String, &(key, value)| set_in_json(&json, key, value);
                let json = changes.iter().try_fold(json.to_owned(), change);
                Vec::from_iter(json.map(|json| Edit::set(self.path.clone(), json)))
            }
            _ => {
                let edit = |&(key, value)| Edit::set(self.path_of(key), value);
                changes.iter().map(edit).collect()
            }
        }
    }

    /// The label selector of a link that has no name.
    pub(crate) fn selector(&self) -> Option<Node<'a>> {
        let selector = match self.field.notation {
            Notation::Selector => Some(self.node),
            _ => self.node.get("selector"),
        };
        selector.filter(|selector| selector.is_map())
    }

    /// There is none if the selector is malformed, or holds a placeholder.
    pub(crate) fn labels(&self) -> Option<LabelSelector> {
        let at = FieldPath::of(&["selector"]);
        let mut selector = self.selector()?.to_json_at(&at, is_text);
        if self.field.notation == Notation::Selector {
            let keys = selector.as_object_mut()?;
            keys.retain(|key, _| key != "apiVersion" && key != "kind");
        }
        LabelSelector::from_json(selector)
    }

    /// True if it could be made to name an object in another namespace.
    pub(crate) fn can_name_a_namespace(&self) -> bool {
        self.field.notation == Notation::Reference || self.text("namespace").is_some()
    }

    /// True if kustomize's `nameReference` can reach its name.
    pub(crate) fn is_configurable(&self) -> bool {
        self.field.notation != Notation::Json && self.name_elsewhere.is_none()
    }
}

/// Go decodes keys in any letter case.
fn decode(json: &str) -> Option<Map<String, Json>> {
    let keys: Map<String, Json> = serde_json::from_str(json).ok()?;
    let known = |(key, value): (String, Json)| {
        let mut known = reference::KEYS.into_iter();
        Some((
            known.find(|it| it.eq_ignore_ascii_case(&key))?.into(),
            value,
        ))
    };
    Some(keys.into_iter().filter_map(known).collect())
}

/// Changes only the one string, unless that is written with escapes.
fn set_in_json(json: &str, key: &str, value: &str) -> Option<String> {
    let mut wanted = decode(json)?;
    let old = wanted.insert(key.to_owned(), value.into())?.to_string();
    let new = Json::from(value).to_string();
    let mut spliced = json
        .match_indices(&old)
        .take(reference::KEYS.len())
        .map(|(at, _)| format!("{}{new}{}", &json[..at], &json[at + old.len()..]));
    let spliced = spliced.find(|text| decode(text).as_ref() == Some(&wanted));
    Some(spliced.unwrap_or_else(|| Json::Object(wanted).to_string()))
}
