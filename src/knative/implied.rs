//! Objects that a controller makes, and that therefore have no manifest.

use super::addressable::EVENT_LISTENER;
use super::kinds::{
    BROKER, CHANNEL, KNATIVE_SERVICE, MESSAGING, PARALLEL, ROUTE, SEQUENCE, SERVING,
};
use crate::object::known::SERVICE;
use crate::object::{GroupKind, Identity, Index, Key, Object, is_built_in};
use crate::yaml::Node;

pub(crate) const LISTENER_PREFIX: &str = "el-";
pub(crate) const LISTENER_PORT: &str = "8080";
pub(crate) const LISTENER_TLS_PORT: &str = "8443";
pub(crate) const EVENT_SOURCE: GroupKind<'static> = GroupKind::new("argoproj.io", "EventSource");
pub(crate) const EVENT_SOURCE_SUFFIX: &str = "-eventsource-svc";

const BROKER_CHANNEL: &str = "-kne-trigger";
const SEQUENCE_CHANNEL: &str = "-kn-sequence-";
const PARALLEL_CHANNEL: &str = "-kn-parallel";
const MADE_BY_SERVICE: [GroupKind<'static>; 2] = [ROUTE, GroupKind::new(SERVING, "Configuration")];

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
        return MADE_BY_SERVICE
            .map(|kind| named(kind, object.name))
            .to_vec();
    }
    let mut made = Vec::new();
    for name in channel_names(object) {
        for kind in channel_kinds(object) {
            made.push(named(GroupKind::new(MESSAGING, kind), &name));
        }
    }
    made
}

fn channel_kinds<'a>(object: &Object<'a>) -> Vec<&'a str> {
    let template = object.node.get_in(&["spec", "channelTemplate", "kind"]);
    match template.and_then(Node::as_str) {
        Some(kind) => vec![kind],
        None => CHANNEL_KINDS.to_vec(),
    }
}

fn channel_names(object: &Object<'_>) -> Vec<String> {
    let name = object.name;
    let numbered = |list: &str, infix: &str| -> Vec<String> {
        let count = object.node.items_in(&["spec", list]).count();
        (0..count).map(|at| format!("{name}{infix}{at}")).collect()
    };
    match object.kind {
        CHANNEL => vec![name.to_owned()],
        BROKER => vec![format!("{name}{BROKER_CHANNEL}")],
        SEQUENCE => numbered("steps", SEQUENCE_CHANNEL),
        PARALLEL => {
            let mut names = numbered("branches", &format!("{PARALLEL_CHANNEL}-"));
            names.push(format!("{name}{PARALLEL_CHANNEL}"));
            names
        }
        _ => Vec::new(),
    }
}

/// An object of the input for which a controller makes another.
pub(crate) struct Maker<'a> {
    pub(crate) object: &'a Object<'a>,
    /// What is made for it, as it is named today.
    pub(crate) made: Identity,
}

/// The object for which `key` is made, or was until a rename. This is the inverse of [`objects`].
pub(crate) fn maker<'a>(index: &Index<'a>, key: Key<'_>, asker: &Object<'_>) -> Option<Maker<'a>> {
    let (kind, [before, name, after]) = split_name(key)?;
    let id = index.find(kind.named(key.namespace, name), asker).any()?;
    let object = index.object(id);
    if key.kind.group == MESSAGING && !channel_kinds(object).contains(&key.kind.kind) {
        return None;
    }
    let name = format!("{before}{}{after}", object.name);
    let made = key.kind.named(index.namespace(id), &name).to_identity();
    Some(Maker { object, made })
}

/// The object that is sure to have `key` made for it. One with no `channelTemplate` may get any kind.
pub(crate) fn sure_maker<'a>(index: &Index<'a>, key: Key<'_>) -> Option<&'a Object<'a>> {
    let maker = possible_maker(index, key)?;
    (key.kind.group != MESSAGING || channel_kinds(maker).len() == 1).then_some(maker)
}

/// The object that has `key` among its [`objects`], as both are named today.
pub(crate) fn possible_maker<'a>(index: &Index<'a>, key: Key<'_>) -> Option<&'a Object<'a>> {
    let maker = index.object(index.find_unrenamed(maker_key(key)?).any()?);
    let made = objects(maker, key.namespace);
    made.contains(&key.to_identity()).then_some(maker)
}

