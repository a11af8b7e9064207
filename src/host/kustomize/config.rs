//! A `configurations:` file that makes plain kustomize follow renames in every link.

use std::collections::{BTreeMap, BTreeSet};

use super::repository::{Overlay, Repository};
use crate::knative::addressable::{EVENT_LISTENER, INFERENCE_SERVICE, SELDON_DEPLOYMENT};
use crate::knative::addresses::predictable_kinds;
use crate::knative::implied::CHANNEL_KINDS;
use crate::knative::kinds::{BROKER, EVENTING, FLOWS, MESSAGING, SOURCES, TRIGGER};
use crate::knative::links::{self, Notation, POINTER_FIELDS, PointerField, Role};
use crate::knative::positions;
use crate::object::GroupKind;
use crate::object::known::CONFIG_MAP;

/// The kinds that Knative can bind to with the role that it ships.
const SUBJECTS: [GroupKind<'static>; 6] = [
    GroupKind::new("apps", "Deployment"),
    GroupKind::new("apps", "DaemonSet"),
    GroupKind::new("apps", "StatefulSet"),
    GroupKind::new("apps", "ReplicaSet"),
    GroupKind::new("batch", "Job"),
    GroupKind::new("serving.knative.dev", "Service"),
];

/// The kinds that publish an address that we cannot predict, but for channels. An empty kind stands
/// for all of its group.
const OTHER_ADDRESSABLES: [GroupKind<'static>; 9] = [
    EVENT_LISTENER,
    INFERENCE_SERVICE,
    SELDON_DEPLOYMENT,
    GroupKind::new("eventing.triggermesh.io", "MemoryBroker"),
    GroupKind::new("eventing.triggermesh.io", "RedisBroker"),
    GroupKind::new("extensions.triggermesh.io", ""),
    GroupKind::new("flow.triggermesh.io", ""),
    GroupKind::new("routing.triggermesh.io", ""),
    GroupKind::new("targets.triggermesh.io", ""),
];

/// The kinds that a Broker's `config` may name.
const CONFIGS: [GroupKind<'static>; 3] = [
    CONFIG_MAP,
    GroupKind::new(EVENTING, "RabbitmqBrokerConfig"),
    GroupKind::new("rabbitmq.com", "RabbitmqCluster"),
];

/// Beside sources, the kinds that an EventPolicy's `from` may name.
const SENDERS: [GroupKind<'static>; 4] = [
    TRIGGER,
    GroupKind::new(MESSAGING, "Subscription"),
    GroupKind::new(FLOWS, "Sequence"),
    GroupKind::new(FLOWS, "Parallel"),
];

/// Groups whose kinds are all sources. An entry for any kind at all would fail the build of an object
/// whose `spec.sink` is a string.
const SOURCE_GROUPS: [&str; 4] = [
    "sources.knative.dev",
    "sources.triggermesh.io",
    "sources.tanzu.vmware.com",
    "events.cloud.google.com",
];

/// The text of a file for a kustomization's `configurations`. With it, kustomize makes every Knative
/// link follow the renames of its target.
pub fn kustomize_config() -> String {
    let mut lines = vec![
        "# Made by `resolve-sinks kustomize-config`. List it under `configurations`.".to_owned(),
        "nameReference:".to_owned(),
    ];
    for (number, kind) in addressables().enumerate() {
        if number == 0 {
            lines.push(format!("{}\n  fieldSpecs: &destinations", target(kind)));
            lines.extend(destinations());
        } else {
            lines.push(format!("{}\n  fieldSpecs: *destinations", target(kind)));
        }
    }
    let mut by_target: BTreeMap<GroupKind<'_>, Vec<String>> = BTreeMap::new();
    for field in POINTER_FIELDS {
        let Some(path) = name_path(field) else {
            continue;
        };
        for kind in targets_of(field) {
            let spec = format!("  {}", field_spec(field.holder, &path));
            by_target.entry(kind).or_default().push(spec);
        }
    }
    for (kind, specs) in by_target {
        lines.push(format!("{}\n  fieldSpecs:", target(kind)));
        lines.extend(specs);
    }
    // A subject must be in its binding's namespace, whether it has a name or a selector.
    lines.push("namespace:".to_owned());
    for field in POINTER_FIELDS.iter().filter(|it| it.role == Role::Subject) {
        let path = slashed(field.path) + "/namespace";
        lines.push(field_spec(field.holder, &path));
    }
    lines.join("\n") + "\n"
}

