//! How Knative is set up: from the mapping, else from its own ConfigMaps in the input.

use serde_json::Value as Json;

use super::settings::{Encryption, Installation};
use crate::diagnostic::{Code, Diagnostic};
use crate::object::known::CONFIG_MAP;
use crate::object::{Index, Object, is_text};
use crate::wording::clip;
use crate::yaml;

/// A setting that may be absent, and whose ConfigMap may be wrong. That matters only once it is needed.
type Setting<T> = Result<Option<T>, Diagnostic>;

pub(crate) struct Cluster<'a> {
    pub(crate) installation: Installation<'a>,
    pub(super) maps: ConfigMaps<'a>,
    broker_defaults: Setting<Json>,
    channel_defaults: Setting<Json>,
    pub(super) encryption: Result<Encryption, Diagnostic>,
    pub(super) oidc: Result<bool, Diagnostic>,
    pub(super) cluster_local_tls: Result<bool, Diagnostic>,
    pub(super) external_tls: Result<bool, Diagnostic>,
    pub(super) external_scheme: Result<&'a str, Diagnostic>,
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
            cluster_local_tls: knative
                .cluster_local_tls
                .map_or_else(|| switch("config-network", "cluster-local-domain-tls"), Ok),
            external_tls: switch("config-network", "external-domain-tls"),
            external_scheme: maps.choice(
                "config-network",
                "default-external-scheme",
                &[("http", "http"), ("https", "https")],
            ),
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

/// The ConfigMaps of the input that have the names of Knative's own.
pub(crate) struct ConfigMaps<'a> {
    objects: Vec<&'a Object<'a>>,
    system_namespace: &'a str,
}

impl<'a> ConfigMaps<'a> {
    fn new(system_namespace: &'a str, index: &Index<'a>) -> Self {
        const NAMES: &[&str] = &[
            "config-br-defaults",
            "default-ch-webhook",
            "config-features",
            "config-network",
            "config-domain",
        ];
        let objects = index
            .of_kind(CONFIG_MAP)
            .filter(|object| NAMES.contains(&object.name))
            .collect();
        Self {
            objects,
            system_namespace,
        }
    }

    /// What `read` finds in the ConfigMaps called `name`. Serving and Eventing each have a
    /// `config-features`, so several are fine unless they disagree.
    pub(super) fn agreed<T: PartialEq>(
        &self,
        name: &str,
        what: &str,
        read: impl Fn(yaml::Node<'a>) -> Option<T>,
    ) -> Setting<T> {
        let named = self.objects.iter().filter(|object| object.name == name);
        let mut found: Vec<(bool, T)> = named
            .filter_map(|object| {
                let is_knatives = object
                    .namespace
                    .is_some_and(|it| it == self.system_namespace || it == "knative-serving");
                Some((is_knatives, read(object.node.get("data")?)?))
            })
            .collect();
        if found.iter().any(|(is_knatives, _)| *is_knatives) {
            found.retain(|(is_knatives, _)| *is_knatives);
        }
        if found.windows(2).any(|pair| pair[0].1 != pair[1].1) {
            let message = format!("several ConfigMaps called {name} disagree on {what}");
            return Err(Diagnostic::new(
                Code::UnknownSetting,
                message,
                "keep one, or give the setting under the mapping's `knative`",
            ));
        }
        Ok(found.pop().map(|(_, value)| value))
    }

    pub(super) fn text(&self, name: &str, key: &str) -> Setting<&'a str> {
        self.agreed(name, &format!("`{key}`"), |data| {
            data.get_str(key).filter(|text| !text.trim().is_empty())
        })
    }

    /// The first of `choices` is Knative's default.
    fn choice<T: Copy>(
        &self,
        name: &str,
        key: &str,
        choices: &[(&str, T)],
    ) -> Result<T, Diagnostic> {
        let text = self.text(name, key)?.unwrap_or(choices[0].0).trim();
        choices
            .iter()
            .find(|(word, _)| word.eq_ignore_ascii_case(text))
            .map(|(_, value)| *value)
            .ok_or_else(|| {
                let advice = crate::wording::advice(text, choices.iter().map(|(word, _)| *word));
                Diagnostic::new(
                    Code::UnknownSetting,
                    format!("`{key}` of ConfigMap {name} cannot be `{}`", clip(text)),
                    advice,
                )
            })
    }

    fn yaml(&self, name: &str, key: &str) -> Setting<Json> {
        self.text(name, key)?
            .map(|text| embedded_yaml(name, key, text))
            .transpose()
    }
}

pub(super) fn embedded_yaml(name: &str, key: &str, text: &str) -> Result<Json, Diagnostic> {
    yaml::json_of(text, is_text).map_err(|error| {
        Diagnostic::new(
            Code::UnknownSetting,
            format!("in `{key}` of ConfigMap {name}, {}", error.message),
            "correct that ConfigMap",
        )
    })
}
