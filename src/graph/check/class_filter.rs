//! Parts of a filter that the class of the Trigger's Broker ignores, or cannot run.

use crate::diagnostic::{Anchor, Code, Diagnostic};
use crate::event::attributes::ALWAYS_SET;
use crate::event::cesql::mistakes::gives_no_boolean;
use crate::event::filters;
use crate::graph::{Asker, NodeId};
use crate::knative::classes::{self, EmptyValue};
use crate::knative::kinds::TRIGGER;
use crate::knative::versions;
use crate::object::Object;
use crate::path::FieldPath;
use crate::wording::clip;
use crate::yaml::Node;

type Finding = (FieldPath, Diagnostic);

pub(super) fn check(asker: &Asker<'_, '_>) -> Vec<Diagnostic> {
    let trigger = asker.holder;
    if trigger.kind != TRIGGER || versions::is_retired(trigger) {
        return Vec::new();
    }
    let (broker, class) = broker_with_class(asker).unzip();
    let mut found = Vec::from_iter(ignored_key(trigger, class));
    found.extend(cesql_with_no_answer(trigger, class));
    found.extend(class.into_iter().flat_map(|it| empty_values(trigger, it)));
    let placed = |(field, warning): Finding| {
        let warning = asker.context.flag_as_written(trigger, &field, warning)?;
        Some(warning.also_at(broker.map_or(Anchor::Nowhere, |it| asker.graph.name_anchor(it))))
    };
    found.into_iter().filter_map(placed).collect()
}

/// There is none unless every Broker that may be the Trigger's is known to have one class.
fn broker_with_class<'a>(trigger: &Asker<'_, 'a>) -> Option<(NodeId, &'a str)> {
    let graph = trigger.graph;
    let (&first, others) = graph
        .feed_of(trigger.node)?
        .presence
        .nodes()
        .split_first()?;
    let class = graph.class(first)?;
    let agree = others.iter().all(|&it| graph.class(it) == Some(class));
    agree.then_some((first, class))
}

fn attributes<'a>(trigger: &Object<'a>) -> Vec<(&'a str, Node<'a>)> {
    let attributes = trigger.node.get_in(&["spec", "filter", "attributes"]);
    attributes.map(Node::entries).unwrap_or_default()
}

fn has_filters(trigger: &Object<'_>) -> bool {
    trigger.node.items_in(&["spec", "filters"]).next().is_some()
}

/// There is no `class` if it is not known.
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
    let message = "this CESQL gives a value, and not true or false, so no event passes it";
    let help = "compare the value with something, as in `NAME = 'true'`";
    let warning = || Diagnostic::new(Code::FilterNeverMatches, message, help);
    let mut expressions = filter.expressions();
    expressions.retain(|(_, it)| gives_no_boolean(it, may_cast));
    expressions
        .iter()
        .map(|it| (it.0.clone(), warning()))
        .collect()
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
