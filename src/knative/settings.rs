//! What the user says of how Knative is set up. The doc comments here become part of the mapping's schema.

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Copy)]
pub(crate) struct Installation<'a> {
    pub(crate) cluster_domain: &'a str,
    pub(crate) system_namespace: Option<&'a str>,
    pub(crate) settings: &'a Settings,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Settings {
    /// The class of Brokers that name none.
    pub(crate) broker_class: Option<String>,
    /// The kind behind channels that name none.
    pub(crate) channel_kind: Option<String>,
    /// Knative Eventing's `transport-encryption`.
    pub(crate) transport_encryption: Option<Encryption>,
    /// Knative Eventing's `authentication-oidc` is on.
    pub(crate) oidc: Option<bool>,
    /// Knative Serving's `cluster-local-domain-tls` is on.
    #[serde(rename = "clusterLocalTLS")]
    pub(crate) cluster_local_tls: Option<bool>,
    /// Add the rules of a `config-kreference-mapping` ConfigMap among the objects.
    #[serde(default)]
    pub(crate) import_mapping: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Encryption {
    Disabled,
    Permissive,
    Strict,
}
