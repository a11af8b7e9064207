//! What it takes to ask, once a run is over, whether a producer's events pass a Trigger.
//!
//! To ask that of every pair in the run would cost their product, and a comparison needs only a few.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::naming::Names;
use super::route::Route;
use crate::diagnostic::ObjectRef;
use crate::event::attributes::Event;
use crate::event::sources;
use crate::graph::Graph;
use crate::host::flow;
use crate::knative::kinds::{BROKER, TRIGGER};
use crate::knative::replies::forwards;
use crate::object::Object;

#[derive(Debug, Clone, Default)]
pub(crate) struct EventFacts {
    /// What is known of the events of each producer, in the unit with that place.
    pub(crate) events: FxHashMap<(usize, Arc<ObjectRef>), Event>,
    /// The classes that each Broker is known to have, in any unit.
    pub(crate) classes: FxHashMap<Arc<ObjectRef>, BTreeSet<String>>,
    /// A Trigger with nothing but the filter, by that filter's hash.
    triggers: FxHashMap<u64, String>,
}

impl EventFacts {
    /// `route_of` gives the place among `routes` of each edge, and `unit_of` that of each pass's unit.
    pub(super) fn of<'a>(
        graph: &Graph<'a>,
        names: &mut Names<'_, 'a>,
        (routes, route_of): (&[Route], &[Option<usize>]),
        unit_of: &[usize],
    ) -> Self {
        let mut facts = Self::default();
        for (edge, route) in graph.edges.iter().zip(route_of) {
            let holder = graph.object(edge.holder);
            if holder.kind == TRIGGER
                && let Some(hash) = route.and_then(|it| routes[it].filter_hash)
            {
                let trigger = facts.triggers.entry(hash);
                trigger.or_insert_with(|| only_filter(holder));
            }
        }
        if !facts.has_filters() {
            return facts;
        }
        for node in graph
            .edges
            .iter()
            .filter(|it| it.sends())
            .map(|it| it.holder)
        {
            if !forwards(graph.object(node).kind) {
                let mut event = Event::any();
                sources::fill_in(&mut event, graph.object(node), graph.key(node).namespace);
                let producer = names.of_node(node);
                facts.events.insert((unit_of[node.pass], producer), event);
            }
        }
        for node in graph.all().filter(|&it| graph.object(it).kind == BROKER) {
            let known = facts.classes.entry(names.of_node(node));
            known
                .or_default()
                .extend(graph.class(node).map(str::to_owned));
        }
        facts
    }

    /// With none, nothing else is gathered.
    pub(crate) fn has_filters(&self) -> bool {
        !self.triggers.is_empty()
    }

    /// The text of a Trigger with this filter.
    pub(crate) fn trigger(&self, filter_hash: u64) -> Option<&str> {
        self.triggers.get(&filter_hash).map(String::as_str)
    }
}

fn only_filter(trigger: &Object<'_>) -> String {
    let field = |key| {
        let node = trigger.node.get_in(&["spec", key]);
        node.map(flow::value).unwrap_or_default()
    };
    let (filter, filters) = (field("filter"), field("filters"));
    format!(
        "apiVersion: {}/v1\nkind: Trigger\nspec:\n filter: {filter}\n filters: {filters}",
        TRIGGER.group
    )
}
