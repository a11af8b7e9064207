//! How events move, as data for a chart or a comparison.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::naming;
use super::route::Route;
use crate::diagnostic::{Location, Mark, ObjectRef};
use crate::event::verdict::Verdict;
use crate::graph::Graph;
use crate::graph::flow::{Flow, Hop, HopKind, Stop, StopId};
use crate::object::Key;
use crate::password;
use crate::path::FieldPath;

/// The places where events can be, and the hops between them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct EventFlow {
    /// Each is at an end of some hop. An object that several units have is given once.
    pub nodes: Vec<FlowNode>,
    /// In the order of the objects that declare them.
    pub hops: Vec<FlowHop>,
}

/// An object or a URL. It is neither at the end of a link that has no target and no URL.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct FlowNode {
    /// The object.
    pub object: Option<ObjectRef>,
    /// The URL, if it is no object's address.
    pub uri: Option<String>,
    /// Where the object's name is written.
    pub location: Option<Location>,
    /// The units that have the object, by their places in the report.
    pub units: Vec<usize>,
    /// It is an object that nothing in the input is, or makes.
    pub is_absent: bool,
}

/// One step of an event's way.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct FlowHop {
    /// The node that the event leaves, by its place in the flow.
    pub from: usize,
    /// The node that it comes to.
    pub to: usize,
    /// How it gets there. A [`HopKind::Return`] is given only where the reply is sure to come.
    pub kind: HopKind,
    /// The filter that is in force, in words.
    pub filter: Option<String>,
    /// The link that declares it, by its place in the report. A cluster's default has none.
    pub route: Option<usize>,
    /// For a reply: the link by which `from` got the event that it answers.
    pub after: Option<usize>,
    /// The units that have it.
    pub units: Vec<usize>,
}

/// What makes two stops one node.
#[derive(PartialEq, Eq, Hash)]
enum Identity<'a> {
    Object(Key<'a>),
    Url(String),
    Unknown(Option<usize>),
}

type Nodes<'a> = IndexMap<Identity<'a>, FlowNode, FxBuildHasher>;

/// `route_of` gives the place among `routes` of each edge, and `unit_of` that of each pass's unit.
pub(super) fn of(
    graph: &Graph<'_>,
    routes: &[Route],
    route_of: &[Option<usize>],
    unit_of: &[usize],
) -> EventFlow {
    let flow = Flow::of(graph);
    let mut nodes = Nodes::default();
    let mut hops: IndexMap<FlowHop, Vec<usize>, FxBuildHasher> = IndexMap::default();
    for hop in flow.hops.iter().filter(|it| is_drawn(&flow, it)) {
        let [route, after] = [hop.edge, hop.after].map(|it| route_of[it?]);
        if route.is_none() && hop.edge.is_some() {
            continue;
        }
        let mut place = |stop, route: Option<usize>| {
            let route = route.map(|it| (it, &routes[it]));
            add_node(&mut nodes, &flow, stop, route, unit_of)
        };
        let filter = route.filter(|_| hop.kind == HopKind::Feed);
        let hop_of_all_units = FlowHop {
            from: place(hop.from, after.or(route)),
            to: place(hop.to, route),
            kind: hop.kind,
            filter: filter.and_then(|it| routes[it].filter.clone()),
            route,
            after,
            units: Vec::new(),
        };
        add_unit(
            hops.entry(hop_of_all_units).or_default(),
            unit_of[hop.holder.pass],
        );
    }
    let hops = hops
        .into_iter()
        .map(|(hop, units)| FlowHop { units, ..hop });
    EventFlow {
        nodes: nodes.into_values().collect(),
        hops: hops.collect(),
    }
}

/// Any subscriber may reply, and a rule's URL mostly leads to the Service in front of the target.
pub(crate) fn is_drawn(flow: &Flow<'_, '_>, hop: &Hop) -> bool {
    let is_passed_on = || flow.leaving(hop.to).next().is_some();
    match hop.kind {
        HopKind::Return => flow.answers(hop.from) == Verdict::Yes,
        _ => !hop.is_by_rule || is_passed_on(),
    }
}

/// Gives the node's place. `route` is the link that leads to the stop, with its place.
fn add_node<'a>(
    nodes: &mut Nodes<'a>,
    flow: &Flow<'_, 'a>,
    stop: StopId,
    route: Option<(usize, &Route)>,
    unit_of: &[usize],
) -> usize {
    let graph = flow.graph;
    // A route's URL has its secrets hidden. One with an error has none to show.
    let uri = match (&flow.stops[stop], route) {
        (Stop::Url(_), Some((_, route))) => route.uri.clone(),
        (Stop::Url(url), None) => Some(password::hide(url).into_owned()),
        _ => None,
    };
    let entry = nodes.entry(match &flow.stops[stop] {
        Stop::Node(node) => Identity::Object(graph.key(*node)),
        Stop::Named(key) => Identity::Object(*key),
        Stop::Url(_) | Stop::Unknown(_) => match uri.clone() {
            Some(uri) => Identity::Url(uri),
            None => Identity::Unknown(route.map(|(place, _)| place)),
        },
    });
    let place = entry.index();
    let node = entry.or_default();
    match &flow.stops[stop] {
        &Stop::Node(own) => {
            if node.units.is_empty() {
                let name = FieldPath::of(&["metadata", "name"]);
                node.object = Some(naming::of_node(graph, own));
                node.location = graph.object(own).location(&name, &Mark::Field);
                node.is_absent = false;
            }
            add_unit(&mut node.units, unit_of[own.pass]);
        }
        Stop::Named(key) if node.object.is_none() => {
            let target = route.and_then(|(_, it)| it.target.clone());
            node.object = target.or_else(|| Some(naming::name(*key, None)));
            node.is_absent = route.is_none_or(|(_, it)| it.is_target_absent);
        }
        Stop::Url(_) => node.uri = uri,
        Stop::Named(_) | Stop::Unknown(_) => {}
    }
    place
}

fn add_unit(units: &mut Vec<usize>, unit: usize) {
    if let Err(at) = units.binary_search(&unit) {
        units.insert(at, unit);
    }
}
