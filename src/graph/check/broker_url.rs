//! A URL that is meant for a Broker in the input, but is not its address.

use super::rivals;
use super::target_missing::is_external;
use super::wrong_url::Suspect;
use crate::check::lookalike::{swapped, with_like_name};
use crate::diagnostic::{Diagnostic, Diagnostics, Safety};
use crate::graph::cluster_url::{ClusterUrl, OWN_INGRESS};
use crate::graph::{Asker, Edge, Graph, NodeId, Presence};
use crate::knative::addresses::{self, Addressee, broker_ingresses};
use crate::knative::kinds::{BROKER, KNATIVE_SERVICE};
use crate::object::Key;
use crate::object::known::SERVICE;
use crate::url::UrlInText;
use crate::wording::is_typo;

/// The name of every Broker's own Service ended so, before they shared an ingress.
const RETIRED_INGRESS: &str = "-broker";

struct BrokerAddress {
    url: String,
    /// Otherwise the URL is that of Knative's shipped class.
    is_class_known: bool,
}

pub(super) fn check<'a>(asker: &Asker<'_, 'a>, edge: &Edge<'a>) -> Option<Diagnostic> {
    let suspect = Suspect::of(asker, edge)?;
    let is_shared = |it| it == suspect.url.service || is_typo(suspect.url.service, it);
    let path = suspect.url.broker_path();
    let Some((namespace, name)) = path.filter(|_| broker_ingresses().any(is_shared)) else {
        return on_own_host(&suspect);
    };
    let wanted = BROKER.named(Some(namespace), name);
    let Presence::Present(brokers) = asker.presence(wanted) else {
        return wrong_path(&suspect, wanted);
    };
    // A Broker with no namespace goes where the holder goes.
    let is_elsewhere = |&broker: &NodeId| {
        asker.graph.key(broker).namespace.is_none()
            && (asker.key.namespace.is_some() || broker.pass != asker.node.pass)
    };
    let wrong = |&broker: &NodeId| wrong_ingress(&suspect, broker, namespace);
    let mut all = brokers.iter().map(wrong).collect::<Option<Vec<_>>>()?;
    all.pop().filter(|_| !brokers.iter().any(is_elsewhere))
}

fn wrong_path(suspect: &Suspect<'_, '_>, wanted: Key<'_>) -> Option<Diagnostic> {
    let Suspect { asker, url, .. } = suspect;
    if !asker.lacks(wanted) {
        return None;
    }
    let broker = (asker.index.find(wanted, asker.holder).any())
        .or_else(|| swapped(asker.index, wanted))
        .or_else(|| with_like_name(asker.index, wanted, asker.holder))
        .map(|id| asker.node.beside(id))
        .or_else(|| asker.misspelt(wanted))
        .or_else(|| only_elsewhere(asker, wanted))?;
    let meant = asker.graph.key(broker);
    let namespace = meant.namespace.or(wanted.namespace)?;
    let right = match address(asker.graph, broker, Some(namespace)) {
        Some(address) if address.is_class_known => address.url,
        _ => {
            let path = &format!("/{namespace}/{}", meant.name);
            UrlInText {
                path,
                ..url.written
            }
            .with_host(url.written.host)
        }
    };
    let why = format!("names {wanted}, which is not in the input, but {meant} is");
    let safety = rivals::is_nearest(asker, wanted, broker).then_some(Safety::Unsafe);
    Some(suspect.report(&why, broker, &right, safety))
}

/// The Broker of that name, if just one namespace has one. Any namespace may have a `default`.
fn only_elsewhere(asker: &Asker<'_, '_>, wanted: Key<'_>) -> Option<NodeId> {
    let (graph, namesakes) = (asker.graph, asker.presence(BROKER.named(None, wanted.name)));
    let (&first, others) = namesakes.nodes().split_first()?;
    let is_sure = wanted.name != "default"
        && others.iter().all(|&it| graph.key(it) == graph.key(first))
        && !asker.may_exist(wanted)
        && !is_external(asker.context, wanted);
    is_sure.then_some(first)
}

