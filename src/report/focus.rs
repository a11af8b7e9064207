//! Cuts a report down to one object, with what is upstream and downstream of it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::model::Report;
use crate::diagnostic::{ObjectKey, ObjectRef, Severity};
use crate::explain::{EventFlow, FlowHop, NameError, ObjectName, Route};

/// A node, and the link by which an event came there. Without a link, it is any event at the node.
type Arrival = (usize, Option<usize>);

impl Report {
    /// Keeps the links on the way to and from an object, and the other links of the objects on that way
    /// on which no event travels. Filters are not evaluated. Errors stay, since they may hide links.
    pub fn focus(&mut self, name: &ObjectName) -> Result<(), NameError> {
        let EventFlow { nodes, hops } = &self.flow;
        let linked = self.routes.iter().flat_map(ends);
        let centre = name
            .find(nodes.iter().flat_map(|it| &it.object).chain(linked))?
            .key();
        let key_at = |node: usize| nodes[node].object.as_ref().map(ObjectRef::key);
        let start = (0..nodes.len()).find(|&it| key_at(it) == Some(centre));
        let kept_hops = start.map(|it| through(hops, it)).unwrap_or_default();

        let on_the_way = kept_hops
            .iter()
            .flat_map(|&it| [hops[it].from, hops[it].to]);
        let mut objects: FxHashSet<ObjectKey<'_>> = on_the_way.filter_map(key_at).collect();
        objects.insert(centre);
        let is_tied = |link: &Route| ends(link).any(|it| objects.contains(&it.key()));
        let mut keeps_route: Vec<bool> = self.routes.iter().map(is_tied).collect();
        for route in hops.iter().filter_map(|it| it.route) {
            keeps_route[route] = false;
        }
        for hop in kept_hops.iter().map(|&it| &hops[it]) {
            for route in hop.route.into_iter().chain(hop.after) {
                keeps_route[route] = true;
            }
        }

        let kept_routes = self.routes.iter().zip(&keeps_route).filter(|it| *it.1);
        objects.extend(kept_routes.flat_map(|(it, _)| ends(it)).map(ObjectRef::key));
        // A finding names an object as its file does, which may leave out the namespace.
        objects.extend(Vec::from_iter(
            objects.iter().map(|it| it.without_namespace()),
        ));
        self.findings.retain(|finding| {
            let is_about_kept = finding.objects().any(|it| objects.contains(&it.key()));
            is_about_kept || finding.object.is_none() || finding.severity == Severity::Error
        });
        self.keep(&keeps_route, &kept_hops);
        Ok(())
    }

    fn keep(&mut self, keeps_route: &[bool], kept_hops: &FxHashSet<usize>) {
        let mut keeps_node = vec![false; self.flow.nodes.len()];
        retain(&mut self.flow.hops, |hop| kept_hops.contains(&hop));
        for hop in &self.flow.hops {
            (keeps_node[hop.from], keeps_node[hop.to]) = (true, true);
        }
        let node_at = retain(&mut self.flow.nodes, |node| keeps_node[node]);
        let route_at = retain(&mut self.routes, |route| keeps_route[route]);
        for hop in &mut self.flow.hops {
            (hop.from, hop.to) = (node_at[hop.from], node_at[hop.to]);
            [hop.route, hop.after] = [hop.route, hop.after].map(|it| Some(route_at[it?]));
        }
    }
}

fn ends(link: &Route) -> impl Iterator<Item = &ObjectRef> {
    link.target
        .iter()
        .chain(&link.selected)
        .chain([&link.holder])
}

/// Gives the new place of each item that is kept, by its old one.
fn retain<T>(items: &mut Vec<T>, is_kept: impl Fn(usize) -> bool) -> Vec<usize> {
    let mut places = Vec::with_capacity(items.len());
    for (number, item) in std::mem::take(items).into_iter().enumerate() {
        places.push(items.len());
        items.extend(is_kept(number).then_some(item));
    }
    places
}

/// The hops upstream and downstream of a node. A reply follows only the delivery that it answers.
fn through(hops: &[FlowHop], start: usize) -> FxHashSet<usize> {
    let needs = |hop: &FlowHop| vec![(hop.from, hop.after)];
    let gives = |hop: &FlowHop| vec![(hop.to, None), (hop.to, hop.route)];
    let mut found = walk(hops, |hop| hop.from == start, needs, gives);
    found.extend(walk(hops, |hop| hop.to == start, gives, needs));
    found
}

/// Goes from each hop to those whose near end meets its far end.
fn walk(
    hops: &[FlowHop],
    is_first: impl Fn(&FlowHop) -> bool,
    near_end: impl Fn(&FlowHop) -> Vec<Arrival>,
    far_end: impl Fn(&FlowHop) -> Vec<Arrival>,
) -> FxHashSet<usize> {
    let mut waiting: FxHashMap<Arrival, Vec<usize>> = FxHashMap::default();
    for (number, hop) in hops.iter().enumerate() {
        for arrival in near_end(hop) {
            waiting.entry(arrival).or_default().push(number);
        }
    }
    let mut pending: Vec<usize> = (0..hops.len()).filter(|&it| is_first(&hops[it])).collect();
    let mut found = FxHashSet::default();
    while let Some(number) = pending.pop() {
        if found.insert(number) {
            for arrival in far_end(&hops[number]) {
                pending.extend(waiting.remove(&arrival).unwrap_or_default());
            }
        }
    }
    found
}
