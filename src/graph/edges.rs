//! Finds the edges of one holder, and what is at their ends.

use super::cluster_url::ClusterUrl;
use super::edge::{Edge, Via};
use super::nodes::NodeId;
use super::presence::{Objects, Presence};
use super::texts;
use crate::check::Context;
use crate::knative::kinds::BROKER;
use crate::knative::links::comes_from_elsewhere;
use crate::object::Key;
use crate::resolve::{Decision, Link, Pointer, Target};
use crate::rules::Action;
use crate::url::{UrlInText, urls_in};

pub(super) fn of<'a>(objects: &Objects<'a>, holder: NodeId) -> Vec<Edge<'a>> {
    let (context, object) = (objects.context(holder), objects.object(holder));
    let mut edges = Vec::new();
    for pointer in context.wiring.pointers(holder.object) {
        edges.push(of_pointer(objects, holder, pointer));
    }
    for link in context.wiring.of(holder.object) {
        edges.push(of_destination(objects, holder, link));
    }
    let pointers = context.wiring.pointers(holder.object).len();
    for (url, destination) in texts::urls(context, object) {
        let at = destination.map(|it| pointers + it).unwrap_or_else(|| {
            edges.push(new(holder, Via::Text(object)));
            edges.len() - 1
        });
        let edge = &mut edges[at];
        if let Some((key, presence)) = addressee(objects, holder, url.written) {
            (edge.target, edge.presence) = (Some(key), presence);
        }
        edge.url = Some(Box::new(url));
    }
    edges
}

fn new(holder: NodeId, via: Via<'_>) -> Edge<'_> {
    Edge {
        holder,
        via,
        url: None,
        target: None,
        presence: Presence::Absent,
        is_looked_up: false,
        reaches_target: true,
    }
}

fn aimed<'a>(objects: &Objects<'a>, mut edge: Edge<'a>, target: Option<&Target<'a>>) -> Edge<'a> {
    if let Some(target) = target {
        edge.target = Some(target.key);
        edge.presence = match target.lookup.ids() {
            [] => objects.presence(edge.holder, target.key),
            own => objects.presence_beside(edge.holder, target.key, own),
        };
    }
    edge
}

fn of_pointer<'a>(objects: &Objects<'a>, holder: NodeId, pointer: &'a Pointer<'a>) -> Edge<'a> {
    let mut edge = new(holder, Via::Pointer(pointer));
    edge.is_looked_up = !pointer.is_unfilled;
    edge.reaches_target = !pointer.is_unfilled;
    let mut edge = aimed(objects, edge, pointer.target.as_ref());
    if edge.is_target_absent() && edge.target.is_some_and(|it| comes_from_elsewhere(it.kind)) {
        edge.presence = Presence::Hidden;
    }
    edge
}

fn of_destination<'a>(objects: &Objects<'a>, holder: NodeId, link: &'a Link<'a>) -> Edge<'a> {
    let context = objects.context(holder);
    let mut edge = new(holder, Via::Destination(link));
    let Some(target) = link
        .target
        .as_ref()
        .filter(|_| link.literal_uri().is_none())
    else {
        return edge;
    };
    let is_applied_as_ref = link.kept_target().is_some() || context.is_unrendered(link);
    edge.is_looked_up =
        is_applied_as_ref && !target.is_mapped_by_knative(context.mapping, link.holder);
    edge.reaches_target = is_applied_as_ref || url_reaches(context, link, target.key);
    aimed(objects, edge, Some(target))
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
    let urls = urls_in(&url);
    let url = urls.first().and_then(|it| ClusterUrl::read(*it, context));
    url.is_some_and(|url| url.readings(target.namespace).contains(&target))
}

/// The object whose address the URL is. A Broker's URL names its Broker even if that is absent.
pub(super) fn addressee<'a: 't, 't>(
    objects: &Objects<'a>,
    holder: NodeId,
    url: UrlInText<'t>,
) -> Option<(Key<'t>, Presence)> {
    let url = ClusterUrl::read(url, objects.context(holder))?;
    let readings = url.readings(objects.key(holder).namespace);
    let is_sure = |presence: &Presence| {
        let is_there = |&node: &NodeId| objects.key(node).namespace == url.namespace;
        !url.may_be_public() || presence.nodes().iter().any(is_there)
    };
    let mut answers: Vec<_> = readings
        .into_iter()
        .map(|key| (key, objects.presence(holder, key)))
        .filter(|(key, presence)| match presence {
            _ if key.kind == BROKER && url.is_broker_ingress() => true,
            Presence::Absent => false,
            _ => is_sure(presence),
        })
        .collect();
    // A Knative Service says more than the Service that is made for it.
    answers.sort_by_key(|(_, presence)| presence.nodes().is_empty());
    answers.into_iter().next()
}
