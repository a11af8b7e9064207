//! Serving's `config-network`, read as Serving reads it.

use super::config_maps::ConfigMaps;
use crate::diagnostic::Diagnostic;

const NAME: &str = "config-network";
pub(super) const DEFAULT_DOMAIN_TEMPLATE: &str = "{{.Name}}.{{.Namespace}}.{{.Domain}}";

/// The annotations by which an object declines a certificate. The first that it has counts.
pub(super) const TLS_OPT_OUTS: [&str; 3] = [
    "networking.knative.dev/disableAutoTLS",
    "networking.knative.dev/disable-auto-tls",
    "networking.knative.dev/disable-external-domain-tls",
];

/// A setting that is wrong matters only once it is needed.
#[derive(Clone)]
pub(super) struct Network {
    pub(super) cluster_local_tls: Result<bool, Diagnostic>,
    pub(super) domain_template: Result<String, Diagnostic>,
    external_tls: Result<bool, Diagnostic>,
    pub(super) default_external_scheme: Result<&'static str, Diagnostic>,
}

impl Network {
    /// `cluster_local_tls` is what the mapping says.
    pub(super) fn new(maps: &ConfigMaps<'_>, cluster_local_tls: Option<bool>) -> Self {
        let switch = [("disabled", false), ("enabled", true)];
        let schemes = [("http", "http"), ("https", "https")];
        let template = maps.newest(NAME, &["domain-template", "domainTemplate"]);
        let external_tls = maps.newest(NAME, &["external-domain-tls", "auto-tls", "autoTLS"]);
        let scheme = maps.newest(NAME, &["default-external-scheme", "defaultExternalScheme"]);
        Self {
            cluster_local_tls: match cluster_local_tls {
                Some(is_on) => Ok(is_on),
                None => maps.choice(NAME, "cluster-local-domain-tls", &switch),
            },
            domain_template: template.map(|found| match found {
                Some((_, text)) if !text.trim().is_empty() => text.to_owned(),
                _ => DEFAULT_DOMAIN_TEMPLATE.to_owned(),
            }),
            // Any other word, even `true`, leaves it off.
            external_tls: external_tls
                .map(|found| found.is_some_and(|(_, text)| text.eq_ignore_ascii_case("enabled"))),
            default_external_scheme: scheme.and_then(|found| match found {
                Some((key, _)) => maps.choice(NAME, key, &schemes),
                None => Ok("http"),
            }),
        }
    }

    /// The scheme of a public Route or a DomainMapping. `annotation` looks up one of its annotations.
    pub(super) fn external_scheme<'a>(
        &self,
        annotation: impl FnMut(&'static str) -> Option<&'a str>,
    ) -> Result<&'static str, Diagnostic> {
        let opt_out = TLS_OPT_OUTS.into_iter().find_map(annotation);
        // These are the words that Go's `ParseBool` takes for true.
        let declines = matches!(opt_out, Some("1" | "t" | "T" | "true" | "True" | "TRUE"));
        if !declines && self.external_tls.clone()? {
            return Ok("https");
        }
        self.default_external_scheme.clone()
    }
}
