//! Where each kind holds Destinations. What is not listed is a look-alike, and is never touched.

use std::sync::LazyLock;

use super::classes::{self, RABBITMQ_BROKER};
use super::cluster::Cluster;
use super::kinds::{BROKER, EVENTING, FLOWS, MESSAGING, SOURCES};
use super::links::SONATA;
use crate::object::{GroupKind, Kinds, Object};
use crate::path::{FieldPath, Query};

/// What a holder's CRD does with the keys of a ref beyond `apiVersion`, `kind`, `name` and `namespace`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum RefSchema {
    /// It keeps these, and the API server drops any other.
    Keeps(&'static [&'static str]),
    /// It keeps every key, so the webhook sees an unknown one and refuses it.
    KeepsAll,
    Unknown,
}

/// Whether the webhook lets a ref point into another namespace.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum OtherNamespace {
    Allowed,
    Refused,
    /// `config-br-defaults` decides.
    ByBrokerDefaults,
}

/// What holds for the Destinations of a kind.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Traits {
    /// The webhook refuses a change after creation.
    pub(crate) fixed: bool,
    pub(crate) other_namespace: OtherNamespace,
    pub(crate) ref_schema: RefSchema,
    /// The controller can find a target by `ref.group`, with no `apiVersion`.
    pub(crate) resolves_group: bool,
    pub(crate) takes_audience: bool,
    pub(crate) takes_ca_certs: bool,
    /// The webhook refuses any `CACerts`, where others would only be pruned.
    pub(crate) refuses_ca_certs: bool,
    /// The webhook checks the Destination.
    pub(crate) validated: bool,
    /// `reply: {}` means no reply.
    pub(crate) empty_reply_is_absent: bool,
    /// A key of `spec` without which no event goes anywhere.
    pub(crate) required: Option<&'static str>,
}

const PLAIN: Traits = Traits {
    fixed: false,
    other_namespace: OtherNamespace::Allowed,
    ref_schema: RefSchema::Keeps(&[]),
    resolves_group: false,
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
    other_namespace: OtherNamespace::Refused,
    ..PLAIN
};
const URI_ONLY: Traits = Traits {
    takes_audience: false,
    takes_ca_certs: false,
    validated: false,
    ..PLAIN
};
const WHOLE_REF: RefSchema = RefSchema::Keeps(&["group", "address"]);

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
    (SOURCES, "KafkaSource", &[SINK, DEAD_LETTERS], Traits { ref_schema: WHOLE_REF, ..SOURCE }),
    (SOURCES, "RabbitmqSource", &[SINK], Traits { fixed: true, ref_schema: RefSchema::Keeps(&["group"]), ..URI_ONLY }),
    (EVENTING, "Trigger", &[SUBSCRIBER, DEAD_LETTERS], Traits { required: Some("subscriber"), ..PLAIN }),
    (EVENTING, "Broker", &[DEAD_LETTERS], Traits { other_namespace: OtherNamespace::ByBrokerDefaults, ..PLAIN }),
    (EVENTING, "EventTransform", &[SINK], Traits { takes_ca_certs: false, refuses_ca_certs: true, ref_schema: WHOLE_REF, ..SAME_NAMESPACE }),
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
    (SONATA, "SonataFlow", &[SINK], Traits { ref_schema: WHOLE_REF, validated: false, ..PLAIN }),
];

/// The keys of `spec` whose Destinations differ from the others of their kind.
#[rustfmt::skip]
const EXCEPTIONS: &[(&str, &str, &str, Traits)] = &[
    (MESSAGING, "Subscription", "subscriber", Traits { ref_schema: RefSchema::KeepsAll, resolves_group: true, ..PLAIN }),
    // The Channel's webhook does not look inside. The backing channel's does.
    (MESSAGING, "Channel", "channelTemplate", Traits { fixed: true, ..PLAIN }),
];

/// Any other kind may hold one at `spec.sink`. The first row whose text the group ends in decides.
#[rustfmt::skip]
const OTHER_GROUPS: &[(&str, &[&str], Traits)] = &[
    // A Camel endpoint has the keys of a Destination, with other meanings.
    ("camel.apache.org", &[], PLAIN),
    (".triggermesh.io", &[SINK], URI_ONLY),
    ("", &[SINK], Traits { ref_schema: RefSchema::Unknown, ..PLAIN }),
];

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

/// Each listed kind with each JSONPath at which it holds Destinations.
pub(crate) fn listed() -> impl Iterator<Item = (GroupKind<'static>, &'static str)> {
    HOLDERS.iter().flat_map(|&(group, kind, paths, _)| {
        paths
            .iter()
            .map(move |path| (GroupKind::new(group, kind), *path))
    })
}

pub(crate) fn is_listed(kind: GroupKind<'_>) -> bool {
    HOLDERS
        .iter()
        .any(|row| GroupKind::new(row.0, row.1) == kind)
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

/// What the `spec.sink` of an object is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum SinkShape {
    Destination,
    /// `apiVersion`, `kind` and `name`, with no `ref` around them.
    Flat,
    Unrelated,
}

/// What a CRD in the input says of the `sink` of a kind that is not listed here.
pub(crate) fn sink_shape(object: &Object<'_>, kinds: &Kinds<'_>) -> Option<SinkShape> {
    let crd = kinds.crd(object.kind)?.at(object.api_version);
    if is_listed(object.kind) || of(object.kind).queries.is_empty() {
        return None;
    }
    let sink = object.node.get_in(&["spec", "sink"])?;
    let query = |keys| Query::from(&FieldPath::of(&["spec", "sink"]).join(&FieldPath::of(keys).0));
    let declares = |keys| crd.declares(&query(keys));
    let has_ref = sink.get("ref").is_some();
    if !has_ref && sink.get("name").is_some() && declares(&["kind"]) && declares(&["name"]) {
        Some(SinkShape::Flat)
    } else if !crd.rules_out(&query(&["ref", "kind"])) {
        (declares(&["ref"]) && declares(&["uri"])).then_some(SinkShape::Destination)
    } else if sink.get_in(&["ref", "kind"]).is_some() {
        // It is written as one. A rule may yet make it a `uri` that the CRD keeps.
        Some(SinkShape::Destination)
    } else {
        Some(SinkShape::Unrelated)
    }
}

/// What holds for the Destination at `path`.
pub(crate) fn traits_at(holder: GroupKind<'_>, path: &FieldPath) -> Traits {
    for &(group, kind, key, traits) in EXCEPTIONS {
        if GroupKind::new(group, kind) == holder && path.starts_with(&FieldPath::of(&["spec", key]))
        {
            return traits;
        }
    }
    of(holder).traits
}

/// True if the holder's Destinations cannot change once it is live.
pub(crate) fn is_fixed(
    holder: &Object<'_>,
    namespace: Option<&str>,
    cluster: &Cluster<'_>,
) -> bool {
    // The webhook of that class fixes the dead-letter sink.
    of(holder.kind).traits.fixed
        || (holder.kind == BROKER
            && classes::of(holder, namespace, cluster) == Some(RABBITMQ_BROKER))
}
