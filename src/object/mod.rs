//! Kubernetes objects in parsed text: their identity, and how to find one.

mod crd;
mod identity;
mod index;
mod kinds;
pub(crate) mod kptfile;
mod manifest;
mod nearby;
mod packages;
mod source;
mod text;

pub(crate) use identity::{GroupKind, Identity, Key, group_of};
pub(crate) use index::{Index, Lookup, Selection};
pub(crate) use kinds::{Kinds, Scope, is_built_in};
pub(crate) use manifest::{LOCAL_CONFIG, Object, is_host_annotation};
pub(crate) use packages::{Packages, ancestors, parent_directory};
pub use source::File;
pub(crate) use source::{Source, Unparsed};
pub(crate) use text::is_text;

/// The number of an object in its package.
pub(crate) type ObjectId = usize;

/// The annotation that `kpt live apply` fills tokens from.
pub(crate) const MUTATIONS: &str = "config.kubernetes.io/apply-time-mutation";
/// The annotation in which we keep what we did to an object.
pub(crate) const RECORD: &str = "fn.kpt.dev/resolved-sinks";

pub(crate) const SINK_MAPPING: GroupKind<'static> = GroupKind::new("fn.kpt.dev", "SinkMapping");
pub(crate) const APPLY_TIME_MUTATION: GroupKind<'static> =
    GroupKind::new("fn.kpt.dev", "ApplyTimeMutation");
pub(crate) const KPTFILE: GroupKind<'static> = GroupKind::new("kpt.dev", "Kptfile");
pub(crate) const CONFIG_MAP: GroupKind<'static> = GroupKind::new("", "ConfigMap");
pub(crate) const SECRET: GroupKind<'static> = GroupKind::new("", "Secret");
pub(crate) const SERVICE: GroupKind<'static> = GroupKind::new("", "Service");
pub(crate) const NAMESPACE: GroupKind<'static> = GroupKind::new("", "Namespace");
pub(crate) const CRD: GroupKind<'static> =
    GroupKind::new("apiextensions.k8s.io", "CustomResourceDefinition");
