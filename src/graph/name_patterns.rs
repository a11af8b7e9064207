//! What may exist without a manifest, or under a name that the input gives only in part.

use rustc_hash::{FxHashMap, FxHashSet};

use super::nodes::Nodes;
use crate::host::helm::unknown;
use crate::knative::kinds::KNATIVE_SERVICE;
use crate::knative::names::MAX_LABEL;
use crate::knative::{implied, sugar};
use crate::object::known::{HELM_RELEASE, SERVICE};
use crate::object::{Key, Object, has_placeholder};
use crate::unit::coverage::Coverage;

/// A shorter name is found inside others by chance, so it counts only as a whole word.
const TELLING_NAME: usize = 4;
/// Kubernetes allows no longer name.
const MAX_NAME: usize = 253;

/// `None` stands for any namespace.
type Namespaces<'a> = FxHashSet<Option<&'a str>>;

#[derive(Default)]
pub(super) struct NamePatterns<'a> {
    /// The Brokers that Knative's sugar controller may make, and the Knative Service that an unknown
    /// operator may make under the very name of its custom resource.
    exact: FxHashSet<Key<'a>>,
    /// The name of each custom resource, under each kind that its operator may make for it.
    stems: FxHashMap<Key<'a>, Namespaces<'a>>,
    /// The objects with a placeholder in their identity, by what comes before any in the name.
    starts: FxHashMap<Key<'a>, Namespaces<'a>>,
    /// The releases that were not rendered in full. A chart names its objects after the release.
    releases: FxHashMap<&'a str, Namespaces<'a>>,
    /// The objects that are named after a release whose name is unknown.
    of_unknown_releases: Vec<Key<'a>>,
    /// The passes that may put more into each namespace than we see.
    open_namespaces: FxHashMap<&'a str, Vec<usize>>,
}

impl<'a> NamePatterns<'a> {
    pub(super) fn new(nodes: &Nodes<'a>, coverage: &'a Coverage) -> Self {
        let mut patterns = Self::default();
        let in_full = nodes.passes.iter().filter(|it| it.extent.is_complete);
        let rendered: FxHashSet<_> = in_full.filter_map(|it| it.unit.deployer.as_ref()).collect();
        let indexes: Vec<_> = nodes.passes.iter().map(|it| it.context.index).collect();
        patterns.exact.extend(sugar::brokers(&indexes));
        for (number, pass) in nodes.passes.iter().enumerate() {
            let index = pass.context.index;
            for object in pass.nodes() {
                if object.kind != HELM_RELEASE || !rendered.contains(&object.to_ref()) {
                    patterns.note_object(object, pass.settled(index.key(object.id)));
                }
            }
            for namespace in &pass.extent.open_namespaces {
                let passes = patterns.open_namespaces.entry(namespace).or_default();
                passes.push(number);
            }
        }
        for object in &coverage.unread_objects {
            patterns.note_name(object.key());
        }
        patterns
    }

    fn note_object(&mut self, object: &Object<'a>, key: Key<'a>) {
        if key.kind == HELM_RELEASE {
            let setting = |name| object.node.get("spec")?.get_str(name);
            let name = setting("releaseName").unwrap_or(key.name);
            let namespace = setting("targetNamespace").or(key.namespace);
            let namespaces = self.releases.entry(name).or_default();
            namespaces.insert(namespace.filter(|it| !has_placeholder(it)));
        }
        if implied::may_make(object, SERVICE) && !key.kind.group.ends_with(".knative.dev") {
            self.exact
                .insert(KNATIVE_SERVICE.named(key.namespace, key.name));
        }
        for kind in [SERVICE, KNATIVE_SERVICE] {
            if implied::may_make(object, kind) {
                let namespaces = self.stems.entry(kind.named(None, key.name)).or_default();
                namespaces.insert(key.namespace);
            }
        }
        self.note_name(key);
    }

    fn note_name(&mut self, key: Key<'a>) {
        // All that is known of most objects in a template is their kind, which would fit any link.
        if key.name.starts_with("{{") && key.namespace.is_none() {
            return;
        }
        let namespace = key.namespace.filter(|it| !has_placeholder(it));
        if has_placeholder(key.name) || namespace != key.namespace {
            let start = key.name.split(['$', '<', '{']).next().unwrap_or_default();
            let start = key.kind.named(None, start);
            self.starts.entry(start).or_default().insert(namespace);
        } else if key.name.contains(unknown::RELEASE) && key.name != unknown::RELEASE {
            self.of_unknown_releases.push(key);
        }
    }

    pub(super) fn fit(&self, key: Key<'_>) -> bool {
        let is_there = |namespaces: Option<&Namespaces<'_>>| {
            namespaces.is_some_and(|it| {
                key.namespace.is_none() || it.contains(&None) || it.contains(&key.namespace)
            })
        };
        let is_stem = |part: &str| {
            is_there(self.stems.get(&key.kind.named(None, part)))
                || is_there(self.releases.get(part))
        };
        let mut starts = (0..=key.name.len().min(MAX_NAME)).filter_map(|end| key.name.get(..end));
        let mut of_releases = self.of_unknown_releases.iter();
        self.exact.contains(&key)
            || starts.any(|start| is_there(self.starts.get(&key.kind.named(None, start))))
            || parts(key.name).into_iter().any(is_stem)
            || of_releases.any(|&it| unknown::may_be_one_object(it, key))
    }

    /// The passes with a part that we cannot see, which goes into this namespace.
    pub(super) fn passes_with_more(&self, namespace: Option<&str>) -> impl Iterator<Item = usize> {
        let open = self.open_namespaces.iter();
        open.filter(move |(name, _)| namespace.is_none_or(|it| it == **name))
            .flat_map(|(_, passes)| passes.iter().copied())
    }
}

/// The parts of a name that may be the name of what it was made for.
fn parts(name: &str) -> Vec<&str> {
    let mut parts: Vec<&str> = name.split('-').collect();
    if name.len() <= MAX_LABEL {
        for start in 0..name.len() {
            let ends = start + TELLING_NAME..=name.len();
            parts.extend(ends.filter_map(|end| name.get(start..end)));
        }
    }
    parts
}
