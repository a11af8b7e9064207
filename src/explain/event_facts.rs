//! What it takes to ask, once a run is over, whether a producer's events pass a Trigger.
//!
//! To ask that of every pair in the run would cost their product, and a comparison needs only a few.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use serde_json::{Map, json};

use super::naming;
use crate::diagnostic::ObjectRef;
use crate::event::attributes::Event;
use crate::event::sources;
use crate::graph::Graph;
use crate::knative::kinds::{BROKER, TRIGGER};
use crate::knative::replies::forwards;
use crate::object::{File, Object, Source};
use crate::path::FieldPath;

#[derive(Debug, Clone, Default)]
pub(crate) struct EventFacts {
    /// What is known of the events of each producer, in the unit with that place.
    pub(crate) events: FxHashMap<(usize, ObjectRef), Event>,
    /// The classes that each Broker is known to have, in any unit.
    pub(crate) classes: FxHashMap<ObjectRef, BTreeSet<String>>,
    /// A Trigger with nothing but the filter, by that filter's hash.
    triggers: FxHashMap<u64, String>,
}

impl EventFacts {
    /// `unit_of` gives the place in the report of each pass's unit.
    pub(crate) fn of(graph: &Graph<'_>, unit_of: &[usize]) -> Self {
        let mut facts = Self::default();
        for edge in &graph.edges {
            let holder = graph.object(edge.holder);
            if let Some(filter) = graph.filter_of(edge).filter(|_| holder.kind == TRIGGER) {
                let trigger = facts.triggers.entry(filter.hash());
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
                let producer = naming::of_node(graph, node);
                facts.events.insert((unit_of[node.pass], producer), event);
            }
        }
        for node in graph.all().filter(|&it| graph.object(it).kind == BROKER) {
            let known = facts.classes.entry(naming::of_node(graph, node));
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

    /// A source whose one object is a Trigger with this filter.
    pub(crate) fn trigger(&self, filter_hash: u64) -> Option<Source> {
        let text = self.triggers.get(&filter_hash)?;
        Source::parse(File::new("trigger.json", text.clone())).ok()
    }
}

fn only_filter(trigger: &Object<'_>) -> String {
    let field = |key: &str| {
        Some((
            key.to_owned(),
            trigger
                .node
                .get_in(&["spec", key])?
                .to_json_at(&FieldPath::default(), |_| true),
        ))
    };
    let spec: Map<_, _> = ["filter", "filters"]
        .into_iter()
        .filter_map(field)
        .collect();
    let (version, kind) = (trigger.api_version, trigger.kind.kind);
    json!({"apiVersion": version, "kind": kind, "metadata": {"name": trigger.name}, "spec": spec})
        .to_string()
}
