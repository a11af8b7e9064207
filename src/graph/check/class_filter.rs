//! Parts of a filter that the class of the Trigger's Broker ignores, or cannot run.

use crate::diagnostic::{Code, Diagnostic};
use crate::event::attributes::ALWAYS_SET;
use crate::event::cesql::mistakes::{NoBoolean, no_boolean};
use crate::event::filters;
use crate::graph::{Graph, NodeId};
use crate::knative::classes::{self, EmptyValue};
use crate::knative::kinds::TRIGGER;
use crate::knative::versions;
use crate::object::Object;
use crate::path::FieldPath;
use crate::wording::clip;
use crate::yaml::Node;

pub(super) fn check(graph: &Graph<'_>, node: NodeId) -> Vec<Diagnostic> {
    let trigger = graph.object(node);
    if trigger.kind != TRIGGER || versions::successor(trigger.kind, trigger.api_version).is_some() {
        return Vec::new();
    }
    let broker = broker_with_class(graph, node);
    let mut found = findings(trigger, broker.map(|(_, class)| class));
    found.retain(|(field, _)| !graph.context(node).sites.is_overwritten(trigger.id, field));
    let placed = |(field, warning): Finding| match broker {
        Some((broker, _)) => trigger
            .flag(&field, warning)
            .also_at(graph.name_anchor(broker)),
        None => trigger.flag(&field, warning),
    };
    found.into_iter().map(placed).collect()
}

/// There is none unless every Broker that may be the Trigger's is known to have one class.
fn broker_with_class<'g>(graph: &'g Graph<'_>, trigger: NodeId) -> Option<(NodeId, &'g str)> {
    let (first, others) = graph.feed_of(trigger)?.presence.nodes().split_first()?;
    let class = graph.class(*first)?;
    others
        .iter()
        .all(|it| graph.class(*it) == Some(class))
        .then_some((*first, class))
}

type Finding = (FieldPath, Diagnostic);

/// There is no `class` if it is not known.
fn findings(trigger: &Object<'_>, class: Option<&str>) -> Vec<Finding> {
    let mut found = Vec::from_iter(ignored_key(trigger, class));
    found.extend(cesql_with_no_answer(trigger, class));
    found.extend(
        class
            .map(|it| empty_values(trigger, it))
            .unwrap_or_default(),
    );
    found
}

fn attributes<'a>(trigger: &Object<'a>) -> Vec<(&'a str, Node<'a>)> {
    let attributes = trigger.node.get_in(&["spec", "filter", "attributes"]);
    attributes.map(Node::entries).unwrap_or_default()
}

fn has_filters(trigger: &Object<'_>) -> bool {
    trigger.node.items_in(&["spec", "filters"]).next().is_some()
}

fn ignored_key(trigger: &Object<'_>, class: Option<&str>) -> Option<Finding> {
    let has_filter = !attributes(trigger).is_empty();
    let (key, message, help) = match class {
        _ if !has_filters(trigger) => return None,
        Some(class) if !classes::reading(Some(class)).has_filters => {
            let effect = if has_filter { "only `filter` counts" } else { "this Trigger takes every event" };
            let help = "write the exact tests under `filter.attributes`, leave any others to the subscriber, and remove `filters`";
            ("filters", format!("a {class} ignores `filters`, so {effect}"), help)
        }
        _ if !has_filter => return None,
        Some(_) => (
            "filter",
            "Knative ignores `filter`, because `filters` is there too".to_owned(),
            "move its attributes into `filters`, as an `exact` entry",
        ),
        None => (
            "filter",
            "Knative ignores `filter` beside `filters`, except that a RabbitMQBroker ignores `filters`".to_owned(),
            "keep only the one that the class of this Broker reads, and put every test there",
        ),
    };
    let warning = Diagnostic::new(Code::FilterIgnored, message, help);
    Some((FieldPath::of(&["spec", key]), warning))
}

fn cesql_with_no_answer(trigger: &Object<'_>, class: Option<&str>) -> Vec<Finding> {
    let reading = classes::reading(class);
    let Some(filter) = filters::as_read(trigger, reading) else {
        return Vec::new();
    };
    let may_cast = class.is_none() || reading.has_lenient_cesql;
    let mut found = Vec::new();
    for (field, expression) in filter.expressions() {
        if no_boolean(expression).is_some_and(|it| it == NoBoolean::Text || !may_cast) {
            let message = "this CESQL gives a value, and not true or false, so no event passes it";
            let help = "compare the value with something, as in `NAME = 'true'`";
            found.push((
                field.clone(),
                Diagnostic::new(Code::FilterNeverMatches, message, help),
            ));
        }
    }
    found
}

/// On a channel-based Broker, an empty value in `filter` asks that the attribute be set.
fn empty_values(trigger: &Object<'_>, class: &str) -> Vec<Finding> {
    let reading = classes::reading(Some(class));
    let mut empty = attributes(trigger);
    let is_in_force = !(reading.has_filters && has_filters(trigger));
    empty.retain(|(_, value)| is_in_force && value.as_str() == Some(""));
    let finding = |(name, _): (&str, Node<'_>)| {
        let (code, effect, help) = match reading.empty_value {
            EmptyValue::Skipped if !ALWAYS_SET.contains(&name) => (
                Code::FilterIgnored,
                format!("a {class} Broker skips it"),
                "give it a value, or remove it; `filters: [{cesql: EXISTS NAME}]` asks that it be set",
            ),
            EmptyValue::Compared => (
                Code::FilterNeverMatches,
                format!("a {class} takes only events in which it is empty"),
                "give it a value, or remove it",
            ),
            _ => return None,
        };
        let message = format!("`{}` has an empty value, so {effect}", clip(name));
        let field = FieldPath::of(&["spec", "filter", "attributes"]).named(name);
        Some((field, Diagnostic::new(code, message, help)))
    };
    empty.into_iter().filter_map(finding).collect()
}
