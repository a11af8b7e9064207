//! A URL that is meant for a Broker in the input, but is not its address.

use super::target_missing::is_external;
use super::{rivals, wrong_url};
use crate::check::lookalike::{swapped, with_like_name};
use crate::diagnostic::{Diagnostic, Diagnostics, Safety};
use crate::graph::cluster_url::{ClusterUrl, OWN_INGRESS};
use crate::graph::{Edge, Graph, NodeId, Presence};
use crate::knative::addresses::{self, Addressee, broker_ingresses};
use crate::knative::kinds::{BROKER, KNATIVE_SERVICE};
use crate::object::Key;
use crate::object::known::SERVICE;
use crate::url::{UrlInText, urls_in};
use crate::wording::is_typo;

/// The name of every Broker's own Service ended so, before they shared an ingress.
const RETIRED_INGRESS: &str = "-broker";

struct BrokerAddress {
    url: String,
    /// Otherwise the URL is that of Knative's shipped class.
    is_class_known: bool,
}

pub(super) fn check(graph: &Graph<'_>, edge: &Edge<'_>) -> Option<Diagnostic> {
    let url = wrong_url::of(graph, edge)?;
    let is_shared =
        url.is_broker_ingress() || broker_ingresses().any(|it| is_typo(url.service, it));
    match url.broker_path() {
        Some((namespace, name)) if is_shared => {
            on_shared_ingress(graph, edge, &url, BROKER.named(Some(namespace), name))
        }
        _ => on_own_host(graph, edge, &url),
    }
}

fn on_shared_ingress(
    graph: &Graph<'_>,
    edge: &Edge<'_>,
    url: &ClusterUrl<'_>,
    wanted: Key<'_>,
) -> Option<Diagnostic> {
    let asker = edge.holder;
    match graph.presence(asker, wanted) {
        Presence::Present(brokers) => {
            // A Broker with no namespace goes where the holder goes.
            let is_elsewhere = |&broker: &NodeId| {
                graph.key(broker).namespace.is_none()
                    && (graph.key(asker).namespace.is_some() || broker.pass != asker.pass)
            };
            let wrong =
                |&broker: &NodeId| wrong_ingress(graph, edge, url, broker, wanted.namespace);
            let mut all = brokers.iter().map(wrong).collect::<Option<Vec<_>>>()?;
            all.pop().filter(|_| !brokers.iter().any(is_elsewhere))
        }
        Presence::Absent => wrong_path(graph, edge, url, wanted),
        _ => None,
    }
}

fn wrong_path(
    graph: &Graph<'_>,
    edge: &Edge<'_>,
    url: &ClusterUrl<'_>,
    wanted: Key<'_>,
) -> Option<Diagnostic> {
    let asker = edge.holder;
    let (index, holder) = (graph.context(asker).index, graph.object(asker));
    if index.stand_in_once(wanted, holder).is_some() {
        return None;
    }
    let broker = (index.find(wanted, holder).any())
        .or_else(|| swapped(index, wanted))
        .or_else(|| with_like_name(index, wanted, holder))
        .map(|id| asker.beside(id))
        .or_else(|| graph.misspelt(asker, wanted))
        .or_else(|| only_elsewhere(graph, asker, wanted))?;
    let meant = graph.key(broker);
    let namespace = meant.namespace.or(wanted.namespace)?;
    let right = match address(graph, broker, Some(namespace)) {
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
    let safety = rivals::is_nearest(graph, asker, wanted, broker).then_some(Safety::Unsafe);
    wrong_url::report(graph, edge, &why, (broker, &right), safety)
}

/// The Broker of that name, if just one namespace has one. Any namespace may have a `default`.
fn only_elsewhere(graph: &Graph<'_>, asker: NodeId, wanted: Key<'_>) -> Option<NodeId> {
    let namesakes = graph.presence(asker, BROKER.named(None, wanted.name));
    let (&first, others) = namesakes.nodes().split_first()?;
    let is_sure = wanted.name != "default"
        && others.iter().all(|&it| graph.key(it) == graph.key(first))
        && !graph.may_exist(asker, wanted)
        && !is_external(graph.context(asker), wanted);
    is_sure.then_some(first)
}

/// The path is right, so only the host can be wrong.
fn wrong_ingress(
    graph: &Graph<'_>,
    edge: &Edge<'_>,
    url: &ClusterUrl<'_>,
    broker: NodeId,
    namespace: Option<&str>,
) -> Option<Diagnostic> {
    let context = graph.context(broker);
    let address =
        address(graph, broker, namespace).or_else(|| usual_address(graph, broker, namespace))?;
    let right = ClusterUrl::read(*urls_in(&address.url).first()?, context)?;
    let (written, expected) = url.namespace.or(namespace).zip(right.namespace)?;
    let is_misspelt = !url.is_broker_ingress() || is_typo(written, expected);
    // Knative may be installed anywhere, so only these two namespaces tell the class.
    let is_other_namespace = written != expected
        && url.service != "broker-ingress"
        && (Some(written) == namespace || context.cluster.is_system_namespace(written));
    let is_other_class =
        address.is_class_known && (url.service != right.service || is_other_namespace);
    let key = graph.key(broker);
    let why = if is_misspelt {
        format!("is nearly the address of {key}")
    } else if is_other_class {
        format!("is the ingress of another Broker class than that of {key}")
    } else {
        return None;
    };
    let safety = Safety::safe_if(address.is_class_known);
    wrong_url::report(graph, edge, &why, (broker, &address.url), Some(safety))
}

fn on_own_host(graph: &Graph<'_>, edge: &Edge<'_>, url: &ClusterUrl<'_>) -> Option<Diagnostic> {
    let asker = edge.holder;
    let (context, holder) = (graph.context(asker), graph.object(asker));
    let index = context.index;
    let of_rabbit = url.service.strip_suffix(OWN_INGRESS);
    let name = of_rabbit.or_else(|| url.service.strip_suffix(RETIRED_INGRESS))?;
    let namespace = url.namespace.or(index.namespace(holder.id));
    let is_a_service = [SERVICE, KNATIVE_SERVICE]
        .iter()
        .any(|kind| !graph.is_absent(asker, kind.named(namespace, url.service)));
    if is_a_service
        || url.is_broker_ingress()
        || url.written.effective_port() != 80
        || url.written.path.len() > 1
    {
        return None;
    }
    let broker = asker.beside(index.find(BROKER.named(namespace, name), holder).any()?);
    let (key, address) = (graph.key(broker), address(graph, broker, namespace)?);
    let right = ClusterUrl::read(*urls_in(&address.url).first()?, context)?;
    let is_right =
        right.service == url.service && url.namespace.is_none_or(|it| Some(it) == right.namespace);
    let why = match of_rabbit {
        None => format!("is a retired form of the address of {key}"),
        Some(_) if address.is_class_known && !is_right => format!("is not the address of {key}"),
        Some(_) => return None,
    };
    let safety = Safety::safe_if(address.is_class_known);
    wrong_url::report(graph, edge, &why, (broker, &address.url), Some(safety))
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

/// As [`address`], for a class that has another in some releases.
fn usual_address(
    graph: &Graph<'_>,
    node: NodeId,
    namespace: Option<&str>,
) -> Option<BrokerAddress> {
    let (cluster, key) = (graph.context(node).cluster, graph.key(node));
    let key = BROKER.named(key.namespace.or(namespace), key.name);
    let class = graph.class(node)?;
    Some(BrokerAddress {
        url: addresses::usual_address(key, class, cluster)?,
        is_class_known: true,
    })
}
