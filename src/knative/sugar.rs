//! The Brokers that Knative's sugar controller may make.

use super::kinds::{BROKER, TRIGGER};
use crate::object::known::{CONFIG_MAP, NAMESPACE};
use crate::object::{Index, Key, LabelSelector, Object, is_text};
use crate::yaml::{self, Node};

const CONFIG: &str = "config-sugar";
const INJECTION: &str = "injection";
/// It asks for a sidecar, and is on many namespaces.
const OF_ISTIO: &str = "istio-injection";

/// False if the text neither configures the controller, nor has a label that asks for it.
pub(crate) fn is_mentioned(text: &str) -> bool {
    text.contains(CONFIG) || text.matches(INJECTION).count() > text.matches(OF_ISTIO).count()
}

/// The controller's config may be in another package than what it selects.
pub(crate) fn brokers<'a>(indexes: &[&Index<'a>]) -> Vec<Key<'a>> {
    let selectors = |key| Vec::from_iter(indexes.iter().flat_map(|it| selectors_of(it, key)));
    let (of_namespaces, of_triggers) = (
        selectors("namespace-selector"),
        selectors("trigger-selector"),
    );
    let mut brokers = Vec::new();
    for index in indexes {
        for namespace in index
            .of_kind(NAMESPACE)
            .filter(|it| is_sugared(it, &of_namespaces))
        {
            brokers.push(BROKER.named(Some(namespace.name), "default"));
        }
        for trigger in index
            .of_kind(TRIGGER)
            .filter(|it| is_sugared(it, &of_triggers))
        {
            let name = trigger.node.get("spec").and_then(|it| it.get_str("broker"));
            brokers.extend(name.map(|it| BROKER.named(index.namespace(trigger.id), it)));
        }
    }
    brokers
}

/// A selector that we cannot read is `None`, and may select anything.
fn selectors_of(index: &Index<'_>, key: &str) -> Vec<Option<LabelSelector>> {
    let maps = index.named(CONFIG_MAP, &[CONFIG]).into_iter();
    maps.filter_map(|map| map.node.get_in(&["data", key])?.as_str())
        .filter(|text| !text.trim().is_empty())
        .map(|text| LabelSelector::from_json(yaml::json_of(text, is_text).ok()?))
        .collect()
}

fn is_sugared(object: &Object<'_>, selectors: &[Option<LabelSelector>]) -> bool {
    let maps = [object.labels(), object.annotations()];
    let mut entries = maps.into_iter().flatten().flat_map(Node::entries);
    entries.any(|(key, _)| key.contains(INJECTION) && key != OF_ISTIO)
        || selectors
            .iter()
            .any(|selector| selector.as_ref().is_none_or(|it| it.matches(object)))
}
