//! Where each kind holds Destinations. What is not listed is a look-alike, and is never touched.

use std::sync::LazyLock;

use super::kinds::{BROKER, BROKER_CLASS, EVENTING, FLOWS, MESSAGING, SOURCES};
use crate::object::{GroupKind, Key, Object, group_of};
use crate::path::Query;

/// What holds for all the Destinations of a kind.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Traits {
    /// The webhook refuses a change after creation.
    pub(crate) fixed: bool,
    /// The webhook refuses a ref into another namespace.
    pub(crate) same_namespace: bool,
    pub(crate) takes_audience: bool,
    pub(crate) takes_ca_certs: bool,
    /// The webhook refuses any `CACerts`, where others would only be pruned.
    pub(crate) refuses_ca_certs: bool,
    /// The webhook checks `CACerts`.
    pub(crate) validated: bool,
    /// `reply: {}` means no reply.
    pub(crate) empty_reply_is_absent: bool,
    /// A key of `spec` without which no event goes anywhere.
    pub(crate) required: Option<&'static str>,
}

const PLAIN: Traits = Traits {
    fixed: false,
    same_namespace: false,
    takes_audience: true,
    takes_ca_certs: true,
    refuses_ca_certs: false,
    validated: true,
    empty_reply_is_absent: false,
    required: None,
};
const SOURCE: Traits = Traits {
    required: Some("sink"),
    ..PLAIN
};
const SAME_NAMESPACE: Traits = Traits {
    same_namespace: true,
    ..PLAIN
};
const URI_ONLY: Traits = Traits {
    takes_audience: false,
    takes_ca_certs: false,
    validated: false,
    ..PLAIN
};

const SINK: &str = "$.spec.sink";
const REPLY: &str = "$.spec.reply";
const SUBSCRIBER: &str = "$.spec.subscriber";
const DEAD_LETTERS: &str = "$.spec.delivery.deadLetterSink";
const TEMPLATE_DEAD_LETTERS: &str = "$.spec.channelTemplate.spec.delivery.deadLetterSink";

#[rustfmt::skip]
const HOLDERS: &[(&str, &str, &[&str], Traits)] = &[
    (SOURCES, "PingSource", &[SINK], SOURCE),
    (SOURCES, "ApiServerSource", &[SINK], SOURCE),
    (SOURCES, "ContainerSource", &[SINK], SOURCE),
    (SOURCES, "SinkBinding", &[SINK], SOURCE),
    (SOURCES, "IntegrationSource", &[SINK], Traits { validated: false, ..SOURCE }),
    (SOURCES, "KafkaSource", &[SINK, DEAD_LETTERS], SOURCE),
    (SOURCES, "RabbitmqSource", &[SINK], Traits { fixed: true, ..URI_ONLY }),
    (EVENTING, "Trigger", &[SUBSCRIBER, DEAD_LETTERS], Traits { required: Some("subscriber"), ..PLAIN }),
    (EVENTING, "Broker", &[DEAD_LETTERS], PLAIN),
    (EVENTING, "EventTransform", &[SINK], Traits { takes_ca_certs: false, refuses_ca_certs: true, ..SAME_NAMESPACE }),
    (EVENTING, "RequestReply", &[DEAD_LETTERS], SAME_NAMESPACE),
    (MESSAGING, "Subscription", &[SUBSCRIBER, REPLY, DEAD_LETTERS], Traits { empty_reply_is_absent: true, ..PLAIN }),
    (MESSAGING, "Channel", &[DEAD_LETTERS, TEMPLATE_DEAD_LETTERS], Traits { fixed: true, ..SAME_NAMESPACE }),
    (MESSAGING, "InMemoryChannel", &[DEAD_LETTERS], PLAIN),
    (MESSAGING, "KafkaChannel", &[DEAD_LETTERS], PLAIN),
    (FLOWS, "Sequence", &["$.spec.steps[*]", "$.spec.steps[*].delivery.deadLetterSink", REPLY, TEMPLATE_DEAD_LETTERS], PLAIN),
    (FLOWS, "Parallel", &[
        "$.spec.branches[*].filter", "$.spec.branches[*].subscriber", "$.spec.branches[*].reply",
        "$.spec.branches[*].delivery.deadLetterSink", REPLY, TEMPLATE_DEAD_LETTERS,
    ], PLAIN),
];

