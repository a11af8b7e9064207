//! The scalar settings that a ConfigMap or `--set` lays over a mapping.

use serde::de::DeserializeOwned;

use super::spec::Spec;
use crate::diagnostic::{Code, Diagnostic};
use crate::url;
use crate::wording::{self, clip};

type Setter = fn(&mut Spec, &str) -> Result<(), String>;

const SETTINGS: &[(&str, Setter)] = &[
    ("unmapped", |spec, text| {
        word(text, &["keep", "auto", "address", "error"]).map(|value| spec.unmapped = Some(value))
    }),
    ("onDeferred", |spec, text| {
        word(text, &["annotate", "keep", "error"]).map(|value| spec.on_deferred = Some(value))
    }),
    ("defaultNamespace", |spec, text| {
        name(text).map(|value| spec.default_namespace = Some(value))
    }),
    ("clusterDomain", |spec, text| {
        name(text).map(|value| spec.cluster_domain = Some(value))
    }),
    ("systemNamespace", |spec, text| {
        name(text).map(|value| spec.system_namespace = Some(value))
    }),
    ("strict", |spec, text| {
        boolean(text).map(|value| spec.strict = value)
    }),
    ("complete", |spec, text| {
        boolean(text).map(|value| spec.complete = value)
    }),
    ("knative.brokerClass", |spec, text| {
        name(text).map(|value| spec.knative.broker_class = Some(value))
    }),
    ("knative.channelKind", |spec, text| {
        name(text).map(|value| spec.knative.channel_kind = Some(value))
    }),
    ("knative.transportEncryption", |spec, text| {
        word(text, &["disabled", "permissive", "strict"])
            .map(|value| spec.knative.transport_encryption = Some(value))
    }),
    ("knative.oidc", |spec, text| {
        boolean(text).map(|value| spec.knative.oidc = Some(value))
    }),
    ("knative.clusterLocalTLS", |spec, text| {
        boolean(text).map(|value| spec.knative.cluster_local_tls = Some(value))
    }),
    ("knative.importMapping", |spec, text| {
        boolean(text).map(|value| spec.knative.import_mapping = value)
    }),
];

fn word<T: DeserializeOwned>(text: &str, choices: &[&'static str]) -> Result<T, String> {
    serde_json::from_value(text.into()).map_err(|_| wording::advice(text, choices.iter().copied()))
}

fn boolean(text: &str) -> Result<bool, String> {
    text.parse().map_err(|_| "use `true` or `false`".to_owned())
}

/// These end up in host names, so they may hold nothing that would change a URL's shape.
pub(super) fn name(text: &str) -> Result<String, String> {
    if text.is_empty() || !url::is_host_text(text) {
        return Err("use a name of letters, digits, `-` and `.`".to_owned());
    }
    Ok(text.to_owned())
}

/// True for `Kind.version` and `Kind.version.group`, the keys of Knative's own mapping format.
pub(super) fn is_rule_key(key: &str) -> bool {
    key.contains('.') && !key.starts_with("knative.")
}

pub(super) fn is_setting(key: &str) -> bool {
    SETTINGS.iter().any(|(name, _)| *name == key)
}

pub(super) fn set(spec: &mut Spec, key: &str, text: &str) -> Result<(), Diagnostic> {
    let Some((_, setter)) = SETTINGS.iter().find(|(name, _)| *name == key) else {
        let advice = wording::advice(key, SETTINGS.iter().map(|(name, _)| *name));
        return Err(invalid(format!("unknown setting `{}`", clip(key)), advice));
    };
    setter(spec, text).map_err(|help| refusal(key, text, help))
}

pub(super) fn refusal(key: &str, text: &str, help: String) -> Diagnostic {
    invalid(format!("`{key}` cannot be `{}`", clip(text)), help)
}

pub(super) fn invalid(message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::InvalidMapping, message, help)
}
