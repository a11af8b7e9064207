//! How Knative is set up: from the mapping, else from its own ConfigMaps in the input.

use serde_json::Value as Json;

use super::config_maps::{ConfigMaps, Setting};
use super::network::Network;
use super::settings::{Encryption, Installation};
use crate::diagnostic::Diagnostic;
use crate::object::Index;

pub(crate) struct Cluster<'a> {
    pub(crate) installation: Installation<'a>,
    pub(super) maps: ConfigMaps<'a>,
    pub(super) broker_defaults: Setting<Json>,
    channel_defaults: Setting<Json>,
    pub(super) encryption: Result<Encryption, Diagnostic>,
    pub(super) oidc: Result<bool, Diagnostic>,
    pub(super) network: Network,
}

impl<'a> Cluster<'a> {
    pub(crate) fn new(installation: Installation<'a>, index: &Index<'a>) -> Self {
        let maps = ConfigMaps::new(installation.system_namespace, index);
        let knative = installation.settings;
        let encryptions = [
            ("disabled", Encryption::Disabled),
            ("permissive", Encryption::Permissive),
            ("strict", Encryption::Strict),
        ];
        let switch = |name, key| {
            maps.choice(
                name,
                key,
                &[
                    ("disabled", false),
                    ("false", false),
                    ("allowed", false),
                    ("enabled", true),
                    ("true", true),
                ],
            )
        };
        Self {
            installation,
            broker_defaults: maps.yaml("config-br-defaults", "default-br-config"),
            channel_defaults: maps.yaml("default-ch-webhook", "default-ch-config"),
            encryption: knative.transport_encryption.map_or_else(
                || maps.choice("config-features", "transport-encryption", &encryptions),
                Ok,
            ),
            oidc: knative
                .oidc
                .map_or_else(|| switch("config-features", "authentication-oidc"), Ok),
            network: Network::new(&maps, knative.cluster_local_tls),
            maps,
        }
    }

    /// The DNS name of a core Service.
    pub(crate) fn host(&self, service: &str, namespace: &str) -> String {
        format!(
            "{service}.{namespace}.svc.{}",
            self.installation.cluster_domain
        )
    }

    /// The class of a Broker in `namespace` that names none, if the user or the input gives it.
    pub(crate) fn broker_class(&self, namespace: Option<&str>) -> Setting<&str> {
        match &self.installation.settings.broker_class {
            Some(class) => Ok(Some(class)),
            None => default_for(&self.broker_defaults, namespace, "brokerClass"),
        }
    }

    pub(super) fn channel_kind(&self, namespace: Option<&str>) -> Setting<&str> {
        match &self.installation.settings.channel_kind {
            Some(kind) => Ok(Some(kind)),
            None => default_for(&self.channel_defaults, namespace, "kind"),
        }
    }
}

fn default_for<'d>(
    defaults: &'d Setting<Json>,
    namespace: Option<&str>,
    key: &str,
) -> Setting<&'d str> {
    let Some(defaults) = defaults.as_ref().map_err(Clone::clone)? else {
        return Ok(None);
    };
    let given = |entry: &'d Json| entry[key].as_str().filter(|value| !value.is_empty());
    let of_namespace =
        namespace.and_then(|namespace| given(&defaults["namespaceDefaults"][namespace]));
    Ok(of_namespace.or_else(|| given(&defaults["clusterDefault"])))
}