/// True if the overlay lists such a file.
pub(crate) fn is_listed(repository: &Repository, overlay: &Overlay) -> bool {
    let mut files = repository
        .kustomizations_of(overlay)
        .flat_map(|it| &it.copy);
    files.any(|file| {
        let text = String::from_utf8_lossy(&file.bytes);
        text.contains("nameReference") && text.contains(SOURCES)
    })
}

fn addressables() -> impl Iterator<Item = GroupKind<'static>> {
    let channels = CHANNEL_KINDS.map(|kind| GroupKind::new(MESSAGING, kind));
    let mut seen = BTreeSet::new();
    let all = predictable_kinds()
        .chain(channels)
        .chain(OTHER_ADDRESSABLES);
    all.filter(move |&kind| seen.insert(kind))
}

/// A path to the whole ref has kustomize heed its `namespace`, and write the target's new one.
fn destinations() -> Vec<String> {
    let any_source =
        SOURCE_GROUPS.map(|group| format!("  - {{group: {group}, path: spec/sink/ref}}"));
    let mut specs = any_source.to_vec();
    for (holder, position) in positions::listed() {
        let path = slashed(position) + "/ref";
        if !(SOURCE_GROUPS.contains(&holder.group) && path == "spec/sink/ref") {
            specs.push(format!("  {}", field_spec(holder, &path)));
        }
    }
    specs
}

/// A JSONPath as kustomize writes it.
fn slashed(path: &str) -> String {
    let path = path.trim_start_matches("$.");
    path.replace("[*]", "").replace('.', "/")
}

fn name_path(field: &PointerField) -> Option<String> {
    let path = slashed(field.path);
    match field.notation {
        Notation::Json | Notation::Selector => None,
        // With the path of the whole ref, kustomize would add a namespace to it, and would fail on a
        // subject that has a selector for a name.
        Notation::LocalReference | Notation::CaselessReference => Some(path + "/name"),
        _ if field.role == Role::Subject => Some(path + "/name"),
        _ => Some(path),
    }
}

fn targets_of(field: &PointerField) -> Vec<GroupKind<'static>> {
    let sources = SOURCE_GROUPS.map(|group| GroupKind::new(group, ""));
    // A Pipe often has the name of its Kamelet, and kustomize does not read the kind of a ref.
    let is_no_pipe =
        |&kind: &_| links::of(kind).all(|it| it.0.notation != Notation::CamelReference);
    match field.role {
        _ if !field.takes.is_empty() => field.takes.iter().copied().filter(is_no_pipe).collect(),
        Role::Broker | Role::DefaultBroker => vec![BROKER],
        Role::Channel => addressables()
            .filter(|kind| kind.group == MESSAGING)
            .collect(),
        Role::Source | Role::Sink | Role::Protected => addressables().collect(),
        Role::Sender | Role::Dependency => [sources, SENDERS].concat(),
        Role::Subject => SUBJECTS.to_vec(),
        Role::Config => CONFIGS.to_vec(),
    }
}

fn target(kind: GroupKind<'_>) -> String {
    match kind.group {
        "" => format!("- version: v1\n  kind: {}", kind.kind),
        group if kind.kind.is_empty() => format!("- group: {group}"),
        group => format!("- group: {group}\n  kind: {}", kind.kind),
    }
}

fn field_spec(holder: GroupKind<'_>, path: &str) -> String {
    format!(
        "- {{group: {}, kind: {}, path: {path}}}",
        holder.group, holder.kind
    )
}
