//! What may exist without a manifest, under a name that we cannot be sure of.

use rustc_hash::FxHashSet;

use super::unseen::{self, Unseen};
use crate::knative::implied;
use crate::knative::kinds::{BROKER, KNATIVE_SERVICE, TRIGGER};
use crate::knative::names::MAX_LABEL;
use crate::object::known::{CONFIG_MAP, NAMESPACE, SERVICE};
use crate::object::{Index, Key, LabelSelector, Object, is_text};
use crate::yaml::{self, Node};

/// A shorter name is found inside others by chance, so it counts only as a whole word.
const TELLING_NAME: usize = 4;

#[derive(Default)]
pub(super) struct Unwritten<'a> {
    /// The Brokers that Knative's sugar controller may make.
    pub(super) brokers: FxHashSet<Key<'a>>,
    /// The name of each custom resource, under each kind that its operator may make for it.
    pub(super) stems: FxHashSet<Key<'a>>,
    pub(super) unseen: Unseen<'a>,
}

impl<'a> Unwritten<'a> {
    pub(super) fn new(index: &Index<'a>) -> Self {
        let (mut stems, mut unseen) = (FxHashSet::default(), Unseen::default());
        for object in index.objects {
            let key = index.key(object.id);
            unseen.note(unseen::release(object, key).unwrap_or(key));
            for kind in [SERVICE, KNATIVE_SERVICE] {
                if implied::may_make(object, kind) {
                    stems.insert(kind.named(index.namespace(object.id), object.name));
                }
            }
        }
        let brokers = sugared_brokers(index);
        Self {
            brokers,
            stems,
            unseen,
        }
    }

    pub(super) fn may_exist(&self, key: Key<'_>) -> bool {
        let is_stem = |part: &str| {
            let namespaces = [key.namespace, None];
            namespaces
                .iter()
                .any(|&it| self.stems.contains(&key.kind.named(it, part)))
        };
        let parts = parts(key.name);
        self.brokers.contains(&key)
            || self.unseen.may_be(key, &parts)
            || parts.into_iter().any(is_stem)
    }
}

/// The parts of a name that may be the name of what it was made for.
fn parts(name: &str) -> Vec<&str> {
    let mut parts: Vec<&str> = name.split('-').collect();
    if name.len() <= MAX_LABEL {
        for start in 0..name.len() {
            parts
                .extend((start + TELLING_NAME..=name.len()).filter_map(|end| name.get(start..end)));
        }
    }
    parts
}

fn sugared_brokers<'a>(index: &Index<'a>) -> FxHashSet<Key<'a>> {
    let mut brokers = FxHashSet::default();
    let selectors = sugar_selectors(index, "namespace-selector");
    for namespace in index.of_kind(NAMESPACE) {
        if is_sugared(namespace, &selectors) {
            brokers.insert(BROKER.named(Some(namespace.name), "default"));
        }
    }
    let selectors = sugar_selectors(index, "trigger-selector");
    for trigger in index.of_kind(TRIGGER) {
        if is_sugared(trigger, &selectors)
            && let Some(name) = trigger
                .node
                .get_in(&["spec", "broker"])
                .and_then(Node::as_str)
        {
            brokers.insert(BROKER.named(index.namespace(trigger.id), name));
        }
    }
    brokers
}

/// A selector that we cannot read is `None`, and may select anything.
fn sugar_selectors(index: &Index<'_>, key: &str) -> Vec<Option<LabelSelector>> {
    let maps = index
        .of_kind(CONFIG_MAP)
        .filter(|map| map.name == "config-sugar");
    maps.filter_map(|map| map.node.get_in(&["data", key])?.as_str())
        .filter(|text| !text.trim().is_empty())
        .map(|text| LabelSelector::from_json(yaml::json_of(text, is_text).ok()?))
        .collect()
}

fn is_sugared(object: &Object<'_>, selectors: &[Option<LabelSelector>]) -> bool {
    let maps = [object.labels(), object.annotations()];
    let mut entries = maps.into_iter().flatten().flat_map(Node::entries);
    // Istio's label asks for a sidecar, and is on many namespaces.
    entries.any(|(key, _)| key.contains("injection") && key != "istio-injection")
        || selectors
            .iter()
            .any(|selector| selector.as_ref().is_none_or(|it| it.matches(object)))
}
