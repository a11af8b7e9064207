//! One route for each edge. A link of a base shows in every overlay of it, and is given once where they agree.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::links::{Listed, Wired};
use super::naming;
use super::route::{Direction, LinkKind, Route};
use crate::check::selected_by_labels;
use crate::diagnostic::Mark;
use crate::graph::{Edge, Graph, Via};
use crate::knative::links::Role;
use crate::object::SecretCopies;

/// With the routes of these links comes the place among them of each edge that has one.
pub(crate) fn of<'w, 'a: 'w>(
    wired: &Wired<'a>,
    secrets: &[SecretCopies<'_>],
    links: impl IntoIterator<Item = Listed<'w, 'a>>,
) -> (Vec<Route>, Vec<Option<usize>>) {
    let Wired { graph, unit_of, .. } = wired;
    let mut route_of = vec![None; graph.edges.len()];
    let mut merged: IndexMap<Route, Vec<usize>, FxBuildHasher> = IndexMap::default();
    for link in links {
        let (holder, mut route) = (link.edge.holder, ends_of(graph, link.edge));
        (route.uri, route.derivation) = link.url(graph);
        if let Some(derivation) = &mut route.derivation {
            derivation.upstream = graph
                .feed_of(holder)
                .and_then(|it| naming::of_target(graph, it));
        }
        route.hide(&secrets[holder.pass]);
        let entry = merged.entry(route);
        route_of[link.number] = Some(entry.index());
        let units = entry.or_default();
        units.extend(Some(unit_of[holder.pass]).filter(|it| units.last() != Some(it)));
    }
    let routes = merged
        .into_iter()
        .map(|(route, units)| Route { units, ..route });
    (routes.collect(), route_of)
}

fn ends_of(graph: &Graph<'_>, edge: &Edge<'_>) -> Route {
    let holder = graph.object(edge.holder);
    let filter = graph.filter_of(edge);
    let mut route = Route {
        kind: kind(edge),
        direction: match (edge.sends(), edge.feeds_holder()) {
            (true, _) => Direction::FromHolder,
            (_, true) => Direction::ToHolder,
            _ => Direction::Neither,
        },
        holder: naming::of_node(graph, edge.holder),
        field: edge.path().dotted(),
        location: holder.location(edge.path(), &Mark::Field),
        target: naming::of_target(graph, edge),
        is_target_absent: edge.is_target_absent(),
        uri: None,
        filter: filter.as_ref().map(ToString::to_string),
        filter_hash: filter.map(|it| it.hash()),
        reaches_target: edge.reaches_target,
        selector: None,
        selected: Vec::new(),
        derivation: None,
        units: Vec::new(),
    };
    if let Via::Pointer(pointer) = edge.via
        && let Some(subject) = selected_by_labels(graph.context(edge.holder), pointer)
    {
        route.selector = Some(format!("{} with {}", subject.kind.kind, subject.selector));
        let nodes = subject.objects.iter().map(|&id| edge.holder.beside(id));
        route.selected = nodes.map(|it| naming::of_node(graph, it)).collect();
    }
    route
}

fn kind(edge: &Edge<'_>) -> LinkKind {
    match edge.role() {
        Some(Role::Broker) => LinkKind::Broker,
        Some(Role::Channel) => LinkKind::Channel,
        Some(Role::Subject) => LinkKind::Subject,
        Some(Role::Config) => LinkKind::Config,
        Some(Role::Source) => LinkKind::Source,
        Some(Role::Sink) => LinkKind::Sink,
        Some(Role::DefaultBroker) => LinkKind::DefaultBroker,
        Some(Role::Protected) => LinkKind::Protected,
        Some(Role::Sender) => LinkKind::Sender,
        Some(Role::Dependency) => LinkKind::Dependency,
        None if edge.link().is_some() => LinkKind::Destination,
        None => LinkKind::Url,
    }
}
