//! The `SinkMapping` as users write it. The doc comments here become its JSON Schema.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value as Json};

use super::fields::FieldSpec;
use super::matcher::Matcher;
use crate::knative::settings::Settings;
use crate::object::{GroupKind, Scope, group_of};
use crate::path::Query;

/// The variables of every template.
pub(crate) const VARIABLES: &[&str] = &[
    "ref",
    "object",
    "holder",
    "values",
    "clusterDomain",
    "systemNamespace",
];

/// Says how resolve-sinks turns the refs of Knative Destinations into URIs.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[expect(dead_code, reason = "the envelope is only checked")]
pub(super) struct SinkMapping {
    api_version: ApiVersion,
    kind: MappingKind,
    metadata: Option<Map<String, Json>>,
    pub(super) spec: Option<Spec>,
}

#[derive(Deserialize, JsonSchema)]
enum ApiVersion {
    #[serde(rename = "fn.kpt.dev/v1alpha1")]
    V1Alpha1,
}

#[derive(Deserialize, JsonSchema)]
enum MappingKind {
    SinkMapping,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Spec {
    /// Tried in order. The first that matches a ref decides.
    #[serde(default)]
    pub(crate) rules: Vec<RuleSpec>,
    /// Fields that are not Destinations, and the objects whose URLs they hold.
    #[serde(default)]
    pub(super) fields: Vec<FieldSpec>,
    /// What to do with a ref that no rule matches. The default is `keep`.
    pub(crate) unmapped: Option<Unmapped>,
    /// What to do when a URL needs a field that exists only after creation. The default is `annotate` where kpt is known to apply the input, and an error elsewhere.
    pub(crate) on_deferred: Option<OnDeferred>,
    /// Where objects that name no namespace will be applied.
    pub(crate) default_namespace: Option<String>,
    /// The default is `cluster.local`.
    pub(super) cluster_domain: Option<String>,
    /// Where Knative Eventing is installed. The default is the namespace of a `KnativeEventing` in the input, else `knative-eventing`.
    pub(super) system_namespace: Option<String>,
    /// Count warnings as errors.
    #[serde(default)]
    pub(crate) strict: bool,
    /// The input holds everything that its links name, so an absent target is a warning.
    #[serde(default)]
    pub(crate) complete: bool,
    /// Warnings to drop.
    #[serde(default)]
    pub(crate) ignore: Vec<Ignore>,
    /// Paths to leave out, as patterns of `.gitignore` from the mapping's directory.
    #[serde(default)]
    #[expect(
        dead_code,
        reason = "it is needed before any file is parsed; here it is only checked"
    )]
    exclude: Vec<String>,
    /// The variable `values` of every template.
    #[serde(default)]
    #[expect(
        dead_code,
        reason = "templates read it as it is written; here it is only checked"
    )]
    values: Map<String, Json>,
    /// Objects whose `data` is merged over `values`, in order.
    #[serde(default)]
    pub(crate) values_from: Vec<Selector>,
    /// minijinja macros that every template can call.
    pub(crate) macros: Option<String>,
    /// Facts about kinds.
    #[serde(default)]
    pub(crate) kinds: Vec<KindFacts>,
    /// How Knative is set up on the cluster.
    #[serde(default)]
    pub(crate) knative: Settings,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Unmapped {
    Keep,
    Auto,
    Address,
    Error,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) enum OnDeferred {
    Annotate,
    Keep,
    Error,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) enum ActionSpec {
    Keep,
    Address,
}

/// Has exactly one of `url` and `action`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct RuleSpec {
    /// The refs that this rule decides.
    #[serde(rename = "match")]
    pub(crate) matcher: Matcher,
    /// A template for the URL.
    pub(crate) url: Option<String>,
    /// `keep` leaves the ref to Knative. `address` writes the address that Knative would use.
    pub(crate) action: Option<ActionSpec>,
    /// More variables for the templates, each one other object.
    #[serde(default)]
    pub(crate) siblings: BTreeMap<String, Selector>,
    /// A template for the Destination's `audience`.
    pub(crate) audience: Option<String>,
    /// A template for the Destination's `CACerts`.
    #[serde(rename = "CACerts")]
    pub(crate) ca_certs: Option<String>,
    /// The target lives outside the package.
    #[serde(default)]
    pub(crate) external: bool,
}

/// Selects by `name` or by `labels`. These and `namespace` are templates.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Selector {
    pub(crate) kind: String,
    /// Gives the group. The version is ignored.
    pub(super) api_version: Option<String>,
    /// `""` is the core group.
    pub(super) group: Option<String>,
    pub(crate) name: Option<String>,
    /// For a sibling the default is the target's; for `valuesFrom`, any.
    pub(crate) namespace: Option<String>,
    #[serde(default)]
    pub(crate) labels: BTreeMap<String, String>,
    /// Finding nothing is no error.
    #[serde(default)]
    pub(crate) optional: bool,
}

impl Selector {
    pub(crate) fn group(&self) -> Option<&str> {
        self.group
            .as_deref()
            .or(self.api_version.as_deref().map(group_of))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Ignore {
    /// The code of a warning.
    pub(crate) code: String,
    /// Drop it only for these objects.
    #[serde(rename = "match")]
    pub(crate) matcher: Option<Matcher>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct KindFacts {
    /// `""` is the core group.
    group: String,
    kind: String,
    pub(crate) scope: Option<Scope>,
    /// More JSONPaths at which this kind holds Destinations. `[*]` is allowed.
    #[serde(default)]
    pub(super) destinations: Vec<String>,
    /// JSONPaths of more fields that exist only after creation.
    #[serde(default)]
    pub(super) deferred_fields: Vec<String>,
    /// An expression over the observed `object` that says when its fields can be trusted.
    pub(crate) ready_when: Option<String>,
    /// These two are parsed by validation.
    #[serde(skip)]
    pub(super) destination_paths: Vec<Query>,
    #[serde(skip)]
    pub(super) deferred_paths: Vec<Query>,
}

impl KindFacts {
    pub(crate) fn kind(&self) -> GroupKind<'_> {
        GroupKind::new(&self.group, &self.kind)
    }
}
