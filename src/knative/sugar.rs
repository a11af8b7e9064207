//! The Brokers that Knative's sugar controller may make.

use super::kinds::{BROKER, TRIGGER};
use crate::object::known::{CONFIG_MAP, NAMESPACE};
use crate::object::{Index, Key, LabelSelector, Object, is_text};
use crate::yaml::{self, Node};

pub(crate) fn brokers<'a>(index: &Index<'a>) -> Vec<Key<'a>> {
    let sugared = |kind, key| {
        let selectors = selectors_of(index, key);
        index
            .of_kind(kind)
            .filter(move |it| is_sugared(it, &selectors))
    };
    let of_namespace = |it: &Object<'a>| BROKER.named(Some(it.name), "default");
    let of_trigger = |it: &Object<'a>| {
        let name = it.node.get("spec")?.get_str("broker")?;
        Some(BROKER.named(index.namespace(it.id), name))
    };
    let of_namespaces = sugared(NAMESPACE, "namespace-selector").map(of_namespace);
    let of_triggers = sugared(TRIGGER, "trigger-selector").filter_map(of_trigger);
    of_namespaces.chain(of_triggers).collect()
}

/// A selector that we cannot read is `None`, and may select anything.
fn selectors_of(index: &Index<'_>, key: &str) -> Vec<Option<LabelSelector>> {
    let maps = index.named(CONFIG_MAP, &["config-sugar"]).into_iter();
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
