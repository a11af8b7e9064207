//! The annotations that kpt and kustomize add while a function runs.

use crate::object::{Object, Whereabouts};

/// kustomize gives it to every object that it sends to a transformer.
const KUSTOMIZE_ID: &str = "kustomize.config.k8s.io/id";

pub(crate) fn is_host_annotation(key: &str) -> bool {
    key.starts_with("internal.config.kubernetes.io/")
        || matches!(
            key,
            "config.kubernetes.io/path"
                | "config.kubernetes.io/index"
                | "config.k8s.io/id"
                | KUSTOMIZE_ID
        )
}

/// A host annotates a `List`, not the objects in it.
pub(crate) fn of_item<'a>(object: &Object<'a>, key: &str) -> Option<&'a str> {
    if object.item().id() == object.node.id() {
        return object.annotation(key);
    }
    let annotations = object.item().get_in(&["metadata", "annotations"])?;
    annotations.get_str(key)
}

pub(crate) fn is_from_kustomize(object: &Object<'_>) -> bool {
    of_item(object, KUSTOMIZE_ID).is_some()
}

/// The file that a host read the object from, relative to its package.
pub(crate) fn path<'a>(object: &Object<'a>) -> Option<&'a str> {
    of_item(object, "internal.config.kubernetes.io/path")
        .or_else(|| of_item(object, "config.kubernetes.io/path"))
}

pub(crate) fn whereabouts<'a>(object: &Object<'a>) -> Whereabouts<'a> {
    if !object.source.is_resource_list {
        return Whereabouts::InSource;
    }
    let Some(path) = path(object) else {
        return Whereabouts::Unknown;
    };
    let index = of_item(object, "internal.config.kubernetes.io/index")
        .or_else(|| of_item(object, "config.kubernetes.io/index"));
    Whereabouts::InFile {
        path,
        document: index.and_then(|index| index.parse().ok()),
    }
}
