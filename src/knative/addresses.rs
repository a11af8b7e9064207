//! The addresses that Knative's kinds publish. A new kind is one new row.

use super::classes;
use super::cluster::{Cluster, SHIPPED_BROKER_CLASS, SHIPPED_CHANNEL_KIND};
use super::kinds::{
    BROKER, BROKER_CLASS, CHANNEL, EVENTING, MESSAGING, PARALLEL, SEQUENCE, SERVING, SINKS,
};
use super::names::{MAX_LABEL, child_name};
use super::network::TLS_OPT_OUTS;
use super::settings::Encryption;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::object::known::SERVICE;
use crate::object::{GroupKind, Key, Object, group_of};
use crate::path::FieldPath;
use crate::yaml::Node;

/// The host and path of an address. NS and N are the target's namespace and name.
#[derive(Clone, Copy)]
enum Form {
    /// `N<suffix>.NS.svc`
    Own(&'static str),
    /// As `Own`, shortened with a hash if too long.
    Hashed(&'static str),
    /// As `Own`, without the suffix if too long.
    IfItFits(&'static str),
    /// `<service>.<system namespace>.svc/NS/N`
    Shared(&'static str),
    /// `<service>.NS.svc/NS/N`
    PerNamespace(&'static str),
    /// `N`
    Domain,
}

/// When a ref gets the https form.
#[derive(Clone, Copy)]
enum Tls {
    Never,
    /// Under `transport-encryption: permissive` or `strict`, in this form.
    Permissive(Form),
    /// Only under `strict`.
    Strict(Form),
    /// With Serving's `cluster-local-domain-tls`.
    ClusterLocal,
    /// With a certificate, or Serving's `default-external-scheme`.
    External,
}

struct Format {
    kind: GroupKind<'static>,
    /// For a Broker.
    class: Option<&'static str>,
    http: Form,
    tls: Tls,
    /// With OIDC on, it publishes an audience.
    audience: bool,
}

const fn row(
    group: &'static str,
    kind: &'static str,
    http: Form,
    tls: Tls,
    audience: bool,
) -> Format {
    Format {
        kind: GroupKind::new(group, kind),
        class: None,
        http,
        tls,
        audience,
    }
}

const fn broker(class: &'static str, http: Form, tls: Tls, audience: bool) -> Format {
    Format {
        class: Some(class),
        ..row(BROKER.group, BROKER.kind, http, tls, audience)
    }
}

#[rustfmt::skip]
const FORMATS: &[Format] = {
    use {Form::*, Tls::*};
    &[
        row(SERVING, "Service", Own(""), ClusterLocal, false),
        row(SERVING, "Route", Own(""), ClusterLocal, false),
        row(SERVING, "DomainMapping", Domain, External, false),
        broker("MTChannelBasedBroker", Shared("broker-ingress"), Permissive(Shared("broker-ingress")), true),
        broker("Kafka", Shared("kafka-broker-ingress"), Strict(Shared("kafka-broker-ingress")), true),
        broker("KafkaNamespaced", PerNamespace("kafka-broker-ingress"), Strict(PerNamespace("kafka-broker-ingress")), true),
        broker("RabbitMQBroker", Own("-broker-ingress"), Never, false),
        row(MESSAGING, "InMemoryChannel", Hashed("-kn-channel"), Permissive(Shared("imc-dispatcher")), true),
        row(MESSAGING, "KafkaChannel", IfItFits("-kn-channel"), Permissive(Shared("kafka-channel-ingress")), true),
        row(EVENTING, "KafkaSink", Shared("kafka-sink-ingress"), Permissive(Shared("kafka-sink-ingress")), true),
        row(SINKS, "JobSink", Shared("job-sink"), Permissive(Shared("job-sink")), true),
        row(SINKS, "IntegrationSink", Own("-deployment"), Permissive(Own("-deployment")), true),
        row(EVENTING, "EventTransform", Hashed("-jsonata"), Permissive(Hashed("-jsonata")), true),
        row(EVENTING, "RequestReply", Shared("request-reply"), Never, false),
    ]
};

/// Kinds that copy `status.address` from a channel whose name is theirs with this suffix.
const CHANNEL_BACKED: &[(GroupKind<'static>, &str)] = &[
    (CHANNEL, ""),
    (SEQUENCE, "-kn-sequence-0"),
    (PARALLEL, "-kn-parallel"),
];

pub(crate) fn predictable_kinds() -> impl Iterator<Item = GroupKind<'static>> {
    FORMATS
        .iter()
        .map(|format| format.kind)
        .chain(CHANNEL_BACKED.iter().map(|row| row.0))
        .chain([SERVICE])
}

/// Classes whose address depends on their release, so that it is never predicted, and the shared
/// ingress that they have today.
const USUAL_INGRESSES: &[(&str, &str)] = &[("NatsJetStreamBroker", "nats-broker-ingress")];

/// The Services that take events for many Brokers, each at `/NAMESPACE/NAME`.
pub(crate) fn broker_ingresses() -> impl Iterator<Item = &'static str> {
    let predicted = FORMATS.iter().filter_map(|format| match format.http {
        Form::Shared(service) | Form::PerNamespace(service) if format.kind == BROKER => {
            Some(service)
        }
        _ => None,
    });
    predicted.chain(USUAL_INGRESSES.iter().map(|(_, service)| *service))
}

/// For a Broker whose address is not predicted: what it is, if it is on a shared ingress at all.
pub(crate) fn usual_address(broker: Key<'_>, class: &str, cluster: &Cluster<'_>) -> Option<String> {
    let (_, service) = USUAL_INGRESSES.iter().find(|(it, _)| *it == class)?;
    let place = Form::Shared(service).spell(broker.namespace?, broker.name, cluster);
    Some(format!("http://{}", place.ok()?))
}

/// The kind whose objects all have this Service, and differ in the path of their address.
pub(crate) fn kind_behind(service: &str) -> Option<GroupKind<'static>> {
    let is_it = |form| matches!(form, Form::Shared(it) | Form::PerNamespace(it) if it == service);
    let format = FORMATS.iter().find(|format| {
        is_it(format.http) || matches!(format.tls, Tls::Permissive(form) if is_it(form))
    });
    Some(format?.kind)
}

/// What an object publishes as its address.
#[derive(Debug, Default)]
pub(crate) struct Addressable {
    pub(crate) url: String,
    pub(crate) audience: Option<String>,
    pub(crate) ca_certs: Option<String>,
}

/// The target of a ref.
pub(crate) struct Addressee<'t> {
    pub(crate) key: Key<'t>,
    pub(crate) object: Option<&'t Object<'t>>,
    /// `ref.address`.
    pub(crate) address_name: Option<&'t str>,
}

pub(crate) fn namespace_of(target: Key<'_>) -> Result<&str, Diagnostic> {
    target.namespace.ok_or_else(|| {
        let message = format!("the address of {target} needs its namespace, and nothing gives one");
        let help = "set `defaultNamespace`, or give the objects a namespace";
        Diagnostic::new(Code::UnknownNamespace, message, help)
    })
}

impl<'t> Addressee<'t> {
    fn field(&self, keys: &[&str]) -> Option<Node<'t>> {
        self.object?.node.get_in(keys)
    }

    /// The setting that the target's address depends on: the first that is given. The shipped
    /// one is only a guess, which comes with a doubt.
    fn setting<'s>(
        &self,
        own: Option<&'s str>,
        default: Result<Option<&'s str>, Diagnostic>,
        (name, config_map, shipped): (&str, &str, &'s str),
        doubts: &mut Diagnostics,
    ) -> Result<&'s str, Diagnostic> {
        if let Some(given) = own.map_or(default, |own| Ok(Some(own)))? {
            return Ok(given);
        }
        let key = self.key;
        let help = format!(
            "set `knative.{name}` in the mapping (Knative ships with {shipped}), or add a local-config copy of the cluster's {config_map} or KnativeEventing"
        );
        if self.object.is_none() {
            let message = format!(
                "{key} is not in the input, and its address depends on a `{name}` that nothing gives"
            );
            return Err(Diagnostic::new(Code::UnknownSetting, message, help));
        }
        doubts.push(Diagnostic::new(
            Code::ShippedDefault,
            format!("the address of {key} depends on the cluster's default `{name}`, and nothing gives that"),
            help,
        ));
        Ok(shipped)
    }
}

