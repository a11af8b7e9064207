//! The CloudEvent types that Knative's own sources send.

use super::kinds::SOURCES;
use crate::object::Object;

const PING: &[&str] = &["dev.knative.sources.ping"];
const API_SERVER_REFERENCES: &[&str] = &[
    "dev.knative.apiserver.ref.add",
    "dev.knative.apiserver.ref.update",
    "dev.knative.apiserver.ref.delete",
];
const API_SERVER_RESOURCES: &[&str] = &[
    "dev.knative.apiserver.resource.add",
    "dev.knative.apiserver.resource.update",
    "dev.knative.apiserver.resource.delete",
];
/// For a record that is not a CloudEvent already.
const KAFKA: &[&str] = &["dev.knative.kafka.event"];

/// Where an IntegrationSource's `spec` chooses a connector, and what that sends.
#[rustfmt::skip]
const INTEGRATIONS: &[(&[&str], &[&str])] = &[
    (&["timer"], &["dev.knative.eventing.timer"]),
    (&["aws", "s3"], &["dev.knative.eventing.aws-s3"]),
    (&["aws", "sqs"], &["dev.knative.eventing.aws-sqs"]),
    (&["aws", "ddbStreams"], &["dev.knative.eventing.aws-ddb-streams"]),
];

/// The types that the object is known to send. It may send others too.
pub(crate) fn sent_by(source: &Object<'_>) -> &'static [&'static str] {
    let (SOURCES, Some(spec)) = (source.kind.group, source.node.get("spec")) else {
        return &[];
    };
    match (source.kind.kind, spec.get_str("mode")) {
        ("PingSource", _) => PING,
        ("KafkaSource", _) => KAFKA,
        ("ApiServerSource", None | Some("Reference")) => API_SERVER_REFERENCES,
        ("ApiServerSource", Some("Resource")) => API_SERVER_RESOURCES,
        ("IntegrationSource", _) => INTEGRATIONS
            .iter()
            .find(|(keys, _)| spec.get_in(keys).is_some())
            .map_or(&[], |(_, types)| types),
        _ => &[],
    }
}

/// True if one of Knative's sources sends this type.
pub(crate) fn is_known(event_type: &str) -> bool {
    let of_integrations = INTEGRATIONS.iter().map(|(_, types)| *types);
    [PING, KAFKA, API_SERVER_REFERENCES, API_SERVER_RESOURCES]
        .into_iter()
        .chain(of_integrations)
        .any(|types| types.contains(&event_type))
}

/// What an ApiServerSource in its other `mode` sends in the place of this type.
pub(crate) fn in_other_mode(event_type: &str) -> Option<&'static str> {
    for (&reference, &resource) in API_SERVER_REFERENCES.iter().zip(API_SERVER_RESOURCES) {
        if event_type == reference {
            return Some(resource);
        }
        if event_type == resource {
            return Some(reference);
        }
    }
    None
}
