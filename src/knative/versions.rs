//! The versions of Knative's kinds that a current release serves.

use super::kinds::{EVENTING, FLOWS, MESSAGING, SERVING, SINKS, SOURCES};
use crate::object::{GroupKind, Object};

/// A group, some of its kinds, and their versions with the newest first.
#[rustfmt::skip]
const SERVED: &[(&str, &[&str], &[&str])] = &[
    (EVENTING, &["Broker", "Trigger"], &["v1"]),
    (EVENTING, &["KafkaSink", "EventTransform", "RequestReply"], &["v1alpha1"]),
    (FLOWS, &["Sequence", "Parallel"], &["v1"]),
    (MESSAGING, &["Channel", "InMemoryChannel", "Subscription"], &["v1"]),
    (MESSAGING, &["KafkaChannel"], &["v1", "v1beta1"]),
    (SERVING, &["Service", "Route", "Configuration"], &["v1"]),
    (SERVING, &["DomainMapping"], &["v1beta1"]),
    (SINKS, &["JobSink", "IntegrationSink"], &["v1alpha1"]),
    (SOURCES, &["ApiServerSource", "ContainerSource", "SinkBinding"], &["v1"]),
    (SOURCES, &["PingSource"], &["v1", "v1beta2"]),
    (SOURCES, &["KafkaSource"], &["v1", "v1beta1"]),
    (SOURCES, &["IntegrationSource"], &["v1alpha1"]),
];

/// Every version that Knative has used, oldest first.
const HISTORY: [&str; 5] = ["v1alpha1", "v1alpha2", "v1beta1", "v1beta2", "v1"];

/// Each kind with each of its versions.
pub(crate) fn served() -> impl Iterator<Item = (GroupKind<'static>, &'static str)> {
    SERVED.iter().flat_map(|(group, kinds, versions)| {
        let of_kind = move |kind| {
            versions
                .iter()
                .map(move |it| (GroupKind::new(group, kind), *it))
        };
        kinds.iter().copied().flat_map(of_kind)
    })
}

/// The version to write instead, if this one is no longer served. One that is newer than ours is
/// merely unknown.
pub(crate) fn successor(kind: GroupKind<'_>, api_version: &str) -> Option<&'static str> {
    let (_, _, served) = SERVED
        .iter()
        .find(|(group, kinds, _)| *group == kind.group && kinds.contains(&kind.kind))?;
    let (_, version) = api_version.rsplit_once('/')?;
    let newest = *served.first()?;
    let mut earlier = HISTORY.iter().take_while(|it| **it != newest);
    (!served.contains(&version) && earlier.any(|it| *it == version)).then_some(newest)
}

/// A retired version had other fields and defaults, and gets a warning of its own.
pub(crate) fn is_retired(object: &Object<'_>) -> bool {
    successor(object.kind, object.api_version).is_some()
}
