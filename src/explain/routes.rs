//! One route for each edge. A link of a base shows in every overlay of it, and is given once where they agree.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::derivation;
use super::naming::Names;
use super::route::{Direction, LinkKind, Route};
use crate::check::{Needs, selected_by_labels};
use crate::diagnostic::Mark;
use crate::graph::{Edge, Graph, NodeId, Via};
use crate::knative::links::Role;
use crate::object::SecretCopies;
use crate::path::FieldPath;

/// The Destinations that have an error.
pub(crate) type Faulty = FxHashSet<(NodeId, FieldPath)>;

/// With the routes comes the place among them of each edge. `unit_of` gives that of each pass's unit.
pub(super) fn of<'a>(
    graph: &Graph<'a>,
    names: &mut Names<'_, 'a>,
    faulty: &Faulty,
    unit_of: &[usize],
) -> (Vec<Route>, Vec<Option<usize>>) {
    let mut route_of = vec![None; graph.edges.len()];
    let mut end = 0;
    let mut routes: Vec<Route> = Vec::with_capacity(graph.edges.len());
    // The routes are large, so they stay where they are, and get their units last.
    let (mut by_hash, mut units) = (FxHashMap::default(), Vec::<Vec<usize>>::new());
    let mut secrets = FxHashMap::default();
    for edges in graph.edges.chunk_by(|a, b| a.holder == b.holder) {
        let (holder, first) = (edges[0].holder, end);
        end += edges.len();
        let context = graph.context(holder);
        if !context.meets(Needs::Mapping) {
            continue;
        }
        let secrets = secrets
            .entry(holder.pass)
            .or_insert_with(|| SecretCopies::in_package(context.package));
        let mut tokens = context.edits[holder.object]
            .iter()
            .flat_map(|it| &it.tokens);
        for (number, edge) in (first..).zip(edges).filter(|(_, it)| it.is_link()) {
            let mut route = ends_of(graph, names, edge);
            if let Via::Destination(link) = edge.via {
                let has_error =
                    !faulty.is_empty() && faulty.contains(&(holder, edge.path().clone()));
                let (mut derivation, uri) = derivation::of(context, link, tokens.next(), has_error);
                derivation.upstream = graph.feed_of(holder).and_then(|it| names.of_target(it));
                (route.derivation, route.uri) = (Some(derivation), uri);
            }
            route.hide(secrets);
            let first = *by_hash
                .entry(FxBuildHasher.hash_one(&route))
                .or_insert(routes.len());
            let place = Some(first).filter(|&it| routes.get(it) == Some(&route));
            let place = place.unwrap_or_else(|| {
                routes.push(route);
                units.push(Vec::new());
                routes.len() - 1
            });
            route_of[number] = Some(place);
            let units = &mut units[place];
            units.extend(Some(unit_of[holder.pass]).filter(|it| units.last() != Some(it)));
        }
    }
    for (route, units) in routes.iter_mut().zip(units) {
        route.units = units;
    }
    (routes, route_of)
}

fn ends_of<'a>(graph: &Graph<'a>, names: &mut Names<'_, 'a>, edge: &Edge<'a>) -> Route {
    let holder = graph.object(edge.holder);
    let filter = graph.filter_of(edge);
    let mut route = Route {
        kind: kind(edge),
        direction: match (edge.sends(), edge.feeds_holder()) {
            (true, _) => Direction::FromHolder,
            (_, true) => Direction::ToHolder,
            _ => Direction::Neither,
        },
        holder: names.of_node(edge.holder),
        field: edge.path().dotted(),
        location: holder.location(edge.path(), &Mark::Field),
        target: names.of_target(edge),
        is_target_absent: edge.is_target_absent(),
        uri: edge.written_url(),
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
        route.selected = nodes.map(|it| names.of_node(it)).collect();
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
