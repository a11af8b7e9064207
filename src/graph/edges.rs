//! Builds the graph: finds the edges of each holder, and what is at their ends.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::alternatives::Alternatives;
use super::cluster_url::ClusterUrl;
use super::edge::{Edge, Presence, Via};
use super::model::Graph;
use super::nodes::{NodeId, Nodes};
use super::presence::Asker;
use super::texts;
use crate::check::Context;
use crate::knative::kinds::BROKER;
use crate::knative::links::comes_from_elsewhere;
use crate::object::known::SERVICE;
use crate::object::{Following, Key};
use crate::parallel;
use crate::resolve::{Decision, Link, Pointer, Target};
use crate::rules::Action;
use crate::unit::Pass;
use crate::unit::coverage::Coverage;

impl<'a> Graph<'a> {
    pub(crate) fn new(passes: Vec<Pass<'a>>, coverage: &'a Coverage) -> Self {
        let mut graph = Self {
            nodes: Nodes { passes },
            edges: Vec::new(),
            coverage,
            alternatives: Alternatives::default(),
            suppliers: OnceLock::new(),
            patterns: OnceLock::new(),
        };
        let holders: Vec<NodeId> = graph.all().collect();
        let edges = parallel::map(&holders, |&holder| of(&graph.asker(holder)));
        graph.edges = edges.into_iter().flatten().collect();
        graph
    }

    /// The targets for which a unit that is not built yet could change a finding.
    pub(crate) fn missed(&self) -> FxHashSet<Key<'a>> {
        let missed = |edge: &Edge<'a>| missed_by(&self.asker(edge.holder), edge);
        self.edges.iter().filter_map(missed).collect()
    }
}

fn missed_by<'a>(asker: &Asker<'_, 'a>, edge: &Edge<'a>) -> Option<Key<'a>> {
    let wanted = match (edge.looked_up(), edge.target, &edge.url) {
        // The link may mean what another unit has under the old identity.
        (Some(target), ..) if target.is_renamed() => {
            // A transformer may have left it in any namespace that the target has been in.
            let is_transformed =
                matches!(asker.holder.origin.renames.following, Following::Until(_));
            let namespace = target.asked.namespace.filter(|_| !is_transformed);
            target.key.kind.named(namespace, target.asked.name)
        }
        (_, Some(target), _) => edge.is_target_absent().then_some(target)?,
        (.., Some(url)) => {
            let url = ClusterUrl::read(url.written, asker.context)?;
            SERVICE.named(url.namespace.or(asker.key.namespace), url.service)
        }
        _ => {
            let subject = asker.selected(edge).filter(|it| it.objects.is_empty())?;
            subject.kind.named(subject.namespace, "")
        }
    };
    Some(asker.pass.settled(wanted))
}

fn of<'a>(asker: &Asker<'_, 'a>) -> Vec<Edge<'a>> {
    let (wiring, holder) = (asker.context.wiring, asker.holder);
    let pointers = wiring.pointers(holder.id);
    let mut edges: Vec<_> = pointers.iter().map(|it| of_pointer(asker, it)).collect();
    edges.extend(wiring.of(holder.id).iter().map(|it| of_link(asker, it)));
    for (url, destination) in texts::urls(asker.context, holder) {
        let at = destination.map_or(edges.len(), |it| pointers.len() + it);
        if destination.is_none() {
            edges.push(new(asker, Via::Text(holder), None));
        }
        let edge = &mut edges[at];
        let local = ClusterUrl::read(url.written, asker.context);
        if let Some((key, presence)) = local.and_then(|it| addressee(asker, &it)) {
            (edge.target, edge.presence) = (Some(key), presence);
        }
        edge.url = Some(Box::new(url));
    }
    edges
}

fn new<'a>(asker: &Asker<'_, 'a>, via: Via<'a>, target: Option<&Target<'a>>) -> Edge<'a> {
    let presence = |target: &Target<'_>| match target.lookup.ids() {
        [] => asker.presence(target.key),
        own => asker.presence_beside(target.key, own),
    };
    Edge {
        holder: asker.node,
        via,
        url: None,
        target: target.map(|it| it.key),
        presence: target.map_or(Presence::Absent, presence),
        is_looked_up: false,
        reaches_target: true,
    }
}

fn of_pointer<'a>(asker: &Asker<'_, 'a>, pointer: &'a Pointer<'a>) -> Edge<'a> {
    let mut edge = new(asker, Via::Pointer(pointer), pointer.target.as_ref());
    edge.is_looked_up = !pointer.is_unfilled;
    edge.reaches_target = !pointer.is_unfilled;
    if edge.is_target_absent() && edge.target.is_some_and(|it| comes_from_elsewhere(it.kind)) {
        edge.presence = Presence::Hidden;
    }
    edge
}

fn of_link<'a>(asker: &Asker<'_, 'a>, link: &'a Link<'a>) -> Edge<'a> {
    let (context, target) = (asker.context, link.target.as_ref());
    let target = target.filter(|_| link.literal_uri().is_none());
    let mut edge = new(asker, Via::Destination(link), target);
    if let Some(target) = target {
        let is_applied_as_ref = link.kept_target().is_some() || context.is_unrendered(link);
        edge.is_looked_up =
            is_applied_as_ref && !target.is_mapped_by_knative(context.mapping, link.holder);
        edge.reaches_target = is_applied_as_ref || url_reaches(context, link, target.key);
    }
    edge
}

/// True if the URL that stands for the ref is the target's own address.
fn url_reaches(context: &Context<'_>, link: &Link<'_>, target: Key<'_>) -> bool {
    let url = match &link.decision {
        Decision::Resolved(_) if matches!(link.action(), Some(Action::Address)) => return true,
        _ if !target.kind.group.ends_with("knative.dev") => return false,
        Decision::Resolved(resolution) => resolution.uri.to_string(),
        Decision::Unmatched => link
            .destination
            .written_uri()
            .unwrap_or_default()
            .to_owned(),
        _ => return false,
    };
    ClusterUrl::first_in(&url, context)
        .is_some_and(|url| url.readings(target.namespace).contains(&target))
}

/// The object whose address the URL is. A Broker's URL names its Broker even if that is absent.
pub(super) fn addressee<'a: 't, 't>(
    asker: &Asker<'_, 'a>,
    url: &ClusterUrl<'t>,
) -> Option<(Key<'t>, Presence)> {
    let readings = url.readings(asker.key.namespace);
    let is_sure = |presence: &Presence| {
        let is_there = |&node: &NodeId| asker.graph.key(node).namespace == url.namespace;
        !url.may_be_public() || presence.nodes().iter().any(is_there)
    };
    let answers = readings
        .into_iter()
        .map(|key| (key, asker.presence(key)))
        .filter(|(key, presence)| match presence {
            _ if key.kind == BROKER && url.is_broker_ingress() => true,
            Presence::Absent => false,
            _ => is_sure(presence),
        });
    // A Knative Service says more than the Service that is made for it.
    answers.min_by_key(|(_, presence)| presence.nodes().is_empty())
}
