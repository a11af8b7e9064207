//! Read access to one object.

use std::collections::BTreeMap;
use std::ops::Range;

use super::identity::{GroupKind, Key, group_of};
use super::known::LOCAL_CONFIG;
use super::origin::{Origin, Owner, Whereabouts};
use super::source::{ObjectNodes, Source};
use crate::diagnostic::{
    Anchor, Diagnostic, FieldAnchor, KnownPlace, Location, Mark, ObjectId, ObjectRef, Step,
};
use crate::parallel;
use crate::path::FieldPath;
use crate::yaml::Node;

#[derive(Clone)]
pub(crate) struct Object<'a> {
    pub(crate) id: ObjectId,
    pub(crate) source: &'a Source,
    pub(crate) node: Node<'a>,
    pub(crate) api_version: &'a str,
    pub(crate) kind: GroupKind<'a>,
    pub(crate) name: &'a str,
    /// As written. The index applies the default.
    pub(crate) namespace: Option<&'a str>,
    /// The host fills this in.
    pub(crate) origin: Origin<'a>,
    annotations: Option<u32>,
    nodes: ObjectNodes,
}

impl Source {
    /// One of its objects, numbered as if the source were a package by itself.
    pub(crate) fn object(&self, position: usize) -> Option<Object<'_>> {
        let mut object = Object::new(self, *self.objects.get(position)?);
        object.id = ObjectId::new(position);
        Some(object)
    }
}

impl<'a> Object<'a> {
    fn new(source: &'a Source, nodes: ObjectNodes) -> Self {
        let node = source.tree.node(nodes.object);
        let all_metadata = node.get("metadata");
        let metadata = |key| all_metadata?.get(key);
        let api_version = node.get_str("apiVersion").unwrap_or_default();
        let kind = node.get_str("kind").unwrap_or_default();
        Self {
            id: ObjectId::new(0),
            source,
            node,
            api_version,
            kind: GroupKind::new(group_of(api_version), kind),
            name: metadata("name").and_then(Node::as_str).unwrap_or_default(),
            namespace: metadata("namespace")
                .and_then(Node::as_str)
                .filter(|name| !name.is_empty()),
            origin: Origin::default(),
            annotations: metadata("annotations").map(Node::id),
            nodes,
        }
    }

    /// The objects of these sources, numbered as one package.
    pub(crate) fn all_of(sources: &[&'a Source]) -> Vec<Self> {
        let mut found = Vec::new();
        for &source in sources {
            found.extend(source.objects.iter().map(|&nodes| (source, nodes)));
        }
        let mut objects = parallel::map(&found, |&(source, nodes)| Self::new(source, nodes));
        for (position, object) in objects.iter_mut().enumerate() {
            object.id = ObjectId::new(position);
        }
        objects
    }

    /// A map inside a document that is none of its objects, such as a function's config.
    pub(crate) fn embedded(source: &'a Source, node: Node<'_>, document: Node<'_>) -> Self {
        let nodes = ObjectNodes {
            object: node.id(),
            item: node.id(),
            document: document.id(),
        };
        Self::new(source, nodes)
    }

    pub(crate) fn document(&self) -> Node<'a> {
        self.source.tree.node(self.nodes.document)
    }

