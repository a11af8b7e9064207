//! The public URL of a Knative Service or Route, from `config-domain` and `config-network`.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::cluster::{Cluster, embedded_yaml};
use super::kinds::SERVING;
use crate::diagnostic::{Code, Diagnostic};
use crate::object::known::SERVICE;
use crate::object::{GroupKind, Index, Key};
use crate::wording::clip;

const VISIBILITY: &str = "networking.knative.dev/visibility";
const DEFAULT_TEMPLATE: &str = "{{.Name}}.{{.Namespace}}.{{.Domain}}";

/// Each domain, with the labels that select it.
type Selectors = BTreeMap<String, Vec<(String, String)>>;

pub(crate) struct Domains {
    selectors: Result<Option<Selectors>, Diagnostic>,
    template: Result<String, Diagnostic>,
    scheme: Result<&'static str, Diagnostic>,
    local_domain: String,
    /// The namespace and name of each core Service that makes its Route private.
    private: Vec<(Option<String>, String)>,
}

/// The parts of a public URL. `template` is a Go template for the host.
pub(crate) struct Site<'d> {
    pub(crate) scheme: &'static str,
    pub(crate) domain: &'d str,
    pub(crate) template: &'d str,
}

impl Domains {
    pub(crate) fn new(cluster: &Cluster<'_>, index: &Index<'_>) -> Self {
        let maps = &cluster.maps;
        let data = maps.agreed("config-domain", "the domains", |data| Some(data.typed()));
        let is_https =
            || Ok(cluster.external_tls.clone()? || cluster.external_scheme.clone()? == "https");
        let private = index
            .of_kind(SERVICE)
            .filter(|service| service.label(VISIBILITY) == Some("cluster-local"));
        Self {
            selectors: data.and_then(|data| data.as_ref().map(selectors).transpose()),
            template: maps
                .text("config-network", "domain-template")
                .map(|text| text.unwrap_or(DEFAULT_TEMPLATE).to_owned()),
            scheme: is_https().map(|https| if https { "https" } else { "http" }),
            local_domain: format!("svc.{}", cluster.installation.cluster_domain),
            private: private
                .map(|service| {
                    (
                        index.namespace(service.id).map(str::to_owned),
                        service.name.to_owned(),
                    )
                })
                .collect(),
        }
    }

    pub(crate) fn site(
        &self,
        key: Key<'_>,
        labels: &[(&str, &str)],
    ) -> Result<Site<'_>, Diagnostic> {
        if ![
            GroupKind::new(SERVING, "Service"),
            GroupKind::new(SERVING, "Route"),
        ]
        .contains(&key.kind)
        {
            let message = format!(
                "`external_url` needs a Knative Service or Route, and {key} is a {}",
                key.kind
            );
            return Err(Diagnostic::new(
                Code::TemplateFailed,
                message,
                "match only those kinds with this rule",
            ));
        }
        let local = Site {
            scheme: "http",
            domain: &self.local_domain,
            template: DEFAULT_TEMPLATE,
        };
        let is_private = self.private.iter().any(|(namespace, name)| {
            (namespace.as_deref(), name.as_str()) == (key.namespace, key.name)
        });
        if is_private || labels.contains(&(VISIBILITY, "cluster-local")) {
            return Ok(local);
        }
        let Some(selectors) = self.selectors.as_ref().map_err(Clone::clone)? else {
            let message = format!(
                "the public URL of {key} depends on the ConfigMap config-domain, which is not in the input"
            );
            return Err(Diagnostic::new(
                Code::UnknownSetting,
                message,
                "add a copy of it, marked local-config",
            ));
        };
        let matching = selectors.iter().filter(|(_, selector)| {
            selector
                .iter()
                .all(|(key, value)| labels.contains(&(key, value)))
        });
        match matching.min_by_key(|(_, selector)| std::cmp::Reverse(selector.len())) {
            Some((domain, _)) if *domain != self.local_domain => Ok(Site {
                scheme: self.scheme.clone()?,
                domain,
                template: self.template.as_ref().map_err(Clone::clone)?,
            }),
            _ => Ok(local),
        }
    }
}

fn selectors(data: &Json) -> Result<Selectors, Diagnostic> {
    let entries = data
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(domain, _)| *domain != "_example");
    let parsed = entries.map(|(domain, text)| {
        let config = embedded_yaml(
            "config-domain",
            &clip(domain),
            text.as_str().unwrap_or_default(),
        )?;
        let as_text = |value: &Json| {
            value
                .as_str()
                .map_or_else(|| value.to_string(), str::to_owned)
        };
        let labels = config["selector"]
            .as_object()
            .into_iter()
            .flatten()
            .map(|(key, value)| (key.clone(), as_text(value)));
        Ok((domain.clone(), labels.collect()))
    });
    parsed.collect()
}