/// Any other kind may hold one at `spec.sink`. The first row whose text the group ends in decides.
#[rustfmt::skip]
const OTHER_GROUPS: &[(&str, &[&str], Traits)] = &[
    // A Camel endpoint has the keys of a Destination, with other meanings.
    ("camel.apache.org", &[], PLAIN),
    (".triggermesh.io", &[SINK], URI_ONLY),
    ("", &[SINK], PLAIN),
];

/// Broker classes whose webhook fixes the dead-letter sink.
const FIXED_BROKER_CLASSES: &[&str] = &["RabbitMQBroker"];

pub(crate) struct Positions {
    pub(crate) queries: &'static [Query],
    pub(crate) traits: Traits,
    /// The kind is not Knative's, so what is at `spec.sink` may be anything.
    pub(crate) is_guess: bool,
}

fn parsed<'r>(rows: impl Iterator<Item = &'r [&'r str]>) -> Vec<Vec<Query>> {
    rows.map(|paths| {
        paths
            .iter()
            .filter_map(|path| Query::parse(path).ok())
            .collect()
    })
    .collect()
}

pub(crate) fn of(kind: GroupKind<'_>) -> Positions {
    static LISTED: LazyLock<Vec<Vec<Query>>> =
        LazyLock::new(|| parsed(HOLDERS.iter().map(|row| row.2)));
    static OTHERS: LazyLock<Vec<Vec<Query>>> =
        LazyLock::new(|| parsed(OTHER_GROUPS.iter().map(|row| row.1)));
    if let Some(row) = HOLDERS
        .iter()
        .position(|row| GroupKind::new(row.0, row.1) == kind)
    {
        return Positions {
            queries: &LISTED[row],
            traits: HOLDERS[row].3,
            is_guess: false,
        };
    }
    let row = OTHER_GROUPS
        .iter()
        .position(|row| kind.group.ends_with(row.0))
        .unwrap_or_default();
    Positions {
        queries: &OTHERS[row],
        traits: OTHER_GROUPS[row].2,
        is_guess: !kind.group.starts_with("sources."),
    }
}

/// True if the holder's Destinations cannot change once it is live.
pub(crate) fn is_fixed<'c>(
    holder: &Object<'c>,
    default_broker_class: impl FnOnce() -> Option<&'c str>,
) -> bool {
    let class = || {
        holder
            .annotation(BROKER_CLASS)
            .or_else(default_broker_class)
    };
    of(holder.kind).traits.fixed
        || (holder.kind == BROKER
            && class().is_some_and(|class| FIXED_BROKER_CLASSES.contains(&class)))
}

/// The Broker or channel that a Trigger or a Subscription takes its events from.
pub(crate) fn upstream<'a>(object: &Object<'a>, namespace: Option<&'a str>) -> Option<Key<'a>> {
    let spec = object.node.get("spec")?;
    let by_ref = |key| {
        let reference = spec.get(key)?;
        let group = reference
            .get_str("apiVersion")
            .map(group_of)
            .or_else(|| reference.get_str("group"))?;
        let kind = GroupKind::new(group, reference.get_str("kind")?);
        Some(kind.named(
            reference.get_str("namespace").or(namespace),
            reference.get_str("name")?,
        ))
    };
    match (object.kind.group, object.kind.kind) {
        (EVENTING, "Trigger") => by_ref("brokerRef").or(Some(
            BROKER.named(namespace, spec.get_str("broker").unwrap_or("default")),
        )),
        (MESSAGING, "Subscription") => by_ref("channel"),
        _ => None,
    }
}
