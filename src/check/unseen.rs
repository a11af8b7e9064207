//! What will be on the cluster under a name that the input gives only in part.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::object::{GroupKind, Key, Object, has_placeholder};

const HELM_RELEASE: GroupKind<'static> = GroupKind::new("helm.toolkit.fluxcd.io", "HelmRelease");
/// Kubernetes allows no longer name.
const MAX_NAME: usize = 253;

/// `None` stands for any namespace.
type Namespaces<'a> = FxHashSet<Option<&'a str>>;

#[derive(Default)]
pub(super) struct Unseen<'a> {
    /// The objects with a placeholder in their identity. Each key has what comes before any in the
    /// name, and no namespace.
    starts: FxHashMap<Key<'a>, Namespaces<'a>>,
    /// A chart may hold any kind, and names its objects after the release.
    releases: FxHashMap<&'a str, Namespaces<'a>>,
}

impl<'a> Unseen<'a> {
    /// Takes note of an object, if it is such a one.
    pub(super) fn note(&mut self, key: Key<'a>) {
        // All that is known of most objects in a Helm template is their kind, which would fit any link.
        if key.name.starts_with("{{") && key.namespace.is_none() {
            return;
        }
        let namespace = key.namespace.filter(|it| !has_placeholder(it));
        if key.kind == HELM_RELEASE {
            self.releases.entry(key.name).or_default().insert(namespace);
        } else if has_placeholder(key.name) || namespace != key.namespace {
            let start = key.name.split(['$', '<', '{']).next().unwrap_or_default();
            let start = key.kind.named(None, start);
            self.starts.entry(start).or_default().insert(namespace);
        }
    }

    /// `parts` are those of the key's name that may be the name of a release.
    pub(super) fn may_be(&self, key: Key<'_>, parts: &[&str]) -> bool {
        let is_there = |namespaces: Option<&Namespaces<'_>>| {
            namespaces.is_some_and(|it| {
                key.namespace.is_none() || it.contains(&None) || it.contains(&key.namespace)
            })
        };
        let mut starts = (0..=key.name.len().min(MAX_NAME)).filter_map(|end| key.name.get(..end));
        starts.any(|start| is_there(self.starts.get(&key.kind.named(None, start))))
            || parts.iter().any(|part| is_there(self.releases.get(part)))
    }
}

pub(crate) fn is_release(object: &Object<'_>) -> bool {
    object.kind == HELM_RELEASE
}

/// A HelmRelease as Helm knows it: under its release's name, in the namespace that it installs to.
pub(super) fn release<'a>(object: &Object<'a>, own: Key<'a>) -> Option<Key<'a>> {
    let spec = object.node.get("spec").filter(|_| is_release(object))?;
    let namespace = spec.get_str("targetNamespace").or(own.namespace);
    let name = spec.get_str("releaseName").unwrap_or(own.name);
    Some(HELM_RELEASE.named(namespace, name))
}
