//! In `filter.attributes`, an empty value asks that the attribute be set. A Kafka Broker skips it instead.

use super::receiver;
use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::event::attributes::ALWAYS_SET;
use crate::knative::kinds::{BROKER, BROKER_CLASS};
use crate::object::Object;
use crate::path::FieldPath;
use crate::wording::clip;

const KAFKA_CLASSES: [&str; 2] = ["Kafka", "KafkaNamespaced"];

pub(crate) fn check(context: &Context<'_>, trigger: &Object<'_>, diagnostics: &mut Diagnostics) {
    let Some(broker) = kafka_broker(context, trigger) else {
        return;
    };
    let path = FieldPath::of(&["spec", "filter", "attributes"]);
    let has_filters = trigger.node.items_in(&["spec", "filters"]).next().is_some();
    let Some(attributes) = trigger.node.at(&path).filter(|_| !has_filters) else {
        return;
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
            diagnostics.push(trigger.flag(&field, warning).also_at(broker.name_anchor()));
        }
    }
}

fn kafka_broker<'c>(context: &Context<'c>, trigger: &Object<'_>) -> Option<&'c Object<'c>> {
    let (_, key) = receiver::upstream(context, trigger).filter(|(_, key)| key.kind == BROKER)?;
    let broker = context
        .index
        .object(context.index.find_unrenamed(key).any()?);
    let default = || context.cluster.broker_class(key.namespace).ok()?;
    let class = broker.annotation(BROKER_CLASS).or_else(default)?;
    KAFKA_CLASSES.contains(&class).then_some(broker)
}
