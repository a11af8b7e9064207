//! Parts of a filter that the class of the Trigger's Broker ignores, or cannot run.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::event::cesql::mistakes::{NoBoolean, no_boolean};
use crate::event::filters;
use crate::knative::classes::{self, EmptyValue};
use crate::knative::kinds::{BROKER, TRIGGER};
use crate::knative::versions;
use crate::object::Object;
use crate::path::FieldPath;
use crate::wording::clip;
use crate::yaml::Node;

pub(crate) fn check(context: &Context<'_>, trigger: &Object<'_>, diagnostics: &mut Diagnostics) {
    if trigger.kind != TRIGGER || versions::successor(trigger.kind, trigger.api_version).is_some() {
        return;
    }
    let pointers = context.wiring.pointers(trigger.id).iter();
    let mut targets = pointers.filter_map(|it| it.target.as_ref().filter(|_| !it.is_unfilled));
    let broker = targets
        .find(|it| it.key.kind == BROKER)
        .and_then(|it| it.lookup.any());
    let class = broker.and_then(|id| {
        classes::of(
            context.index.object(id),
            context.index.namespace(id),
            context.cluster,
        )
    });
    for (field, warning) in findings(trigger, class) {
        if !context.sites.is_overwritten(trigger.id, &field) {
            diagnostics.push(trigger.flag(&field, warning));
        }
    }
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
        Some(class) if !classes::reading(class).has_filters => {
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
    let reading = class.map_or(&classes::CHANNEL_BASED, classes::reading);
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
    let mut found = Vec::new();
    for (name, value) in attributes(trigger) {
        if value.as_str() != Some("") || classes::reading(class).empty_value != EmptyValue::Compared
        {
            continue;
        }
        let message = format!(
            "`{}` has an empty value, so a {class} takes only events in which it is empty",
            clip(name)
        );
        let warning = Diagnostic::new(
            Code::FilterNeverMatches,
            message,
            "give it a value, or remove it",
        );
        found.push((
            FieldPath::of(&["spec", "filter", "attributes"]).named(name),
            warning,
        ));
    }
    found
}
