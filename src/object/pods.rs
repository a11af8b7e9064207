//! The objects that run pods, and the Services that select those pods.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::identity::GroupKind;
use super::known::{ROLLOUT, SERVICE};
use super::manifest::Object;
use super::selectors::{SelectorTree, Term, terms_of};
use crate::diagnostic::ObjectId;
use crate::path::FieldPath;
use crate::yaml::Node;

const TEMPLATE: &[&str] = &["spec", "template"];

/// Each kind of workload, with the place of its pod's `metadata` and `spec`.
const WORKLOADS: &[(GroupKind<'static>, &[&str])] = &[
    (GroupKind::new("apps", "Deployment"), TEMPLATE),
    (GroupKind::new("apps", "StatefulSet"), TEMPLATE),
    (GroupKind::new("apps", "DaemonSet"), TEMPLATE),
    (GroupKind::new("apps", "ReplicaSet"), TEMPLATE),
    (GroupKind::new("", "Pod"), &[]),
    (ROLLOUT, TEMPLATE),
];

/// These get no address, but a Service sends to their pods too.
#[rustfmt::skip]
const BYSTANDERS: &[(GroupKind<'static>, &[&str])] = &[
    (GroupKind::new("batch", "Job"), TEMPLATE),
    (GroupKind::new("batch", "CronJob"), &["spec", "jobTemplate", "spec", "template"]),
    (GroupKind::new("", "ReplicationController"), TEMPLATE),
    (GroupKind::new("apps.openshift.io", "DeploymentConfig"), TEMPLATE),
];

/// Where objects of this kind describe their pod, if they are workloads.
pub(crate) fn pod_path(kind: GroupKind<'_>) -> Option<&'static [&'static str]> {
    let row = WORKLOADS.iter().find(|(workload, _)| *workload == kind);
    row.map(|(_, path)| *path)
}

fn pod<'a>(workload: &Object<'a>) -> Option<Node<'a>> {
    workload.node.get_in(pod_path(workload.kind)?)
}

/// A port of a container that a Service can name as its target.
pub(crate) struct NamedPort<'a> {
    pub(crate) name: &'a str,
    /// As written, so it may be a placeholder.
    pub(crate) number: &'a str,
    pub(crate) field: FieldPath,
}

pub(crate) fn named_ports<'a>(workload: &Object<'a>) -> Vec<NamedPort<'a>> {
    let (Some(pod), Some(path)) = (pod(workload), pod_path(workload.kind)) else {
        return Vec::new();
    };
    let mut named = Vec::new();
    for list in ["containers", "initContainers"] {
        for (at, container) in pod.items_in(&["spec", list]).enumerate() {
            // Of the init containers, only a sidecar is still running when requests come.
            if list == "initContainers" && container.get_str("restartPolicy") != Some("Always") {
                continue;
            }
            let ports = FieldPath::of(path).key("spec").key(list).index(at);
            for (at, port) in container.items_in(&["ports"]).enumerate() {
                if let Some((name, number)) =
                    port.get_str("name").zip(port.get_str("containerPort"))
                {
                    let field = ports.key("ports").index(at);
                    named.push(NamedPort {
                        name,
                        number,
                        field,
                    });
                }
            }
        }
    }
    named
}

/// True for a Service that is only a DNS alias.
pub(crate) fn is_alias(service: &Object<'_>) -> bool {
    let kind = service.node.get_in(&["spec", "type"]);
    kind.and_then(Node::as_str) == Some("ExternalName")
}

/// True for a Service whose name leads straight to its pods.
pub(crate) fn is_headless(service: &Object<'_>) -> bool {
    let first = service.node.items_in(&["spec", "clusterIPs"]).next();
    let addresses = [service.node.get_in(&["spec", "clusterIP"]), first];
    addresses
        .into_iter()
        .any(|address| address.and_then(Node::as_str) == Some("None"))
}

/// It is empty if the Service selects nothing.
pub(crate) fn selector_of<'a>(service: &Object<'a>) -> Vec<Term<'a>> {
    if is_alias(service) {
        return Vec::new();
    }
    terms_of(service.node.get_in(&["spec", "selector"]))
}

/// True if the Service selects the workload's pods, where the two are in one namespace.
pub(crate) fn selects(service: &Object<'_>, workload: &Object<'_>) -> bool {
    let labels = terms_of(pod(workload).and_then(|it| it.get_in(&["metadata", "labels"])));
    let selector = selector_of(service);
    !selector.is_empty() && selector.iter().all(|it| labels.contains(it))
}

/// The Services that have one selector, and the workloads that it selects.
#[derive(Default)]
pub(crate) struct Selected {
    pub(crate) with_cluster_ip: Vec<ObjectId>,
    pub(crate) headless: Vec<ObjectId>,
    pub(crate) workloads: Vec<ObjectId>,
    pub(crate) bystanders: Vec<ObjectId>,
    variants: OnceLock<Vec<ObjectId>>,
}

impl Selected {
    /// One workload for each different set of named ports.
    pub(crate) fn port_variants(&self, objects: &[Object<'_>]) -> &[ObjectId] {
        self.variants.get_or_init(|| {
            let mut seen = FxHashSet::default();
            let is_new = |id: &ObjectId| {
                let ports = named_ports(&objects[id.position()]).into_iter();
                seen.insert(Vec::from_iter(ports.map(|port| (port.name, port.number))))
            };
            self.workloads.iter().copied().filter(is_new).collect()
        })
    }
}

/// Pairs every Service with its workloads.
pub(super) fn pair<'a>(
    objects: &[Object<'_>],
    namespace_of: impl Fn(ObjectId) -> Option<&'a str>,
) -> SelectorTree<Selected> {
    let mut tree = SelectorTree::<Selected>::default();
    for service in objects.iter().filter(|object| object.kind == SERVICE) {
        let selector = selector_of(service);
        if selector.is_empty() {
            continue;
        }
        let selected = tree.entry(namespace_of(service.id), &selector);
        if is_headless(service) {
            selected.headless.push(service.id);
        } else {
            selected.with_cluster_ip.push(service.id);
        }
    }
    for workload in objects {
        let bystander = BYSTANDERS.iter().find(|(kind, _)| *kind == workload.kind);
        let Some(pod) = pod(workload).or_else(|| workload.node.get_in(bystander?.1)) else {
            continue;
        };
        let labels = terms_of(pod.get_in(&["metadata", "labels"]));
        tree.update_satisfied_by(namespace_of(workload.id), &labels, |selected| {
            if !selected.with_cluster_ip.is_empty() || !selected.headless.is_empty() {
                match bystander {
                    Some(_) => selected.bystanders.push(workload.id),
                    None => selected.workloads.push(workload.id),
                }
            }
        });
    }
    tree
}
