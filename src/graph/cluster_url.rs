//! A URL whose host may be the DNS name of a Service.

use std::fmt;

use crate::check::Context;
use crate::diagnostic::{Anchor, Mark};
use crate::knative::addressable::EVENT_LISTENER;
use crate::knative::addresses::{broker_ingresses, kind_behind};
use crate::knative::implied::LISTENER_PREFIX;
use crate::knative::kinds::{BROKER, CHANNEL, KNATIVE_SERVICE, MESSAGING, ROUTE};
use crate::object::known::SERVICE;
use crate::object::{GroupKind, Key, Object, has_placeholder};
use crate::path::FieldPath;
use crate::url::{UrlInText, urls_in};
use crate::wording::clip;
use crate::yaml::Node;

const CHANNEL_SUFFIX: &str = "-kn-channel";
/// RabbitMQ's Brokers have a Service each, whose name ends so.
pub(super) const OWN_INGRESS: &str = "-broker-ingress";

/// The kinds that have a Service, with what stands before and after their name in its name.
#[rustfmt::skip]
const HOSTS: [(GroupKind<'static>, &str, &str); 8] = [
    (SERVICE, "", ""),
    (KNATIVE_SERVICE, "", ""),
    (ROUTE, "", ""),
    (EVENT_LISTENER, LISTENER_PREFIX, ""),
    (CHANNEL, "", CHANNEL_SUFFIX),
    (GroupKind::new(MESSAGING, "InMemoryChannel"), "", CHANNEL_SUFFIX),
    (GroupKind::new(MESSAGING, "KafkaChannel"), "", CHANNEL_SUFFIX),
    (BROKER, "", OWN_INGRESS),
];

/// A URL in a string of an object.
pub(super) struct WrittenUrl<'a> {
    pub(super) path: FieldPath,
    pub(super) node: Node<'a>,
    pub(super) written: UrlInText<'a>,
    pub(super) is_pinpointed: bool,
}

impl WrittenUrl<'_> {
    pub(super) fn anchor(&self, holder: &Object<'_>) -> Anchor {
        let own_span = || self.node.span_of_offset(self.written.offset);
        let span = self.is_pinpointed.then(own_span).flatten();
        holder.anchor(&self.path, Mark::Bytes(span.unwrap_or(self.node.span())))
    }
}

pub(super) struct ClusterUrl<'t> {
    pub(super) written: UrlInText<'t>,
    pub(super) service: &'t str,
    /// A host of one word is in the namespace of whoever uses it.
    pub(super) namespace: Option<&'t str>,
    /// What follows the namespace, such as `.svc`. Without it, the host may be a public one.
    pub(super) domain: &'t str,
}

impl<'t> ClusterUrl<'t> {
    pub(super) fn read(written: UrlInText<'t>, context: &Context<'_>) -> Option<Self> {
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

    pub(super) fn first_in(text: &'t str, context: &Context<'_>) -> Option<Self> {
        Self::read(*urls_in(text).first()?, context)
    }

    pub(super) fn is_broker_ingress(&self) -> bool {
        broker_ingresses().any(|ingress| ingress == self.service)
    }

    /// The two parts of a path of the form `/NAMESPACE/NAME`.
    pub(super) fn broker_path(&self) -> Option<(&'t str, &'t str)> {
        let path = self.written.path.strip_prefix('/')?;
        let (namespace, name) = path.trim_end_matches('/').split_once('/')?;
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-.".contains(c);
        let is_name = |part: &str| !part.is_empty() && part.chars().all(is_plain);
        (is_name(namespace) && is_name(name) && !has_placeholder(path)).then_some((namespace, name))
    }

    /// `shop.example` is a public host, unless an object is known to be in that namespace.
    pub(super) fn may_be_public(&self) -> bool {
        self.namespace.is_some() && self.domain.is_empty()
    }

    /// The objects whose address it would be, if it is used in the namespace `own`.
    pub(super) fn readings(&self, own: Option<&'t str>) -> Vec<Key<'t>> {
        if let Some(kind) = kind_behind(self.service)
            && let Some((namespace, name)) = self.broker_path()
        {
            return vec![kind.named(Some(namespace), name)];
        }
        let reading = |(kind, prefix, suffix): (GroupKind<'static>, &str, &str)| {
            let name = self.service.strip_prefix(prefix)?.strip_suffix(suffix)?;
            (kind != BROKER || !self.is_broker_ingress())
                .then(|| kind.named(self.namespace.or(own), name))
        };
        HOSTS.into_iter().filter_map(reading).collect()
    }
}

/// The name of the Service that an object has.
pub(super) fn service_of(key: Key<'_>) -> Option<String> {
    let (_, prefix, suffix) = HOSTS.iter().find(|(kind, ..)| *kind == key.kind)?;
    Some(format!("{prefix}{}{suffix}", key.name))
}

impl fmt::Display for ClusterUrl<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&clip(&self.written.with_host(self.written.host)))
    }
}
