//! The Brokers that Knative's sugar controller may make.

use rustc_hash::FxHashSet;

use super::kinds::{BROKER, TRIGGER};
use crate::object::known::{CONFIG_MAP, NAMESPACE};
use crate::object::{Index, Key, LabelSelector, Object, is_text};
use crate::yaml::{self, Node};

pub(crate) fn brokers<'a>(index: &Index<'a>) -> FxHashSet<Key<'a>> {
    let mut brokers = FxHashSet::default();
    let selectors = selectors_of(index, "namespace-selector");
    for namespace in index.of_kind(NAMESPACE) {
        if is_sugared(namespace, &selectors) {
            brokers.insert(BROKER.named(Some(namespace.name), "default"));
        }
    }
    let selectors = selectors_of(index, "trigger-selector");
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
fn selectors_of(index: &Index<'_>, key: &str) -> Vec<Option<LabelSelector>> {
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
