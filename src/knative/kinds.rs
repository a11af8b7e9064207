//! Knative's groups, and the kinds that several modules know by name.

use crate::object::GroupKind;

pub(crate) const SOURCES: &str = "sources.knative.dev";
pub(crate) const EVENTING: &str = "eventing.knative.dev";
pub(crate) const MESSAGING: &str = "messaging.knative.dev";
pub(crate) const FLOWS: &str = "flows.knative.dev";
pub(crate) const SINKS: &str = "sinks.knative.dev";
pub(crate) const SERVING: &str = "serving.knative.dev";

pub(crate) const BROKER: GroupKind<'static> = GroupKind::new(EVENTING, "Broker");
pub(crate) const TRIGGER: GroupKind<'static> = GroupKind::new(EVENTING, "Trigger");
pub(crate) const EVENT_TRANSFORM: GroupKind<'static> = GroupKind::new(EVENTING, "EventTransform");
pub(crate) const REQUEST_REPLY: GroupKind<'static> = GroupKind::new(EVENTING, "RequestReply");
pub(crate) const SINK_BINDING: GroupKind<'static> = GroupKind::new(SOURCES, "SinkBinding");
pub(crate) const CHANNEL: GroupKind<'static> = GroupKind::new(MESSAGING, "Channel");
pub(crate) const SUBSCRIPTION: GroupKind<'static> = GroupKind::new(MESSAGING, "Subscription");
pub(crate) const SEQUENCE: GroupKind<'static> = GroupKind::new(FLOWS, "Sequence");
pub(crate) const PARALLEL: GroupKind<'static> = GroupKind::new(FLOWS, "Parallel");
pub(crate) const ROUTE: GroupKind<'static> = GroupKind::new(SERVING, "Route");
pub(crate) const KNATIVE_SERVICE: GroupKind<'static> = GroupKind::new(SERVING, "Service");
pub(crate) const PING_SOURCE: GroupKind<'static> = GroupKind::new(SOURCES, "PingSource");

/// The annotation that gives a Broker's class.
pub(crate) const BROKER_CLASS: &str = "eventing.knative.dev/broker.class";
