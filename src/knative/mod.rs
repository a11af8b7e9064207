//! What we know of Knative, mostly as tables.

pub(crate) mod addresses;
pub(crate) mod cluster;
pub(crate) mod domains;
pub(crate) mod names;
pub(crate) mod positions;
pub(crate) mod webhook;

use crate::object::GroupKind;

const SOURCES: &str = "sources.knative.dev";
const EVENTING: &str = "eventing.knative.dev";
const MESSAGING: &str = "messaging.knative.dev";
const FLOWS: &str = "flows.knative.dev";
const SINKS: &str = "sinks.knative.dev";
const SERVING: &str = "serving.knative.dev";

pub(crate) const BROKER: GroupKind<'static> = GroupKind::new(EVENTING, "Broker");
pub(crate) const PING_SOURCE: GroupKind<'static> = GroupKind::new(SOURCES, "PingSource");
const BROKER_CLASS: &str = "eventing.knative.dev/broker.class";
