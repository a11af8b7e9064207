//! In `filter.attributes`, an empty value asks that the attribute be set. A Kafka Broker skips it instead.

use crate::diagnostic::{Code, Diagnostic};
use crate::event::attributes::ALWAYS_SET;
use crate::graph::{Graph, NodeId};
use crate::knative::kinds::{BROKER, BROKER_CLASS};
use crate::path::FieldPath;
use crate::wording::clip;

const KAFKA_CLASSES: [&str; 2] = ["Kafka", "KafkaNamespaced"];

pub(super) fn check(graph: &Graph<'_>, node: NodeId) -> Vec<Diagnostic> {
    let (context, trigger) = (graph.context(node), graph.object(node));
    let mut diagnostics = Vec::new();
    let Some(broker) = kafka_broker(graph, node) else {
        return diagnostics;
    };
    let path = FieldPath::of(&["spec", "filter", "attributes"]);
    let has_filters = trigger.node.items_in(&["spec", "filters"]).next().is_some();
    let Some(attributes) = trigger.node.at(&path).filter(|_| !has_filters) else {
        return diagnostics;
    };
    for (name, value) in attributes.entries() {
        let field = path.named(name);
        if value.as_str() == Some("")
            && !ALWAYS_SET.contains(&name)
            && !context.sites.is_overwritten(trigger.id, &field)
        {
            let message = format!(
                "`{}` has an empty value, so a Kafka Broker skips it",
                clip(name)
            );
            let help = "give it a value, or remove it; `filters: [{cesql: EXISTS NAME}]` asks that it be set";
            let warning = Diagnostic::new(Code::FilterIgnored, message, help);
            diagnostics.push(
                trigger
                    .flag(&field, warning)
                    .also_at(graph.name_anchor(broker)),
            );
        }
    }
    diagnostics
}

fn kafka_broker(graph: &Graph<'_>, trigger: NodeId) -> Option<NodeId> {
    let broker = *graph.feed_of(trigger)?.presence.nodes().first()?;
    let key = Some(graph.key(broker)).filter(|key| key.kind == BROKER)?;
    let default = || {
        graph
            .context(broker)
            .cluster
            .broker_class(key.namespace)
            .ok()?
    };
    let class = graph
        .object(broker)
        .annotation(BROKER_CLASS)
        .or_else(default)?;
    KAFKA_CLASSES.contains(&class).then_some(broker)
}