/// The fields of an object that its address is made from.
pub(crate) fn inputs() -> Vec<FieldPath> {
    let mut fields = vec![
        FieldPath::annotation(BROKER_CLASS),
        FieldPath::of(&["spec", "channelTemplate", "kind"]),
    ];
    fields.extend(TLS_OPT_OUTS.map(FieldPath::annotation));
    fields
}

/// The address that the target will publish, if it can be known before it exists.
pub(crate) fn predict(
    target: &Addressee<'_>,
    cluster: &Cluster<'_>,
    doubts: &mut Diagnostics,
) -> Result<Option<Addressable>, Diagnostic> {
    let (name, namespace) = (target.key.name, target.key.namespace);
    let (mut kind, mut class) = (target.key.kind, None);
    let backing = CHANNEL_BACKED.iter().find(|row| row.0 == kind);
    if backing.is_some() {
        let template = |key| target.field(&["spec", "channelTemplate", key])?.as_str();
        let (own, default) = (template("kind"), cluster.channel_kind(namespace));
        let setting = ("channelKind", "default-ch-webhook", SHIPPED_CHANNEL_KIND);
        let channel = target.setting(own, default, setting, doubts)?;
        kind = GroupKind::new(template("apiVersion").map_or(MESSAGING, group_of), channel);
    } else if kind == BROKER {
        let own = target.object.and_then(classes::written);
        let setting = ("brokerClass", "config-br-defaults", SHIPPED_BROKER_CLASS);
        class = Some(target.setting(own, cluster.broker_class(namespace), setting, doubts)?);
    }
    let is_its = |format: &&Format| format.kind == kind && format.class == class;
    let Some(format) = FORMATS.iter().find(is_its) else {
        return Ok(None);
    };
    let Some((scheme, form)) = format.choose(target, backing.is_some(), cluster)? else {
        return Ok(None);
    };
    let name = format!("{name}{}", backing.map_or("", |row| row.1));
    let namespace = if matches!(form, Form::Domain) {
        ""
    } else {
        namespace_of(target.key)?
    };
    let has_audience = format.audience && cluster.oidc.clone()?;
    Ok(Some(Addressable {
        url: format!("{scheme}://{}", form.spell(namespace, &name, cluster)?),
        audience: has_audience
            .then(|| format!("{}/{}/{namespace}/{name}", kind.group, kind.kind).to_lowercase()),
        ca_certs: None,
    }))
}

