//! The public URL of a Knative Service or Route, from `config-domain` and `config-network`.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde_json::Value as Json;

use super::cluster::Cluster;
use super::config_maps::embedded_yaml;
use super::kinds::{KNATIVE_SERVICE, ROUTE};
use super::network::{DEFAULT_DOMAIN_TEMPLATE, Network};
use crate::diagnostic::{Code, Diagnostic};
use crate::object::known::SERVICE;
use crate::object::{Index, Key};
use crate::wording::clip;

const VISIBILITY: &str = "networking.knative.dev/visibility";
const SERVICE_LABEL: &str = "serving.knative.dev/service";

/// Each domain, with the labels that select it.
type Selectors = BTreeMap<String, Vec<(String, String)>>;

pub(crate) struct Domains {
    selectors: Result<Option<Selectors>, Diagnostic>,
    network: Network,
    cluster_domain: String,
    local_domain: String,
    /// The namespace and name of each core Service that makes its Route private.
    private: FxHashSet<(Option<String>, String)>,
}

/// The parts of a Route's URL.
pub(crate) struct RouteSite<'d> {
    pub(crate) scheme: &'static str,
    pub(crate) domain: &'d str,
    /// A Go template for the host.
    pub(crate) template: &'d str,
    /// The Route's labels, which the template may read.
    pub(crate) labels: Vec<(&'d str, &'d str)>,
}

impl Domains {
    pub(crate) fn new(cluster: &Cluster<'_>, index: &Index<'_>) -> Self {
        let data = cluster
            .maps
            .agreed("config-domain", "the domains", |data| Some(data.typed()));
        let mut private = FxHashSet::default();
        for service in index.of_kind(SERVICE) {
            // On the Route's own Service, any value of the label counts.
            if service.label(VISIBILITY).is_some_and(|it| !it.is_empty()) {
                let namespace = index.namespace(service.id).map(str::to_owned);
                private.insert((namespace, service.name.to_owned()));
            }
        }
        let cluster_domain = cluster.installation.cluster_domain;
        Self {
            selectors: data.and_then(|data| data.as_ref().map(selectors).transpose()),
            network: cluster.network.clone(),
            cluster_domain: cluster_domain.to_owned(),
            local_domain: format!("svc.{cluster_domain}"),
            private,
        }
    }

    /// Every template that [`Self::site`] can give.
    pub(crate) fn templates(&self) -> impl Iterator<Item = &str> {
        let configured = self.network.domain_template.as_deref().ok();
        [DEFAULT_DOMAIN_TEMPLATE].into_iter().chain(configured)
    }

    /// `labels` and `annotations` are those of the Knative Service or Route `key`.
    pub(crate) fn site<'d>(
        &'d self,
        key: Key<'d>,
        labels: Vec<(&'d str, &'d str)>,
        annotations: &[(&str, &str)],
    ) -> Result<RouteSite<'d>, Diagnostic> {
        let mut labels = route_labels(key, labels)?;
        let domain = self.domain(key, &labels)?;
        let network = &self.network;
        let (scheme, template) = if domain == self.local_domain {
            let has_tls = network.cluster_local_tls.clone()?;
            (
                if has_tls { "https" } else { "http" },
                DEFAULT_DOMAIN_TEMPLATE,
            )
        } else {
            labels.retain(|(label, _)| *label != VISIBILITY);
            let annotation = |key| Some(annotations.iter().find(|it| it.0 == key)?.1);
            // No certificate is issued for a name inside the cluster's own domain.
            let scheme = match domain.ends_with(&self.cluster_domain) {
                true => network.default_external_scheme.clone()?,
                false => network.external_scheme(annotation)?,
            };
            (
                scheme,
                network.domain_template.as_deref().map_err(Clone::clone)?,
            )
        };
        Ok(RouteSite {
            scheme,
            domain,
            template,
            labels,
        })
    }

    /// The most specific domain that selects the Route wins, and of those the first by name.
    fn domain(&self, key: Key<'_>, labels: &[(&str, &str)]) -> Result<&str, Diagnostic> {
        let service = (key.namespace.map(str::to_owned), key.name.to_owned());
        if self.private.contains(&service) || labels.contains(&(VISIBILITY, "cluster-local")) {
            return Ok(&self.local_domain);
        }
        let Some(selectors) = self.selectors.as_ref().map_err(Clone::clone)? else {
            let message = format!(
                "the public URL of {key} depends on the ConfigMap config-domain, which is not in the input"
            );
            let help = "add a copy of it, marked local-config";
            return Err(Diagnostic::new(Code::UnknownSetting, message, help));
        };
        let has = |(key, value): &(String, String)| labels.contains(&(key, value));
        let matching = selectors
            .iter()
            .filter(|(_, selector)| selector.iter().all(has));
        let best = matching.min_by_key(|(_, selector)| std::cmp::Reverse(selector.len()));
        Ok(best.map_or(&self.local_domain, |(domain, _)| domain))
    }
}

/// The Route of a Knative Service has its labels, and one that names it.
fn route_labels<'d>(
    key: Key<'d>,
    mut labels: Vec<(&'d str, &'d str)>,
) -> Result<Vec<(&'d str, &'d str)>, Diagnostic> {
    if key.kind == KNATIVE_SERVICE {
        labels.retain(|(label, _)| *label != SERVICE_LABEL);
        labels.push((SERVICE_LABEL, key.name));
    } else if key.kind != ROUTE {
        let message = format!(
            "`external_url` needs a Knative Service or Route, and {key} is a {}",
            key.kind
        );
        let help = "match only those kinds with this rule";
        return Err(Diagnostic::new(Code::TemplateFailed, message, help));
    }
    Ok(labels)
}

fn selectors(data: &Json) -> Result<Selectors, Diagnostic> {
    let mut selectors = Selectors::new();
    let entries = data.as_object().into_iter().flatten();
    for (domain, text) in entries.filter(|(domain, _)| *domain != "_example") {
        let text = text.as_str().unwrap_or_default();
        let config = embedded_yaml("config-domain", &clip(domain), text)?;
        let labels = selectors.entry(domain.clone()).or_default();
        for (key, value) in config["selector"].as_object().into_iter().flatten() {
            let value = value.as_str().map_or(value.to_string(), str::to_owned);
            labels.push((key.clone(), value));
        }
    }
    Ok(selectors)
}
