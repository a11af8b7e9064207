//! How Knative is set up: from the mapping, else from its own objects in the input.

use serde_json::Value as Json;

use super::config_maps::{ConfigMaps, Setting};
use super::network::Network;
use super::operator;
use super::settings::{Encryption, Installation};
use crate::diagnostic::Diagnostic;
use crate::object::{Index, Object};

pub(crate) const SHIPPED_BROKER_CLASS: &str = "MTChannelBasedBroker";
pub(super) const SHIPPED_CHANNEL_KIND: &str = "InMemoryChannel";
const SHIPPED_NAMESPACE: &str = "knative-eventing";

pub(crate) struct Cluster<'a> {
    pub(crate) installation: Installation<'a>,
    system_namespace: Result<&'a str, Diagnostic>,
    /// The input's `KnativeEventing` objects.
    installers: Vec<&'a Object<'a>>,
    pub(super) maps: ConfigMaps<'a>,
    pub(super) broker_defaults: Setting<Json>,
    channel_defaults: Setting<Json>,
    pub(super) encryption: Result<Encryption, Diagnostic>,
    pub(super) oidc: Result<bool, Diagnostic>,
    pub(super) network: Network,
}

impl<'a> Cluster<'a> {
    pub(crate) fn new(installation: Installation<'a>, index: &Index<'a>) -> Self {
        let installers = operator::installers(index, operator::EVENTING);
        let system_namespace = match installation.system_namespace {
            Some(given) => Ok(given),
            None => {
                let namespaces = installers
                    .iter()
                    .filter_map(|it| operator::namespace(index, it));
                operator::sole("systemNamespace", namespaces)
                    .map(|it| it.unwrap_or(SHIPPED_NAMESPACE))
            }
        };
        let maps = ConfigMaps::new(system_namespace.as_deref().ok(), index);
        let knative = installation.settings;
        let encryption = maps
            .feature("transport-encryption")
            .map(|flag| match flag.as_deref() {
                Some("permissive") => Encryption::Permissive,
                Some("strict") => Encryption::Strict,
                _ => Encryption::Disabled,
            });
        let oidc = maps
            .feature("authentication-oidc")
            .map(|flag| flag.as_deref() == Some("enabled"));
        Self {
            installation,
            broker_defaults: maps.yaml("config-br-defaults", "default-br-config"),
            channel_defaults: maps.yaml("default-ch-webhook", "default-ch-config"),
            encryption: knative.transport_encryption.map_or(encryption, Ok),
            oidc: knative.oidc.map_or(oidc, Ok),
            system_namespace,
            installers,
            network: Network::new(&maps, knative.cluster_local_tls),
            maps,
        }
    }

    /// True if an object of the input says how Knative is set up.
    pub(crate) fn is_described(&self) -> bool {
        !self.installers.is_empty() || !self.maps.is_empty()
    }

    /// Where Eventing is installed.
    pub(crate) fn system_namespace(&self) -> Result<&'a str, Diagnostic> {
        self.system_namespace.clone()
    }

    pub(crate) fn is_system_namespace(&self, name: &str) -> bool {
        self.system_namespace.as_ref().is_ok_and(|it| *it == name)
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
        if let Some(class) = &self.installation.settings.broker_class {
            return Ok(Some(class));
        }
        let installed = self
            .installers
            .iter()
            .filter_map(|it| operator::broker_class(it, SHIPPED_BROKER_CLASS));
        let keys = ("knative.brokerClass", "brokerClass");
        default_for(&self.broker_defaults, namespace, keys, installed)
    }

    /// Likewise, the kind behind a channel that names none.
    pub(crate) fn channel_kind(&self, namespace: Option<&str>) -> Setting<&str> {
        if let Some(kind) = &self.installation.settings.channel_kind {
            return Ok(Some(kind));
        }
        let keeps_shipped = |installer: &&&Object<'_>| {
            operator::config(installer, "default-ch-webhook")
                .is_none_or(|data| data.get("default-ch-config").is_none())
        };
        let installed = self
            .installers
            .iter()
            .filter(keeps_shipped)
            .map(|_| SHIPPED_CHANNEL_KIND);
        let keys = ("knative.channelKind", "kind");
        default_for(&self.channel_defaults, namespace, keys, installed)
    }
}

/// `key` of the namespace's defaults, else of the cluster's, which must agree with what is `installed`.
fn default_for<'d>(
    defaults: &'d Setting<Json>,
    namespace: Option<&str>,
    (setting, key): (&str, &str),
    installed: impl Iterator<Item = &'d str>,
) -> Setting<&'d str> {
    let defaults = defaults.as_ref().map_err(Clone::clone)?.as_ref();
    let given = |entry: &'d Json| entry[key].as_str().filter(|value| !value.is_empty());
    let of_namespace = defaults
        .zip(namespace)
        .and_then(|(defaults, namespace)| given(&defaults["namespaceDefaults"][namespace]));
    if of_namespace.is_some() {
        return operator::sole(setting, of_namespace.into_iter());
    }
    let of_cluster = defaults.and_then(|defaults| given(&defaults["clusterDefault"]));
    operator::sole(setting, installed.chain(of_cluster))
}
