//! The links that are not Destinations. They never become URLs.

use std::sync::LazyLock;

use super::kinds::{
    BROKER, CHANNEL, EVENTING, KNATIVE_SERVICE, MESSAGING, REQUEST_REPLY, SINK_BINDING,
    SUBSCRIPTION, TRIGGER,
};
use crate::object::GroupKind;
use crate::object::known::SERVICE;
use crate::path::Query;

const CAMEL: &str = "camel.apache.org";
const STRIMZI: &str = "kafka.strimzi.io";
pub(super) const SONATA: &str = "sonataflow.org";

pub(crate) const EVENT_POLICY: GroupKind<'static> = GroupKind::new(EVENTING, "EventPolicy");
const PIPE: GroupKind<'static> = GroupKind::new(CAMEL, "Pipe");
const KAMELET_BINDING: GroupKind<'static> = GroupKind::new(CAMEL, "KameletBinding");

/// What the holder has to do with the object that it names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// It takes its events from this Broker.
    Broker,
    /// It takes its events from this channel.
    Channel,
    /// It is a program that takes events from there.
    Source,
    /// It sends events there.
    Sink,
    /// It gives this workload its sink.
    Subject,
    /// It reads its settings there.
    Config,
    /// What it serves uses this Broker, where that names no other.
    DefaultBroker,
    /// It says who may send there.
    Protected,
    /// It lets this object send.
    Sender,
    /// It is not ready until this source is.
    Dependency,
}

impl Role {
    /// True if events travel from the named object to the holder.
    pub(crate) fn feeds_holder(self) -> bool {
        matches!(self, Self::Broker | Self::Channel | Self::Source)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Notation {
    /// The name of an object of this kind, in the holder's namespace.
    Name(GroupKind<'static>),
    /// `apiVersion`, `kind` and `name`. Knative refuses a `namespace` unless a feature flag is on.
    LocalReference,
    /// As that, with an optional `namespace`.
    Reference,
    /// `apiVersion`, `kind` and `name` in any letter case, and never a `namespace`.
    CaselessReference,
    /// A reference into the holder's namespace, as JSON in a string.
    Json,
    /// A reference, unless `properties.name` beside it names another Broker.
    CamelReference,
    /// `apiVersion` and `kind` among the keys of a label selector.
    Selector,
}

/// A place in a kind that names another object.
#[derive(Debug)]
pub(crate) struct PointerField {
    pub(crate) holder: GroupKind<'static>,
    /// A JSONPath.
    pub(crate) path: &'static str,
    pub(crate) role: Role,
    pub(crate) notation: Notation,
    /// The kinds that work there. If there are none, it is not for this table to say.
    pub(crate) takes: &'static [GroupKind<'static>],
}

impl PointerField {
    /// The last key of its path.
    pub(crate) fn key(&self) -> &'static str {
        self.path.rsplit('.').next().unwrap_or(self.path)
    }

    /// True if a `namespace` key is the way to reach another namespace.
    pub(crate) fn may_leave_namespace(&self) -> bool {
        self.notation == Notation::Reference && self.role != Role::Subject
    }
}

/// What an end of a Pipe can name.
const CAMEL_ENDS: &[GroupKind<'static>] = &[
    BROKER,
    CHANNEL,
    GroupKind::new(MESSAGING, "InMemoryChannel"),
    GroupKind::new(MESSAGING, "KafkaChannel"),
    GroupKind::new(MESSAGING, "NatssChannel"),
    KNATIVE_SERVICE,
    SERVICE,
    GroupKind::new(CAMEL, "Integration"),
    PIPE,
    KAMELET_BINDING,
    GroupKind::new(CAMEL, "Kamelet"),
    GroupKind::new(STRIMZI, "Kafka"),
    GroupKind::new(STRIMZI, "KafkaTopic"),
];

/// Kamelets come with Camel's operator, and Kafka is seldom kept beside what uses it.
pub(crate) fn comes_from_elsewhere(kind: GroupKind<'_>) -> bool {
    kind == GroupKind::new(CAMEL, "Kamelet") || kind.group == STRIMZI
}

const fn row(
    holder: GroupKind<'static>,
    path: &'static str,
    role: Role,
    notation: Notation,
    takes: &'static [GroupKind<'static>],
) -> PointerField {
    PointerField {
        holder,
        path,
        role,
        notation,
        takes,
    }
}

