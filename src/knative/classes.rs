//! How the classes of Broker differ, other than in their addresses.

use serde_json::Value as Json;

use super::cluster::Cluster;
use super::kinds::BROKER_CLASS;
use crate::object::{GroupKind, Key, Object, group_of, has_placeholder};

/// How a class reads a Trigger's filter.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Reading {
    /// Otherwise it reads only `filter`.
    pub(crate) has_filters: bool,
    pub(crate) empty_value: EmptyValue,
    /// Names in a comparison whose values it works out, and does not just look up.
    pub(crate) derived: &'static [&'static str],
    /// Its CESQL goes on after an error, and casts the result to a boolean.
    pub(crate) has_lenient_cesql: bool,
}

/// What `NAME: ""` means in a filter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum EmptyValue {
    /// In `filter`, that the attribute has a value. In `filters`, its whole entry is left out.
    IsSet,
    /// That key is left out, and an entry with nothing left passes every event.
    Skipped,
    /// That the attribute is there, and empty.
    Compared,
}

pub(crate) const CHANNEL_BASED: Reading = Reading {
    has_filters: true,
    empty_value: EmptyValue::IsSet,
    derived: &["time", "schemaurl", "datamediatype"],
    has_lenient_cesql: false,
};
const KAFKA: Reading = Reading {
    has_filters: true,
    empty_value: EmptyValue::Skipped,
    derived: &["time", "schemaurl"],
    has_lenient_cesql: true,
};
const RABBITMQ: Reading = Reading {
    has_filters: false,
    empty_value: EmptyValue::Compared,
    derived: &["time"],
    has_lenient_cesql: false,
};

/// What a class needs of a Broker's `config`.
pub(crate) struct Config {
    pub(crate) kinds: &'static [&'static str],
    /// Otherwise a Broker with another kind is admitted, and is never ready.
    pub(crate) refuses_other_kinds: bool,
    pub(crate) refuses_other_namespaces: bool,
    /// The keys of a ConfigMap, each with all its spellings.
    pub(crate) keys: &'static [&'static [&'static str]],
    /// The ConfigMap that comes with the class, in Knative's namespace.
    pub(crate) shipped: Option<&'static str>,
}

const CHANNEL_CONFIG: Config = Config {
    kinds: &["ConfigMap"],
    refuses_other_kinds: false,
    refuses_other_namespaces: false,
    keys: &[&["channel-template-spec", "channelTemplateSpec"]],
    shipped: Some("config-br-default-channel"),
};
const KAFKA_CONFIG: Config = Config {
    kinds: &["ConfigMap"],
    refuses_other_kinds: true,
    refuses_other_namespaces: false,
    keys: &[
        &["bootstrap.servers"],
        &["default.topic.partitions"],
        &["default.topic.replication.factor"],
    ],
    shipped: Some("kafka-broker-config"),
};
const RABBITMQ_CONFIG: Config = Config {
    kinds: &["RabbitmqBrokerConfig", "RabbitmqCluster"],
    refuses_other_kinds: true,
    refuses_other_namespaces: false,
    keys: &[],
    shipped: None,
};

pub(crate) const RABBITMQ_BROKER: &str = "RabbitMQBroker";

pub(crate) struct Class {
    pub(crate) name: &'static str,
    pub(crate) reading: &'static Reading,
    /// There is none if the class does not read `config`.
    pub(crate) config: Option<Config>,
}

#[rustfmt::skip]
pub(crate) const CLASSES: &[Class] = &[
    Class { name: "MTChannelBasedBroker", reading: &CHANNEL_BASED, config: Some(CHANNEL_CONFIG) },
    Class { name: "Kafka", reading: &KAFKA, config: Some(KAFKA_CONFIG) },
    Class { name: "KafkaNamespaced", reading: &KAFKA, config: Some(Config { refuses_other_namespaces: true, shipped: None, ..KAFKA_CONFIG }) },
    Class { name: RABBITMQ_BROKER, reading: &RABBITMQ, config: Some(RABBITMQ_CONFIG) },
    Class { name: "NatsJetStreamBroker", reading: &CHANNEL_BASED, config: None },
];