    /// The object itself, or the outermost `List` that holds it.
    pub(crate) fn item(&self) -> Node<'a> {
        self.source.tree.node(self.nodes.item)
    }

    pub(crate) fn annotations(&self) -> Option<Node<'a>> {
        self.annotations.map(|id| self.source.tree.node(id))
    }

    pub(crate) fn annotation(&self, key: &str) -> Option<&'a str> {
        self.annotations()?.get_str(key)
    }

    pub(crate) fn labels(&self) -> Option<Node<'a>> {
        self.node.get_in(&["metadata", "labels"])
    }

    pub(crate) fn label(&self, key: &str) -> Option<&'a str> {
        self.labels()?.get_str(key)
    }

    pub(crate) fn has_labels(&self, labels: &BTreeMap<String, String>) -> bool {
        labels
            .iter()
            .all(|(key, value)| self.label(key) == Some(value))
    }

    /// True if the object is never applied.
    pub(crate) fn is_local_config(&self) -> bool {
        self.annotation(LOCAL_CONFIG)
            .is_some_and(|value| value != "false")
    }

    /// True if it comes from the build of an overlay.
    pub(crate) fn is_built(&self) -> bool {
        matches!(self.origin.whereabouts, Whereabouts::Built(_))
    }

    /// True if it is `local-config` only by a host's doing.
    pub(crate) fn is_dropped_by_build(&self) -> bool {
        let written = || self.text_before_build(&FieldPath::annotation(LOCAL_CONFIG));
        self.is_built() && self.is_local_config() && written().is_none_or(|it| it == "false")
    }

    /// True if it is a copy of an object that is applied from elsewhere, as far as can be told.
    pub(crate) fn is_stand_in(&self) -> bool {
        self.is_local_config() && !self.is_dropped_by_build()
    }

    /// True if a subpackage with a mapping of its own has the object.
    pub(crate) fn is_owned_below(&self) -> bool {
        self.origin.owner == Owner::MappedSubpackage
    }

    pub(crate) fn awaits_hash_suffix(&self) -> bool {
        self.origin.renames.awaits_hash_suffix
    }

    pub(crate) fn answers_to_name(&self, name: &str) -> bool {
        self.name == name
            || self
                .origin
                .renames
                .earlier
                .iter()
                .any(|then| then.name == name)
    }

    pub(crate) fn was_in_namespace(&self, namespace: &str) -> bool {
        self.origin
            .renames
            .earlier
            .iter()
            .any(|then| then.namespace == Some(namespace))
    }

    /// Says that a diagnostic is about this field of the object.
    pub(crate) fn flag(&self, field: &FieldPath, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.anchored(self.anchor(field, Mark::Field))
    }

    /// As [`Self::flag`], but underlines these bytes.
    pub(crate) fn flag_at(
        &self,
        field: &FieldPath,
        bytes: Range<usize>,
        diagnostic: Diagnostic,
    ) -> Diagnostic {
        diagnostic.anchored(self.anchor(field, Mark::Bytes(bytes)))
    }

    /// One step of a fix.
    pub(crate) fn edit(&self, field: &FieldPath, step: Step) -> (Anchor, Step) {
        (self.anchor(field, Mark::Field), step)
    }

    /// The step that gives a field this text, unless it has it.
    pub(crate) fn writing(&self, field: &FieldPath, text: &str) -> Option<(Anchor, Step)> {
        let written = self.node.at(field)?.as_str()?;
        (written != text).then(|| self.edit(field, Step::substitute(written, text)))
    }

    /// As [`Self::writing`], for a key that the map may lack.
    pub(crate) fn putting(
        &self,
        map: &FieldPath,
        key: &'static str,
        text: &str,
    ) -> Option<(Anchor, Step)> {
        match self.node.at(map)?.get_str(key) {
            Some(_) => self.writing(&map.key(key), text),
            None => Some(self.edit(map, Step::Add(key, text.into()))),
        }
    }

    /// Where to point at the object as a whole.
    pub(crate) fn name_anchor(&self) -> Anchor {
        self.anchor(&FieldPath::of(&["metadata", "name"]), Mark::Field)
    }

    pub(crate) fn anchor(&self, field: &FieldPath, mark: Mark) -> Anchor {
        if self.origin.owner == Owner::Nobody {
            // It is in no package, so nothing could look it up later.
            return self.located(field, &mark);
        }
        Anchor::Field(FieldAnchor {
            object: self.id,
            field: field.clone(),
            mark,
        })
    }

    pub(crate) fn to_ref(&self) -> ObjectRef {
        ObjectRef {
            api_version: self.api_version.to_owned(),
            kind: self.kind.kind.to_owned(),
            namespace: self.namespace.map(str::to_owned),
            name: self.name.to_owned(),
        }
    }

    /// The field's text before a host built the object, unless a patch has set it since.
    pub(crate) fn text_before_build(&self, field: &FieldPath) -> Option<&'a str> {
        match self.origin.whereabouts {
            Whereabouts::Built(authorship) => authorship.written_text(self.id, field),
            _ => None,
        }
    }

    /// The place that deletes `other` from the build that this object comes from.
    pub(crate) fn deletion_of(&self, other: Key<'_>) -> Anchor {
        match self.origin.whereabouts {
            Whereabouts::Built(authorship) => authorship.deletion(other),
            _ => Anchor::Nowhere,
        }
    }

    /// The place to show for a field.
    pub(crate) fn located(&self, field: &FieldPath, mark: &Mark) -> Anchor {
        Anchor::Located(Box::new(KnownPlace {
            object: Some(self.to_ref()),
            field: field.clone(),
            location: self.location(field, mark),
        }))
    }

    pub(crate) fn location(&self, field: &FieldPath, mark: &Mark) -> Option<Location> {
        match self.origin.whereabouts {
            Whereabouts::InSource => Some(self.source.locate(match mark {
                Mark::Field => self.node.pointer(field),
                Mark::Key(key) => self.node.pointer(&field.key(key)),
                Mark::Bytes(bytes) => bytes.clone(),
            })),
            Whereabouts::Rewritten(source, position) => {
                let mark = match mark {
                    Mark::Bytes(_) => &Mark::Field,
                    mark => mark,
                };
                source.object(position)?.location(field, mark)
            }
            Whereabouts::InFile { path, document } => Some(Location {
                document,
                ..Location::file(path)
            }),
            Whereabouts::Built(authorship) => match mark {
                Mark::Key(key) => authorship.locate(self.id, &field.key(key), ""),
                Mark::Field => authorship.locate(self.id, field, ""),
                Mark::Bytes(bytes) => {
                    let marked = self.source.tree.text().get(bytes.clone());
                    authorship.locate(self.id, field, marked.unwrap_or_default())
                }
            },
            Whereabouts::Unknown => None,
        }
    }
}
