//! Finds the stops that a question names.

use super::gates::Gate;
use super::question::Goal;
use super::ways::Goals;
use crate::event::filters;
use crate::explain::{NameError, ObjectName};
use crate::graph::NodeId;
use crate::graph::flow::{Flow, Stop, StopId};
use crate::object::known::SERVICE;
use crate::object::{Key, SecretCopies, may_be_one_namespace, pods};
use crate::wording::{clip, nearest};

/// A Trigger's filter is judged on the way from its Broker, so an event may not enter behind that.
pub(super) fn starts(flow: &mut Flow<'_, '_>, name: &ObjectName) -> Result<Vec<StopId>, NameError> {
    let stops = stops(flow, name)?;
    let mut nodes = stops.iter().filter_map(|&it| flow.node(it));
    match nodes.find(|&it| filters::of(flow.graph.object(it)).is_some()) {
        Some(trigger) => Err(NameError(format!(
            "{} has a filter, which its Broker applies; give that Broker as `--from`",
            flow.graph.key(trigger)
        ))),
        None => Ok(stops),
    }
}

/// One for each unit that has the object. One that links merely name counts if the input has no other.
fn stops(flow: &mut Flow<'_, '_>, name: &ObjectName) -> Result<Vec<StopId>, NameError> {
    let graph = flow.graph;
    let mut keys: Vec<Key<'_>> = graph.all().map(|it| graph.key(it)).collect();
    if !keys.iter().any(|&it| name.fits(it)) {
        keys.extend(flow.stops.iter().filter_map(|it| match it {
            Stop::Named(key) => Some(*key),
            _ => None,
        }));
    }
    let key = keys[name.position(&keys)?];
    let nodes: Vec<NodeId> = graph.all().filter(|&it| graph.key(it) == key).collect();
    let mut stops: Vec<StopId> = nodes
        .into_iter()
        .map(|it| flow.stop(Stop::Node(it)))
        .collect();
    if stops.is_empty() {
        stops.extend(flow.stops.get_index_of(&Stop::Named(key)));
    }
    Ok(stops)
}

pub(super) fn goals(flow: &mut Flow<'_, '_>, goal: &Goal) -> Result<Goals, NameError> {
    let mut goals = Goals::default();
    match goal {
        Goal::Url(url) => goals.hops.extend(hops_to(flow, url)?),
        Goal::Object(name) => {
            for stop in stops(flow, name)? {
                goals.stops.insert(stop);
                let services = flow
                    .node(stop)
                    .map(|it| services_of(flow, it))
                    .unwrap_or_default();
                goals
                    .services
                    .extend(services.into_iter().map(|(it, gate)| (it, stop, gate)));
            }
        }
    }
    Ok(goals)
}

fn hops_to(flow: &Flow<'_, '_>, wanted: &str) -> Result<Vec<usize>, NameError> {
    let hops = flow.hops.iter().enumerate();
    let urls: Vec<(usize, String)> = hops
        .filter_map(|(number, it)| Some((number, flow.url(it)?)))
        .collect();
    let is_wanted = |url: &str| url.trim_end_matches('/') == wanted.trim_end_matches('/');
    let hops: Vec<usize> = urls
        .iter()
        .filter(|(_, it)| is_wanted(it))
        .map(|(it, _)| *it)
        .collect();
    if !hops.is_empty() {
        return Ok(hops);
    }
    // A query may hold a token.
    let shown = urls.iter().filter_map(|(_, it)| it.split('?').next());
    let near = nearest(wanted, shown).map(|url| {
        let mut url = url.to_owned();
        for pass in &flow.graph.passes {
            SecretCopies::in_package(pass.context.package).hide(&mut url);
        }
        format!("; the nearest is `{}`", clip(&url))
    });
    Err(NameError(format!(
        "no link has the URL `{}`{}; for a link that is a ref, name its target as KIND/NAME",
        clip(wanted),
        near.unwrap_or_default()
    )))
}

/// The Services on some hop that select a workload, in whichever unit, each with how sure that way is.
fn services_of(flow: &Flow<'_, '_>, workload: NodeId) -> Vec<(StopId, Gate)> {
    let (graph, wanted) = (flow.graph, flow.graph.key(workload).namespace);
    let selecting = (0..flow.stops.len()).filter_map(|stop| {
        let node = flow
            .node(stop)
            .filter(|&it| graph.key(it).kind == SERVICE)?;
        let (service, namespace) = (graph.object(node), graph.key(node).namespace);
        if !may_be_one_namespace(namespace, wanted)
            || !pods::selects(service, graph.object(workload))
        {
            return None;
        }
        let beside = &graph.context(node).index.selected_by(service)?.workloads;
        let gate = if namespace != wanted {
            Gate::maybe("depends on the namespace that each is applied in")
        } else if beside
            .iter()
            .any(|&it| graph.key(node.beside(it)) != graph.key(workload))
        {
            Gate::maybe("its Service selects other workloads too")
        } else {
            Gate::OPEN
        };
        Some((stop, gate))
    });
    selecting.collect()
}