#[rustfmt::skip]
pub(crate) const POINTER_FIELDS: &[PointerField] = {
    use Notation::*;
    const PLATFORM: GroupKind<'static> = GroupKind::new(SONATA, "SonataFlowPlatform");
    &[
        row(TRIGGER, "$.spec.broker", Role::Broker, Name(BROKER), &[]),
        row(TRIGGER, "$.spec.brokerRef", Role::Broker, LocalReference, &[]),
        row(TRIGGER, "$.metadata.annotations['knative.dev/dependency']", Role::Dependency, Json, &[]),
        row(SUBSCRIPTION, "$.spec.channel", Role::Channel, LocalReference, &[]),
        row(SINK_BINDING, "$.spec.subject", Role::Subject, Reference, &[]),
        row(BROKER, "$.spec.config", Role::Config, Reference, &[]),
        row(REQUEST_REPLY, "$.spec.brokerRef", Role::Sink, CaselessReference, &[BROKER]),
        row(EVENT_POLICY, "$.spec.to[*].ref", Role::Protected, CaselessReference, &[]),
        row(EVENT_POLICY, "$.spec.to[*].selector", Role::Protected, Selector, &[]),
        row(EVENT_POLICY, "$.spec.from[*].ref", Role::Sender, Reference, &[]),
        row(PIPE, "$.spec.source.ref", Role::Source, CamelReference, CAMEL_ENDS),
        row(PIPE, "$.spec.steps[*].ref", Role::Sink, CamelReference, CAMEL_ENDS),
        row(PIPE, "$.spec.sink.ref", Role::Sink, CamelReference, CAMEL_ENDS),
        row(PIPE, "$.spec.errorHandler.sink.endpoint.ref", Role::Sink, CamelReference, CAMEL_ENDS),
        row(KAMELET_BINDING, "$.spec.source.ref", Role::Source, CamelReference, CAMEL_ENDS),
        row(KAMELET_BINDING, "$.spec.steps[*].ref", Role::Sink, CamelReference, CAMEL_ENDS),
        row(KAMELET_BINDING, "$.spec.sink.ref", Role::Sink, CamelReference, CAMEL_ENDS),
        row(KAMELET_BINDING, "$.spec.errorHandler.sink.endpoint.ref", Role::Sink, CamelReference, CAMEL_ENDS),
        row(GroupKind::new(SONATA, "SonataFlow"), "$.spec.sources[*].ref", Role::Source, Reference, &[BROKER]),
        row(PLATFORM, "$.spec.eventing.broker.ref", Role::DefaultBroker, Reference, &[BROKER]),
        row(PLATFORM, "$.spec.services.dataIndex.source.ref", Role::Source, Reference, &[BROKER]),
        row(PLATFORM, "$.spec.services.jobService.source.ref", Role::Source, Reference, &[BROKER]),
        row(PLATFORM, "$.spec.services.jobService.sink.ref", Role::Sink, Reference, &[]),
    ]
};

/// The `sink` of any kind whose CRD makes it a bare reference, as those of early sources do.
pub(crate) const FLAT_SINK: &PointerField = &row(
    GroupKind::new("", ""),
    "$.spec.sink",
    Role::Sink,
    Notation::Reference,
    &[],
);

/// The rows of a kind, each with its path parsed.
pub(crate) fn of(
    kind: GroupKind<'_>,
) -> impl Iterator<Item = (&'static PointerField, &'static Query)> {
    static QUERIES: LazyLock<Vec<(&PointerField, Query)>> = LazyLock::new(|| {
        let parsed = |field: &'static PointerField| Some((field, Query::parse(field.path).ok()?));
        POINTER_FIELDS.iter().filter_map(parsed).collect()
    });
    let rows = QUERIES
        .iter()
        .filter(move |(field, _)| field.holder == kind);
    rows.map(|(field, query)| (*field, query))
}
