//! A URL whose host may be the DNS name of a Service.

use std::fmt;

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic};
use crate::knative::addresses::broker_ingresses;
use crate::object::{Object, has_placeholder};
use crate::url::UrlInText;
use crate::wording::clip;

pub(crate) struct ClusterUrl<'t> {
    pub(super) written: UrlInText<'t>,
    pub(super) service: &'t str,
    /// A host of one word is in the namespace of whoever uses it.
    pub(super) namespace: Option<&'t str>,
    /// What follows the namespace, such as `.svc`. Without it, the host may be a public one.
    pub(super) domain: &'t str,
}

impl<'t> ClusterUrl<'t> {
    pub(crate) fn read(written: UrlInText<'t>, context: &Context<'_>) -> Option<Self> {
        let mut labels = written.host.splitn(3, '.');
        let (service, namespace) = (labels.next()?, labels.next());
        let is_local = match labels.next() {
            None => service != "localhost",
            Some(rest) => {
                let own = context.cluster.installation.cluster_domain;
                rest == "svc"
                    || rest
                        .strip_prefix("svc.")
                        .is_some_and(|it| it == own || it == "cluster.local")
            }
        };
        let domain = &written.host[service.len() + namespace.map_or(0, |it| it.len() + 1)..];
        // DNS ignores letter case, so upper case is no typo. It is more often a placeholder.
        let is_lower_case = !written.host.contains(|c: char| c.is_ascii_uppercase());
        (is_local && is_lower_case).then_some(Self {
            written,
            service,
            namespace,
            domain,
        })
    }

    pub(crate) fn is_broker_ingress(&self) -> bool {
        broker_ingresses().any(|ingress| ingress == self.service)
    }

    /// The two parts of a path of the form `/NAMESPACE/NAME`.
    pub(crate) fn broker_path(&self) -> Option<(&'t str, &'t str)> {
        let path = self.written.path.strip_prefix('/')?;
        let (namespace, name) = path.trim_end_matches('/').split_once('/')?;
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-.".contains(c);
        let is_name = |part: &str| !part.is_empty() && part.chars().all(is_plain);
        (is_name(namespace) && is_name(name) && !has_placeholder(path)).then_some((namespace, name))
    }

    /// Says that the URL was meant for `meant`, whose address is `right`.
    pub(super) fn wrong(&self, why: &str, right: &str, meant: &Object<'_>) -> Diagnostic {
        let help = format!(
            "write `{}`, or let `fields` in the mapping keep such a URL current",
            clip(right)
        );
        Diagnostic::new(Code::WrongAddress, format!("`{self}` {why}"), help)
            .also_at(meant.name_anchor())
    }
}

impl fmt::Display for ClusterUrl<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&clip(&self.written.with_host(self.written.host)))
    }
}