/// The audience of a target that was seen to publish none. It will have one once OIDC is on.
pub(crate) fn audience(
    target: &Addressee<'_>,
    cluster: &Cluster<'_>,
    doubts: &mut Diagnostics,
) -> Option<String> {
    let mut guesses = Diagnostics::default();
    let audience = predict(target, cluster, &mut guesses).ok()??.audience?;
    // A Broker's is the same in every class, but a channel's names the kind behind it.
    if target.key.kind != BROKER {
        doubts.extend(guesses);
    }
    Some(audience)
}

impl Format {
    /// The scheme and form that a ref gets. There is none if it names an address that we cannot vouch for.
    fn choose(
        &self,
        target: &Addressee<'_>,
        is_copied: bool,
        cluster: &Cluster<'_>,
    ) -> Result<Option<(&'static str, Form)>, Diagnostic> {
        let (http, https) = (("http", self.http), ("https", self.http));
        let Some(wanted) = target.address_name else {
            let has_certificate = target
                .field(&["spec", "tls"])
                .is_some_and(|it| !it.is_null());
            return Ok(Some(match self.tls {
                Tls::Permissive(form) | Tls::Strict(form)
                    if cluster.encryption.clone()? == Encryption::Strict =>
                {
                    ("https", form)
                }
                // A copy has only `status.address`, which stays http.
                Tls::Permissive(form)
                    if !is_copied && cluster.encryption.clone()? == Encryption::Permissive =>
                {
                    ("https", form)
                }
                Tls::ClusterLocal if cluster.network.cluster_local_tls.clone()? => https,
                Tls::External if has_certificate => https,
                Tls::External => {
                    let annotation = |key| target.object?.annotation(key);
                    (cluster.network.external_scheme(annotation)?, self.http)
                }
                _ => http,
            }));
        };
        // Both of a JobSink's addresses are named `http`.
        let names_addresses = !is_copied && self.kind.kind != "JobSink";
        let (Tls::Permissive(form) | Tls::Strict(form)) = self.tls else {
            return Ok(None);
        };
        Ok(match (wanted, cluster.encryption.clone()?) {
            ("http", Encryption::Disabled | Encryption::Permissive) if names_addresses => {
                Some(http)
            }
            ("https", Encryption::Permissive | Encryption::Strict) if names_addresses => {
                Some(("https", form))
            }
            _ => None,
        })
    }
}

impl Form {
    fn spell(
        self,
        namespace: &str,
        name: &str,
        cluster: &Cluster<'_>,
    ) -> Result<String, Diagnostic> {
        let own = |service: &str| cluster.host(service, namespace);
        let shared = |service, at| format!("{}/{namespace}/{name}", cluster.host(service, at));
        Ok(match self {
            Self::IfItFits(suffix) if name.len() + suffix.len() > MAX_LABEL => own(name),
            Self::Own(suffix) | Self::IfItFits(suffix) => own(&format!("{name}{suffix}")),
            Self::Hashed(suffix) => own(&child_name(name, suffix)),
            Self::Shared(service) => shared(service, cluster.system_namespace()?),
            Self::PerNamespace(service) => shared(service, namespace),
            Self::Domain => name.to_owned(),
        })
    }
}
