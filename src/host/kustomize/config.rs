//! A `configurations:` file that makes plain kustomize follow renames in every link.

use std::collections::BTreeSet;

use crate::knative::addresses::predictable_kinds;
use crate::knative::kinds::{BROKER, MESSAGING};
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
    let mut seen = BTreeSet::new();
    let addressable = predictable_kinds().filter(|kind| seen.insert((kind.group, kind.kind)));
    for (number, kind) in addressable.enumerate() {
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
        Role::Channel => predictable_kinds()
            .filter(|kind| kind.group == MESSAGING)
            .collect(),
        Role::Subject => SUBJECTS.to_vec(),
        Role::Config => vec![CONFIG_MAP],
    }
}

fn target(kind: GroupKind<'_>) -> String {
    match kind.group {
        "" => format!("- version: v1\n  kind: {}", kind.kind),
        group => format!("- group: {group}\n  kind: {}", kind.kind),
    }
}

fn field_spec(holder: GroupKind<'_>, path: &str) -> String {
    format!(
        "- {{group: {}, kind: {}, path: {path}}}",
        holder.group, holder.kind
    )
}
