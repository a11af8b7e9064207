//! A `configurations:` file that makes plain kustomize follow renames in every link.

use std::collections::BTreeSet;

use super::repository::{Overlay, Repository};
use crate::knative::addressable::{EVENT_LISTENER, INFERENCE_SERVICE};
use crate::knative::addresses::predictable_kinds;
use crate::knative::implied::CHANNEL_KINDS;
use crate::knative::kinds::{BROKER, EVENTING, MESSAGING, SOURCES};
use crate::knative::links::{Notation, POINTER_FIELDS, PointerField, Role};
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
const OTHER_ADDRESSABLES: [GroupKind<'static>; 8] = [
    EVENT_LISTENER,
    INFERENCE_SERVICE,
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
    for field in POINTER_FIELDS {
        for kind in targets_of(field.role) {
            let spec = field_spec(field.holder, &name_path(field));
            lines.push(format!("{}\n  fieldSpecs:\n  {spec}", target(kind)));
        }
    }
    // A subject must be in its binding's namespace, whether it has a name or a selector.
    lines.push("namespace:".to_owned());
    for field in POINTER_FIELDS
        .iter()
        .filter(|field| field.role == Role::Subject)
    {
        lines.push(field_spec(
            field.holder,
            &format!("spec/{}/namespace", field.key),
        ));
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
        let path = position
            .trim_start_matches("$.")
            .replace("[*]", "")
            .replace('.', "/")
            + "/ref";
        if !(SOURCE_GROUPS.contains(&holder.group) && path == "spec/sink/ref") {
            specs.push(format!("  {}", field_spec(holder, &path)));
        }
    }
    specs
}

fn name_path(field: &PointerField) -> String {
    // With the path of the whole ref, kustomize would add a namespace to it, and would fail on a
    // subject that has a selector for a name.
    if field.notation == Notation::LocalReference || field.role == Role::Subject {
        format!("spec/{}/name", field.key)
    } else {
        format!("spec/{}", field.key)
    }
}

fn targets_of(role: Role) -> Vec<GroupKind<'static>> {
    match role {
        Role::Broker => vec![BROKER],
        Role::Channel => addressables()
            .filter(|kind| kind.group == MESSAGING)
            .collect(),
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