pub(crate) fn named(name: &str) -> Option<&'static Class> {
    CLASSES.iter().find(|class| class.name == name)
}

/// A class that is not known, or not listed, is taken to use Knative's own filter code.
pub(crate) fn reading(class: Option<&str>) -> &'static Reading {
    class
        .and_then(named)
        .map_or(&CHANNEL_BASED, |it| it.reading)
}

/// The ways in which a Broker may read a filter: all of them if its class is not known.
pub(crate) fn readings(class: Option<&str>) -> Vec<&'static Reading> {
    match class {
        Some(_) => vec![reading(class)],
        None => vec![&CHANNEL_BASED, &KAFKA, &RABBITMQ],
    }
}

/// The class that a Broker names itself.
pub(super) fn written<'c>(broker: &Object<'c>) -> Option<&'c str> {
    broker.annotation(BROKER_CLASS).filter(|it| !it.is_empty())
}

/// The class of a Broker that is applied in `namespace`, if the input or the mapping gives it.
pub(crate) fn of<'c>(
    broker: &Object<'c>,
    namespace: Option<&str>,
    cluster: &'c Cluster<'_>,
) -> Option<&'c str> {
    let class = written(broker).or_else(|| cluster.broker_class(namespace).ok()?);
    class.filter(|it| !has_placeholder(it))
}

/// The `config` of a Broker that names none, if `config-br-defaults` is in the input.
pub(crate) fn default_config<'c>(
    class: &str,
    namespace: Option<&'c str>,
    cluster: &'c Cluster<'_>,
) -> Option<Key<'c>> {
    let mut entries = default_entries(class, namespace, cluster)?;
    referred(entries.find(|it| it["name"].is_string())?, namespace)
}

/// Where a Destination leads.
pub(crate) enum Sink<'c> {
    Object(Key<'c>),
    Url(&'c str),
}

/// The dead-letter sink of a Broker with no `delivery`, if `config-br-defaults` is in the input.
pub(crate) fn default_dead_letters<'c>(
    class: &str,
    namespace: Option<&'c str>,
    cluster: &'c Cluster<'_>,
) -> Option<Sink<'c>> {
    let mut entries = default_entries(class, namespace, cluster)?;
    let entry = entries.find(|it| it["name"].is_string() || it["delivery"].is_object())?;
    let sink = &entry["delivery"]["deadLetterSink"];
    let object = referred(&sink["ref"], namespace).map(Sink::Object);
    object.or(sink["uri"].as_str().map(Sink::Url))
}

/// The entries of `config-br-defaults` that may hold for a Broker, the narrowest first.
fn default_entries<'c>(
    class: &str,
    namespace: Option<&str>,
    cluster: &'c Cluster<'_>,
) -> Option<impl Iterator<Item = &'c Json> + use<'c>> {
    let defaults = cluster.broker_defaults.as_ref().ok()?.as_ref()?;
    let (of_cluster, by_namespace) = (&defaults["clusterDefault"], &defaults["namespaceDefaults"]);
    let of_namespace = match namespace {
        Some(namespace) => &by_namespace[namespace],
        None => Some(&Json::Null).filter(|_| by_namespace.is_null())?,
    };
    let entries = [
        Some(&of_namespace["brokerClasses"][class]),
        Some(of_namespace).filter(|it| it["brokerClass"] == class),
        Some(&of_cluster["brokerClasses"][class]),
        Some(of_cluster),
    ];
    Some(entries.into_iter().flatten())
}

fn referred<'c>(entry: &'c Json, namespace: Option<&'c str>) -> Option<Key<'c>> {
    let text = |key: &str| entry[key].as_str().filter(|it| !has_placeholder(it));
    let kind = GroupKind::new(group_of(text("apiVersion")?), text("kind")?);
    Some(kind.named(entry["namespace"].as_str().or(namespace), text("name")?))
}
