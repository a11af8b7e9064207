//! What is known of kinds: whether they have namespaces, and their CRDs.

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::crd::Crd;
use super::identity::GroupKind;
use super::known::CRD;
use super::manifest::Object;

/// Whether the objects of a kind are in namespaces.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
pub(crate) enum Scope {
    Namespaced,
    Cluster,
}

/// Kubernetes' own groups, each with its cluster-scoped kinds. Their other kinds are namespaced.
const BUILT_IN: &[(&str, &[&str])] = &[
    (
        "",
        &["ComponentStatus", "Namespace", "Node", "PersistentVolume"],
    ),
    (
        "admissionregistration.k8s.io",
        &[
            "MutatingAdmissionPolicy",
            "MutatingAdmissionPolicyBinding",
            "MutatingWebhookConfiguration",
            "ValidatingAdmissionPolicy",
            "ValidatingAdmissionPolicyBinding",
            "ValidatingWebhookConfiguration",
        ],
    ),
    ("apiextensions.k8s.io", &["CustomResourceDefinition"]),
    ("apiregistration.k8s.io", &["APIService"]),
    ("apps", &[]),
    ("autoscaling", &[]),
    ("batch", &[]),
    (
        "certificates.k8s.io",
        &["CertificateSigningRequest", "ClusterTrustBundle"],
    ),
    ("coordination.k8s.io", &[]),
    ("discovery.k8s.io", &[]),
    ("events.k8s.io", &[]),
    ("extensions", &["PodSecurityPolicy"]),
    (
        "flowcontrol.apiserver.k8s.io",
        &["FlowSchema", "PriorityLevelConfiguration"],
    ),
    (
        "networking.k8s.io",
        &["IPAddress", "IngressClass", "ServiceCIDR"],
    ),
    ("node.k8s.io", &["RuntimeClass"]),
    ("policy", &["PodSecurityPolicy"]),
    (
        "rbac.authorization.k8s.io",
        &["ClusterRole", "ClusterRoleBinding"],
    ),
    ("resource.k8s.io", &["DeviceClass", "ResourceSlice"]),
    ("scheduling.k8s.io", &["PriorityClass"]),
    (
        "storage.k8s.io",
        &[
            "CSIDriver",
            "CSINode",
            "StorageClass",
            "VolumeAttachment",
            "VolumeAttributesClass",
        ],
    ),
];

const OTHER_CLUSTER_SCOPED: &[GroupKind<'static>] = &[
    GroupKind::new("apiextensions.crossplane.io", "EnvironmentConfig"),
    GroupKind::new("cert-manager.io", "ClusterIssuer"),
    GroupKind::new("core.cnrm.cloud.google.com", "ConfigConnector"),
    GroupKind::new("gateway.networking.k8s.io", "GatewayClass"),
    GroupKind::new("networking.internal.knative.dev", "ClusterDomainClaim"),
    GroupKind::new("cloudfunctions.gcp.upbound.io", "Function"),
    GroupKind::new("cloudfunctions2.gcp.upbound.io", "Function"),
    GroupKind::new("cloudrun.gcp.upbound.io", "Service"),
    GroupKind::new("cloudrun.gcp.upbound.io", "V2Service"),
    GroupKind::new("lambda.aws.upbound.io", "FunctionURL"),
];

const OTHER_NAMESPACED: &[GroupKind<'static>] = &[
    GroupKind::new("argoproj.io", "EventSource"),
    GroupKind::new("argoproj.io", "Rollout"),
    GroupKind::new("cloudfunctions.gcp.m.upbound.io", "Function"),
    GroupKind::new("cloudfunctions2.gcp.m.upbound.io", "Function"),
    GroupKind::new("cloudrun.gcp.m.upbound.io", "Service"),
    GroupKind::new("cloudrun.gcp.m.upbound.io", "V2Service"),
    GroupKind::new("gateway.networking.k8s.io", "Gateway"),
    GroupKind::new("gateway.networking.k8s.io", "HTTPRoute"),
    GroupKind::new("gateway.networking.k8s.io", "ListenerSet"),
    GroupKind::new("lambda.aws.m.upbound.io", "FunctionURL"),
    GroupKind::new("lambda.services.k8s.aws", "FunctionURLConfig"),
    GroupKind::new("machinelearning.seldon.io", "SeldonDeployment"),
    GroupKind::new("route.openshift.io", "Route"),
    GroupKind::new("serving.kserve.io", "InferenceService"),
    GroupKind::new("triggers.tekton.dev", "EventListener"),
];

/// Families of groups whose other kinds are namespaced.
const NAMESPACED_GROUP_SUFFIXES: &[&str] =
    &[".knative.dev", ".triggermesh.io", ".cnrm.cloud.google.com"];

/// An `apiVersion` with no group is an easy mistake, so the core group's kinds are listed in full.
#[rustfmt::skip]
const CORE_KINDS: &[&str] = &[
    "Binding", "ComponentStatus", "ConfigMap", "Endpoints", "Event", "LimitRange", "Namespace", "Node",
    "PersistentVolume", "PersistentVolumeClaim", "Pod", "PodTemplate", "ReplicationController", "ResourceQuota",
    "Secret", "Service", "ServiceAccount",
];

pub(crate) fn is_built_in(kind: GroupKind<'_>) -> bool {
    match kind.group {
        "" => CORE_KINDS.contains(&kind.kind),
        group => BUILT_IN.iter().any(|(name, _)| *name == group),
    }
}

fn known_scope(kind: GroupKind<'_>) -> Option<Scope> {
    let built_in = BUILT_IN.iter().find(|(group, _)| *group == kind.group);
    if built_in.is_some_and(|(_, cluster)| cluster.contains(&kind.kind))
        || OTHER_CLUSTER_SCOPED.contains(&kind)
    {
        return Some(Scope::Cluster);
    }
    let is_namespaced = built_in.is_some()
        || OTHER_NAMESPACED.contains(&kind)
        || NAMESPACED_GROUP_SUFFIXES
            .iter()
            .any(|suffix| kind.group.ends_with(suffix));
    is_namespaced.then_some(Scope::Namespaced)
}

#[derive(Default)]
pub(crate) struct Kinds<'a> {
    declared: Vec<(GroupKind<'a>, Scope)>,
    crds: FxHashMap<GroupKind<'a>, Crd<'a>>,
}

impl<'a> Kinds<'a> {
    /// `declared` is what the mapping says, which outranks a CRD.
    pub(crate) fn new(objects: &'a [Object<'a>], declared: Vec<(GroupKind<'a>, Scope)>) -> Self {
        let crds = objects
            .iter()
            .filter(|object| object.kind == CRD)
            .filter_map(Crd::new);
        Self {
            declared,
            crds: crds.map(|crd| (crd.kind, crd)).collect(),
        }
    }

    pub(crate) fn scope(&self, kind: GroupKind<'_>) -> Option<Scope> {
        if let Some((_, scope)) = self.declared.iter().find(|(other, _)| *other == kind) {
            return Some(*scope);
        }
        match self.crd(kind).and_then(Crd::scope) {
            Some("Namespaced") => Some(Scope::Namespaced),
            Some("Cluster") => Some(Scope::Cluster),
            _ => known_scope(kind),
        }
    }

    pub(crate) fn is_cluster_scoped(&self, kind: GroupKind<'_>) -> bool {
        self.scope(kind) == Some(Scope::Cluster)
    }

    pub(crate) fn crd<'s>(&'s self, kind: GroupKind<'s>) -> Option<&'s Crd<'s>> {
        self.crds.get(&kind)
    }
}