/// The object for which `key` would be made.
pub(crate) fn maker_key(key: Key<'_>) -> Option<Key<'_>> {
    let (kind, [_, name, _]) = split_name(key)?;
    Some(kind.named(key.namespace, name))
}

/// The kind that would make `key`, and the maker's name with what stands before and after it.
fn split_name(key: Key<'_>) -> Option<(GroupKind<'static>, [&str; 3])> {
    if key.kind == SERVICE {
        let name = key.name.strip_prefix(LISTENER_PREFIX)?;
        return Some((EVENT_LISTENER, [LISTENER_PREFIX, name, ""]));
    }
    if MADE_BY_SERVICE.contains(&key.kind) {
        return Some((KNATIVE_SERVICE, ["", key.name, ""]));
    }
    if key.kind.group != MESSAGING || key.kind == CHANNEL {
        return None;
    }
    for (kind, mark) in [
        (BROKER, BROKER_CHANNEL),
        (SEQUENCE, SEQUENCE_CHANNEL),
        (PARALLEL, PARALLEL_CHANNEL),
    ] {
        if let Some(at) = key.name.rfind(mark) {
            let (name, after) = key.name.split_at(at);
            return Some((kind, ["", name, after]));
        }
    }
    Some((CHANNEL, ["", key.name, ""]))
}

/// The port on which an EventListener's Service takes events, unless a custom resource runs it.
pub(crate) fn listener_port<'a>(listener: &Object<'a>) -> Option<&'a str> {
    let resources = listener.node.get_in(&["spec", "resources"]);
    if resources.is_some_and(|it| it.get("customResource").is_some()) {
        return None;
    }
    let chosen = resources.and_then(|it| it.get_in(&["kubernetesResource", "servicePort"]));
    match chosen.and_then(Node::as_str).unwrap_or(LISTENER_PORT) {
        LISTENER_PORT if listener_has_tls(listener) => Some(LISTENER_TLS_PORT),
        port => Some(port),
    }
}

pub(crate) fn listener_has_tls(listener: &Object<'_>) -> bool {
    const CONTAINERS: &[&str] = &[
        "spec",
        "resources",
        "kubernetesResource",
        "spec",
        "template",
        "spec",
        "containers",
    ];
    let container = listener.node.items_in(CONTAINERS).next();
    let has = |name| {
        let mut variables = container.into_iter().flat_map(|it| it.items_in(&["env"]));
        variables.any(|variable| variable.get_str("name") == Some(name))
    };
    has("TLS_CERT") && has("TLS_KEY")
}

/// The EventSource for which `service` is made, and that Service's ports, if they are all plain numbers.
pub(crate) fn event_source_ports<'a>(
    index: &Index<'a>,
    service: Key<'_>,
) -> Option<(&'a Object<'a>, Vec<&'a str>)> {
    let name = service.name.strip_suffix(EVENT_SOURCE_SUFFIX)?;
    let key = EVENT_SOURCE.named(service.namespace, name);
    let source = index.object(index.find_unrenamed(key).any()?);
    let entries = source.node.items_in(&["spec", "service", "ports"]);
    let number = |entry: Node<'a>| entry.get_str("port").filter(|it| it.parse::<u16>().is_ok());
    let ports: Vec<&str> = entries.map(number).collect::<Option<_>>()?;
    (!ports.is_empty()).then_some((source, ports))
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
        _ if maker == EVENT_SOURCE => object.node.get_in(&["spec", "service"]).is_some(),
        // These are often named after the Service that they send to, and make none.
        (_, "Trigger" | "Subscription" | "PingSource" | "ApiServerSource" | "SinkBinding") => {
            !maker.group.ends_with(".knative.dev")
        }
        _ => !is_built_in(maker) && !is_companion(maker) && !object.is_local_config(),
    }
}

/// True for a kind that watches, routes to or configures a Service, and so often has its name.
fn is_companion(kind: GroupKind<'_>) -> bool {
    match kind.group {
        "monitoring.coreos.com" => {
            ["ServiceMonitor", "PodMonitor", "PrometheusRule", "Probe"].contains(&kind.kind)
        }
        "gateway.networking.k8s.io" => kind.kind != "Gateway",
        "keda.sh"
        | "autoscaling.k8s.io"
        | "cert-manager.io"
        | "external-secrets.io"
        | "bitnami.com"
        | "networking.istio.io"
        | "security.istio.io"
        | "route.openshift.io"
        | "traefik.io"
        | "traefik.containo.us" => true,
        _ => false,
    }
}
