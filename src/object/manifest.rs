//! Read access to one object.

use std::ops::Range;

use super::{GroupKind, Source, group_of};
use crate::diagnostic::{Diagnostic, Location, ObjectRef};
use crate::path::FieldPath;
use crate::yaml::Node;

pub(crate) const LOCAL_CONFIG: &str = "config.kubernetes.io/local-config";

/// True for an annotation that kpt or kustomize adds while a function runs.
pub(crate) fn is_host_annotation(key: &str) -> bool {
    key.starts_with("internal.config.kubernetes.io/")
        || matches!(
            key,
            "config.kubernetes.io/path"
                | "config.kubernetes.io/index"
                | "config.k8s.io/id"
                | "kustomize.config.k8s.io/id"
        )
}

#[derive(Clone, Copy)]
pub(crate) struct Object<'a> {
    /// Its number in the package.
    pub(crate) id: usize,
    pub(crate) source: &'a Source,
    pub(crate) node: Node<'a>,
    pub(crate) api_version: &'a str,
    pub(crate) kind: GroupKind<'a>,
    pub(crate) name: &'a str,
    /// As written. [`super::Index::namespace`] applies the default.
    pub(crate) namespace: Option<&'a str>,
    annotations: Option<u32>,
    host_annotations: Option<u32>,
    document: u32,
}

impl<'a> Object<'a> {
    pub(super) fn new(source: &'a Source, node: Node<'a>, item: Node<'a>, document: u32) -> Self {
        let metadata = node.get("metadata");
        let field = |key| metadata.and_then(|metadata| metadata.get_str(key));
        let annotations = |node: Node<'_>| node.get_in(&["metadata", "annotations"]).map(Node::id);
        let api_version = node.get_str("apiVersion").unwrap_or_default();
        Self {
            id: usize::MAX,
            source,
            node,
            api_version,
            kind: GroupKind::new(
                group_of(api_version),
                node.get_str("kind").unwrap_or_default(),
            ),
            name: field("name").unwrap_or_default(),
            namespace: field("namespace").filter(|namespace| !namespace.is_empty()),
            annotations: annotations(node),
            host_annotations: annotations(item),
            document,
        }
    }

    /// Numbers the objects of these sources as one package.
    pub(crate) fn all_of(sources: &[&'a Source]) -> Vec<Self> {
        let mut objects: Vec<Self> =
            crate::parallel::map(sources, |source| source.objects()).concat();
        objects
            .iter_mut()
            .enumerate()
            .for_each(|(id, object)| object.id = id);
        objects
    }

    pub(crate) fn document(&self) -> Node<'a> {
        self.source.tree.node(self.document)
    }

    pub(crate) fn annotations(&self) -> Option<Node<'a>> {
        self.annotations.map(|id| self.source.tree.node(id))
    }

    pub(crate) fn annotation(&self, key: &str) -> Option<&'a str> {
        self.annotations()?.get_str(key)
    }

    pub(super) fn host_annotation(&self, key: &str) -> Option<&'a str> {
        self.source.tree.node(self.host_annotations?).get_str(key)
    }

    pub(crate) fn labels(&self) -> Option<Node<'a>> {
        self.node.get_in(&["metadata", "labels"])
    }

    pub(crate) fn label(&self, key: &str) -> Option<&'a str> {
        self.labels()?.get_str(key)
    }

    pub(crate) fn has_labels<'l>(
        &self,
        labels: impl IntoIterator<Item = (&'l String, &'l String)>,
    ) -> bool {
        labels
            .into_iter()
            .all(|(key, value)| self.label(key) == Some(value))
    }

    /// True if the object is never applied.
    pub(crate) fn is_local_config(&self) -> bool {
        self.annotation(LOCAL_CONFIG)
            .is_some_and(|value| value != "false")
    }

    /// The names that kustomize knew it by, each with its namespace then, oldest first.
    pub(crate) fn history(&self) -> Vec<(&'a str, Option<&'a str>)> {
        let Some(names) = self.annotation("internal.config.kubernetes.io/previousNames") else {
            return Vec::new();
        };
        let namespaces = self
            .annotation("internal.config.kubernetes.io/previousNamespaces")
            .unwrap_or_default();
        let mut namespaces = namespaces
            .split(',')
            .map(|namespace| Some(namespace).filter(|name| !name.is_empty()));
        names
            .split(',')
            .map(|name| (name, namespaces.next().flatten()))
            .collect()
    }

    pub(crate) fn answers_to_name(&self, name: &str) -> bool {
        self.name == name || self.history().iter().any(|(earlier, _)| *earlier == name)
    }

    pub(crate) fn was_in_namespace(&self, namespace: &str) -> bool {
        self.history()
            .iter()
            .any(|(_, earlier)| *earlier == Some(namespace))
    }

    /// The prefixes and suffixes that kustomize gave its name.
    pub(super) fn affixes(&self) -> [Option<&'a str>; 2] {
        [
            "internal.config.kubernetes.io/prefixes",
            "internal.config.kubernetes.io/suffixes",
        ]
        .map(|key| self.annotation(key))
    }

    /// True if kustomize will add a hash to its name after we have run.
    pub(crate) fn awaits_hash_suffix(&self) -> bool {
        self.annotation("internal.config.kubernetes.io/needsHashSuffix")
            .is_some_and(|value| !matches!(value, "false" | "disabled"))
    }

    /// The file that a host read it from, relative to its package.
    pub(super) fn host_path(&self) -> Option<&'a str> {
        self.host_annotation("internal.config.kubernetes.io/path")
            .or_else(|| self.host_annotation("config.kubernetes.io/path"))
    }

    pub(crate) fn to_ref(self) -> ObjectRef {
        ObjectRef {
            api_version: self.api_version.to_owned(),
            kind: self.kind.kind.to_owned(),
            namespace: self.namespace.map(str::to_owned),
            name: self.name.to_owned(),
        }
    }

    pub(crate) fn locate(&self, span: Range<usize>) -> Option<Location> {
        if !self.source.is_resource_list {
            return Some(self.source.locate(span));
        }
        let index = self.host_annotation("internal.config.kubernetes.io/index");
        let index = index.or_else(|| self.host_annotation("config.kubernetes.io/index"));
        Some(Location {
            document: index.and_then(|index| index.parse().ok()),
            ..Location::file(self.host_path()?)
        })
    }

    /// Says that a finding is about the field `path` of this object.
    pub(crate) fn flag(&self, path: &FieldPath, problem: Diagnostic) -> Diagnostic {
        self.flag_at(path, self.node.pointer(path), problem)
    }

    pub(crate) fn flag_at(
        &self,
        path: &FieldPath,
        span: Range<usize>,
        mut problem: Diagnostic,
    ) -> Diagnostic {
        problem.object = Some(self.to_ref());
        problem.about = (self.id != usize::MAX).then_some(self.id);
        problem.field = (!path.0.is_empty()).then(|| path.dotted());
        problem.at(self.locate(span))
    }
}
