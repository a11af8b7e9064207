//! The filters on the hops around a change, each read once for both sides.

use rustc_hash::FxHashMap;

use crate::event::asked::Asked;
use crate::event::attributes::Event;
use crate::event::verdict;
use crate::explain::FlowHop;
use crate::graph::flow::HopKind;
use crate::object::{File, Source};
use crate::report::Report;

/// A route shows a filter as this class reads it, unless the Broker is known to have another.
const DEFAULT_CLASS: &str = "MTChannelBasedBroker";

#[derive(Default)]
pub(super) struct Filters<'r> {
    /// Each has one Trigger, and is known by its text.
    triggers: FxHashMap<&'r str, Option<Source>>,
    pub(super) asked: Asked,
}

impl<'r> Filters<'r> {
    pub(super) fn add(&mut self, report: &'r Report, hop: &FlowHop) {
        let Some(text) = trigger_of(report, hop) else {
            return;
        };
        self.triggers.entry(text).or_insert_with(|| {
            let source = Source::parse(File::new("", text)).ok()?;
            self.asked.add(&source.object(0)?);
            Some(source)
        });
    }

    pub(super) fn may_pass(&self, report: &Report, hop: &FlowHop, event: &Event) -> bool {
        let source = trigger_of(report, hop).and_then(|it| self.triggers.get(it)?.as_ref());
        let Some(trigger) = source.and_then(|it| it.object(0)) else {
            return true;
        };
        let passes = |class: &str| verdict::may_pass(&trigger, class, event);
        let broker = report.flow.nodes[hop.from].object.as_ref();
        match broker.and_then(|it| report.event_facts.classes.get(it)) {
            Some(classes) if !classes.is_empty() => classes.iter().any(|it| passes(it)),
            _ => passes(DEFAULT_CLASS),
        }
    }
}

fn trigger_of<'r>(report: &'r Report, hop: &FlowHop) -> Option<&'r str> {
    let route = hop.route.filter(|_| hop.kind == HopKind::Feed)?;
    report
        .event_facts
        .trigger(report.routes[route].filter_hash?)
}
