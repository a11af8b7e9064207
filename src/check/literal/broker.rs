//! A URL that is meant for a Broker in the input, but is not its address.

use super::cluster_url::ClusterUrl;
use crate::check::context::Context;
use crate::check::inventory::{only_if, unless_supplied};
use crate::check::lookalike::{possible_objects, swapped, with_like_name};
use crate::diagnostic::{Code, Condition, Diagnostic, Diagnostics};
use crate::knative::addresses::{self, Addressee, broker_ingresses};
use crate::knative::kinds::{BROKER, KNATIVE_SERVICE};
use crate::object::known::SERVICE;
use crate::object::{Key, Object, ObjectId};
use crate::url::{UrlInText, urls_in};
use crate::wording::is_typo;

/// RabbitMQ's Brokers have a Service each, whose name ends so.
const OWN_INGRESS: &str = "-broker-ingress";
/// So did every Broker's, before they shared an ingress.
const RETIRED_INGRESS: &str = "-broker";

struct BrokerAddress {
    url: String,
    /// Otherwise the URL is that of Knative's shipped class.
    is_class_known: bool,
}

pub(super) fn judge(
    context: &Context<'_>,
    holder: &Object<'_>,
    url: &ClusterUrl<'_>,
) -> Option<Diagnostic> {
    let is_shared =
        url.is_broker_ingress() || broker_ingresses().any(|it| is_typo(url.service, it));
    match url.broker_path() {
        Some((namespace, name)) if is_shared => {
            on_shared_ingress(context, holder, url, BROKER.named(Some(namespace), name))
        }
        _ => on_own_host(context, holder, url),
    }
}

fn on_shared_ingress(
    context: &Context<'_>,
    holder: &Object<'_>,
    url: &ClusterUrl<'_>,
    wanted: Key<'_>,
) -> Option<Diagnostic> {
    let index = context.index;
    let ids = possible_objects(index, wanted);
    if !ids.is_empty() {
        // A Broker with no namespace goes where the holder goes.
        let is_elsewhere =
            index.namespace(holder.id).is_some() && index.namespace(ids[0]).is_none();
        let wrong = ids
            .iter()
            .map(|&id| wrong_ingress(context, url, id, wanted.namespace));
        return wrong
            .collect::<Option<Vec<_>>>()?
            .pop()
            .filter(|_| !is_elsewhere);
    }
    if index.stand_in_once(wanted, holder).is_some() {
        return None;
    }
    let id = (index.find(wanted, holder).any())
        .or_else(|| swapped(index, wanted))
        .or_else(|| with_like_name(index, wanted, holder));
    let Some(id) = id else {
        return in_another_overlay(context, holder, url, wanted);
    };
    let meant = index.key(id);
    let namespace = meant.namespace.or(wanted.namespace)?;
    let right = match address(context, id, Some(namespace)) {
        Some(address) if address.is_class_known => address.url,
        _ => {
            let path = format!("/{namespace}/{}", meant.name);
            UrlInText {
                path: &path,
                ..url.written
            }
            .with_host(url.written.host)
        }
    };
    let why = format!("names {wanted}, which is not in the input, but {meant} is");
    Some(unless_supplied(
        url.wrong(&why, &right, index.object(id)),
        index.key(holder.id),
        wanted,
    ))
}

/// Only the host can tell whether another overlay has a Broker of nearly that name.
fn in_another_overlay(
    context: &Context<'_>,
    holder: &Object<'_>,
    url: &ClusterUrl<'_>,
    wanted: Key<'_>,
) -> Option<Diagnostic> {
    if !holder.is_built() {
        return None;
    }
    let message = format!("`{url}` names {wanted}, which is not in the input");
    let warning = Diagnostic::new(Code::WrongAddress, message, format!("write `{url}`"));
    let holder = context.index.key(holder.id);
    Some(only_if(Condition::LookalikeInUrl, warning, holder, wanted))
}

/// The path is right, so only the host can be wrong.
fn wrong_ingress(
    context: &Context<'_>,
    url: &ClusterUrl<'_>,
    id: ObjectId,
    namespace: Option<&str>,
) -> Option<Diagnostic> {
    let address = address(context, id, namespace)?;
    let right = ClusterUrl::read(*urls_in(&address.url).first()?, context)?;
    let (written, expected) = url.namespace.or(namespace).zip(right.namespace)?;
    let is_misspelt = !url.is_broker_ingress() || is_typo(written, expected);
    // Knative may be installed anywhere, so only these two namespaces tell the class.
    let is_other_namespace = written != expected
        && url.service != "broker-ingress"
        && (Some(written) == namespace || context.cluster.is_system_namespace(written));
    let is_other_class =
        address.is_class_known && (url.service != right.service || is_other_namespace);
    let key = context.index.key(id);
    let why = if is_misspelt {
        format!("is nearly the address of {key}")
    } else if is_other_class {
        format!("is the ingress of another Broker class than that of {key}")
    } else {
        return None;
    };
    Some(url.wrong(&why, &address.url, context.index.object(id)))
}

fn on_own_host(
    context: &Context<'_>,
    holder: &Object<'_>,
    url: &ClusterUrl<'_>,
) -> Option<Diagnostic> {
    let index = context.index;
    let of_rabbit = url.service.strip_suffix(OWN_INGRESS);
    let name = of_rabbit.or_else(|| url.service.strip_suffix(RETIRED_INGRESS))?;
    let namespace = url.namespace.or(index.namespace(holder.id));
    let is_a_service = [SERVICE, KNATIVE_SERVICE]
        .iter()
        .any(|kind| !possible_objects(index, kind.named(namespace, url.service)).is_empty());
    if is_a_service
        || url.is_broker_ingress()
        || url.written.effective_port() != 80
        || url.written.path.len() > 1
    {
        return None;
    }
    let id = index.find(BROKER.named(namespace, name), holder).any()?;
    let (key, address) = (index.key(id), address(context, id, namespace)?);
    let right = ClusterUrl::read(*urls_in(&address.url).first()?, context)?;
    let is_right =
        right.service == url.service && url.namespace.is_none_or(|it| Some(it) == right.namespace);
    let why = match of_rabbit {
        None => format!("is a retired form of the address of {key}"),
        Some(_) if address.is_class_known && !is_right => format!("is not the address of {key}"),
        Some(_) => return None,
    };
    let warning = url.wrong(&why, &address.url, index.object(id));
    Some(unless_supplied(
        warning,
        index.key(holder.id),
        SERVICE.named(namespace, url.service),
    ))
}

/// `namespace` is for a Broker that has none. There is no address for a class that we do not know.
fn address(context: &Context<'_>, id: ObjectId, namespace: Option<&str>) -> Option<BrokerAddress> {
    let key = context.index.key(id);
    let broker = Addressee {
        key: BROKER.named(key.namespace.or(namespace), key.name),
        object: Some(context.index.object(id)),
        address_name: None,
    };
    let mut assumptions = Diagnostics::default();
    let address = addresses::predict(&broker, context.cluster, &mut assumptions).ok()??;
    Some(BrokerAddress {
        url: address.url,
        is_class_known: assumptions.is_empty(),
    })
}