/// The path is right, so only the host can be wrong.
fn wrong_ingress(suspect: &Suspect<'_, '_>, broker: NodeId, namespace: &str) -> Option<Diagnostic> {
    let (graph, url) = (suspect.asker.graph, &suspect.url);
    let (context, key) = (graph.context(broker), graph.key(broker));
    // Some classes have another address in some releases.
    let usual = || {
        let placed = BROKER.named(key.namespace.or(Some(namespace)), key.name);
        Some(BrokerAddress {
            url: addresses::usual_address(placed, graph.class(broker)?, context.cluster)?,
            is_class_known: true,
        })
    };
    let address = address(graph, broker, Some(namespace)).or_else(usual)?;
    let right = ClusterUrl::first_in(&address.url, context)?;
    let (written, expected) = (url.namespace.unwrap_or(namespace), right.namespace?);
    let is_misspelt = !url.is_broker_ingress() || is_typo(written, expected);
    // Knative may be installed anywhere, so only these two namespaces tell the class.
    let is_other_namespace = written != expected
        && url.service != "broker-ingress"
        && (written == namespace || context.cluster.is_system_namespace(written));
    let is_other_class =
        address.is_class_known && (url.service != right.service || is_other_namespace);
    let why = if is_misspelt {
        format!("is nearly the address of {key}")
    } else if is_other_class {
        format!("is the ingress of another Broker class than that of {key}")
    } else {
        return None;
    };
    let safety = Safety::safe_if(address.is_class_known);
    Some(suspect.report(&why, broker, &address.url, Some(safety)))
}

fn on_own_host(suspect: &Suspect<'_, '_>) -> Option<Diagnostic> {
    let Suspect { asker, url, .. } = suspect;
    let of_rabbit = url.service.strip_suffix(OWN_INGRESS);
    let name = of_rabbit.or_else(|| url.service.strip_suffix(RETIRED_INGRESS))?;
    let namespace = url.namespace.or(asker.key.namespace);
    let is_a_service = [SERVICE, KNATIVE_SERVICE]
        .iter()
        .any(|kind| asker.presence(kind.named(namespace, url.service)) != Presence::Absent);
    if is_a_service
        || url.is_broker_ingress()
        || url.written.effective_port() != 80
        || url.written.path.len() > 1
    {
        return None;
    }
    let found = asker
        .index
        .find(BROKER.named(namespace, name), asker.holder);
    let (graph, broker) = (asker.graph, asker.node.beside(found.any()?));
    let (key, address) = (graph.key(broker), address(graph, broker, namespace)?);
    let right = ClusterUrl::first_in(&address.url, asker.context)?;
    let is_right =
        right.service == url.service && url.namespace.is_none_or(|it| Some(it) == right.namespace);
    let why = match of_rabbit {
        None => format!("is a retired form of the address of {key}"),
        Some(_) if address.is_class_known && !is_right => format!("is not the address of {key}"),
        Some(_) => return None,
    };
    let safety = Safety::safe_if(address.is_class_known);
    Some(suspect.report(&why, broker, &address.url, Some(safety)))
}

/// `namespace` is for a Broker that has none. There is no address for a class that we do not know.
fn address(graph: &Graph<'_>, node: NodeId, namespace: Option<&str>) -> Option<BrokerAddress> {
    let (context, key) = (graph.context(node), graph.key(node));
    let broker = Addressee {
        key: BROKER.named(key.namespace.or(namespace), key.name),
        object: Some(graph.object(node)),
        address_name: None,
    };
    let mut assumptions = Diagnostics::default();
    let address = addresses::predict(&broker, context.cluster, &mut assumptions).ok()??;
    Some(BrokerAddress {
        url: address.url,
        is_class_known: assumptions.is_empty(),
    })
}
