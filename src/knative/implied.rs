//! Objects that a controller makes, and that therefore have no manifest.

use super::addressable::EVENT_LISTENER;
use super::kinds::{BROKER, CHANNEL, FLOWS, KNATIVE_SERVICE, MESSAGING, SERVING};
use crate::object::known::SERVICE;
use crate::object::{GroupKind, Identity, Object, is_built_in};
use crate::yaml::Node;

pub(crate) const LISTENER_PREFIX: &str = "el-";

/// The kinds that may be behind a channel that names none.
pub(crate) const CHANNEL_KINDS: [&str; 4] = [
    "InMemoryChannel",
    "KafkaChannel",
    "NatsJetStreamChannel",
    "NatssChannel",
];

/// The objects that are made for `object` under names that we can tell.
pub(crate) fn objects(object: &Object<'_>, namespace: Option<&str>) -> Vec<Identity> {
    let named = |kind: GroupKind<'_>, name: &str| kind.named(namespace, name).to_identity();
    if object.kind == EVENT_LISTENER {
        return vec![named(SERVICE, &format!("{LISTENER_PREFIX}{}", object.name))];
    }
    if object.kind == KNATIVE_SERVICE {
        let kinds = ["Route", "Configuration"].map(|kind| GroupKind::new(SERVING, kind));
        return kinds.map(|kind| named(kind, object.name)).to_vec();
    }
    let mut made = Vec::new();
    for name in channel_names(object) {
        let template = object.node.get_in(&["spec", "channelTemplate", "kind"]);
        let kinds = match template.and_then(Node::as_str) {
            Some(kind) => vec![kind],
            None => CHANNEL_KINDS.to_vec(),
        };
        for kind in kinds {
            made.push(named(GroupKind::new(MESSAGING, kind), &name));
        }
    }
    made
}

fn channel_names(object: &Object<'_>) -> Vec<String> {
    let name = object.name;
    let numbered = |list: &str, infix: &str| -> Vec<String> {
        let count = object.node.items_in(&["spec", list]).count();
        (0..count).map(|at| format!("{name}{infix}{at}")).collect()
    };
    match (object.kind.group, object.kind.kind) {
        _ if object.kind == CHANNEL => vec![name.to_owned()],
        _ if object.kind == BROKER => vec![format!("{name}-kne-trigger")],
        (FLOWS, "Sequence") => numbered("steps", "-kn-sequence-"),
        (FLOWS, "Parallel") => {
            let mut names = numbered("branches", "-kn-parallel-");
            names.push(format!("{name}-kn-parallel"));
            names
        }
        _ => Vec::new(),
    }
}

/// The port on which an EventListener's Service takes events, unless it runs in another way or with TLS.
pub(crate) fn listener_port<'a>(listener: &Object<'a>) -> Option<&'a str> {
    let Some(resources) = listener.node.get_in(&["spec", "resources"]) else {
        return Some("8080");
    };
    if resources.get("customResource").is_some() || resources.source().contains("TLS_CERT") {
        return None;
    }
    let chosen = resources.get_in(&["kubernetesResource", "servicePort"]);
    Some(chosen.and_then(Node::as_str).unwrap_or("8080"))
}

/// True if the object's operator may make a `kind` whose name contains the object's.
pub(crate) fn may_make(object: &Object<'_>, kind: GroupKind<'_>) -> bool {
    const MAKE_KNATIVE_SERVICES: [&str; 4] = [
        "camel.apache.org",
        "core.openfunction.io",
        "serving.kserve.io",
        "sonataflow.org",
    ];
    let maker = object.kind;
    if kind == KNATIVE_SERVICE {
        return MAKE_KNATIVE_SERVICES.contains(&maker.group);
    }
    match (maker.group, maker.kind) {
        _ if kind != SERVICE => false,
        ("argoproj.io", "EventSource") => object.node.get_in(&["spec", "service"]).is_some(),
        // These are often named after the Service that they send to, and make none.
        (_, "Trigger" | "Subscription" | "PingSource" | "ApiServerSource" | "SinkBinding") => {
            !maker.group.ends_with(".knative.dev")
        }
        _ => !is_built_in(maker) && !object.is_local_config(),
    }
}
