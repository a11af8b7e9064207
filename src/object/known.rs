//! The kinds and annotations that several modules know by name.

use super::identity::GroupKind;

/// The annotation that `kpt live apply` fills tokens from.
pub(crate) const MUTATIONS: &str = "config.kubernetes.io/apply-time-mutation";
/// The annotation that makes `kpt live apply` wait for other objects.
pub(crate) const DEPENDS_ON: &str = "config.kubernetes.io/depends-on";
pub(crate) const LOCAL_CONFIG: &str = "config.kubernetes.io/local-config";
/// The annotation in which we keep what we did to an object.
pub(crate) const RECORD: &str = "fn.kpt.dev/resolved-sinks";

pub(crate) const SINK_MAPPING: GroupKind<'static> = GroupKind::new("fn.kpt.dev", "SinkMapping");
pub(crate) const APPLY_TIME_MUTATION: GroupKind<'static> =
    GroupKind::new("fn.kpt.dev", "ApplyTimeMutation");
pub(crate) const CONFIG_MAP: GroupKind<'static> = GroupKind::new("", "ConfigMap");
pub(crate) const SECRET: GroupKind<'static> = GroupKind::new("", "Secret");
pub(crate) const SERVICE: GroupKind<'static> = GroupKind::new("", "Service");
pub(crate) const ROLLOUT: GroupKind<'static> = GroupKind::new("argoproj.io", "Rollout");
pub(crate) const HELM_RELEASE: GroupKind<'static> =
    GroupKind::new("helm.toolkit.fluxcd.io", "HelmRelease");
pub(crate) const NAMESPACE: GroupKind<'static> = GroupKind::new("", "Namespace");
pub(crate) const CRD: GroupKind<'static> =
    GroupKind::new("apiextensions.k8s.io", "CustomResourceDefinition");
