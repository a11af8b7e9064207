//! Whether a hop works, whatever the event.

use super::faults::Faults;
use crate::check::Needs;
use crate::event::verdict::Verdict;
use crate::graph::flow::{Flow, Hop, HopKind, Stop, StopId};
use crate::graph::{Edge, Presence};
use crate::knative::replies::{forwards, never_replies};
use crate::object::{Key, has_placeholder, url_has_placeholder};
use crate::wording::clip;

/// A verdict on one hop. Any but yes has a reason.
#[derive(Debug, Clone)]
pub(super) struct Gate {
    pub(super) verdict: Verdict,
    pub(super) reason: Option<String>,
}

impl Gate {
    pub(super) const OPEN: Self = Self {
        verdict: Verdict::Yes,
        reason: None,
    };

    pub(super) fn new(verdict: Verdict, reason: impl Into<String>) -> Self {
        let reason = Some(reason.into());
        Self { verdict, reason }
    }

    pub(super) fn maybe(reason: impl Into<String>) -> Self {
        Self::new(Verdict::Maybe, reason)
    }

    /// An event must pass both.
    pub(super) fn and(self, other: Self) -> Self {
        match (&self.reason, &other.reason) {
            (Some(one), Some(other_reason))
                if [self.verdict, other.verdict] == [Verdict::Maybe; 2] =>
            {
                Self::maybe(format!("{one}; {other_reason}"))
            }
            _ if other.verdict < self.verdict || self.reason.is_none() => other,
            _ => self,
        }
    }
}

pub(super) fn of<'f>(flow: &Flow<'f, '_>, faults: &Faults<'f>, hop: &Hop) -> Gate {
    match faults.of(flow, hop) {
        Some((verdict, finding)) => {
            Gate::new(verdict, format!("{} [{}]", finding.message, finding.code))
        }
        None => doubt(flow, hop).map_or(Gate::OPEN, Gate::maybe),
    }
}

/// True if something has yet to say where the stop is, so it may be any other.
pub(super) fn is_unfilled(flow: &Flow<'_, '_>, stop: StopId) -> bool {
    match &flow.stops[stop] {
        Stop::Node(_) => false,
        Stop::Named(key) => has_placeholder(key.name) || key.namespace.is_some_and(has_placeholder),
        Stop::Url(url) => url_has_placeholder(url),
        Stop::Unknown(_) => true,
    }
}

/// Why the hop may not lead where it seems to.
fn doubt(flow: &Flow<'_, '_>, hop: &Hop) -> Option<String> {
    let context = flow.graph.context(hop.holder);
    if !context.meets(Needs::Mapping) {
        return Some("depends on the mapping, which has an error".to_owned());
    }
    if !context.meets(Needs::FinalObjects) {
        return Some("depends on how it is built, as it was only read as written".to_owned());
    }
    let (pass, holder) = (flow.graph.pass(hop.holder), flow.graph.key(hop.holder));
    let copies = context.index.find_unrenamed(holder);
    if copies.ids().iter().filter(|&&it| pass.is_node(it)).count() > 1 {
        return Some(format!("depends on which copy of {holder} is applied"));
    }
    if is_unfilled(flow, hop.to) {
        return Some("the link does not yet say where it leads".to_owned());
    }
    let edge = flow.edge(hop);
    let target = edge.and_then(|it| it.target).filter(|_| !hop.is_by_rule);
    if let Stop::Named(_) = flow.stops[hop.to] {
        return match edge.map_or(&Presence::Absent, |it| &it.presence) {
            _ if edge.is_some_and(Edge::is_external) => None,
            Presence::Present(_) => Some("the input has it more than once".to_owned()),
            Presence::Hidden => Some("it may be in a part that was not judged".to_owned()),
            _ => Some("it is not in the input, so it must be applied from elsewhere".to_owned()),
        };
    }
    let (edge, target) = (edge?, target?);
    let is_backwards = matches!(hop.kind, HopKind::Feed | HopKind::Binding);
    let found = flow.key(if is_backwards { hop.from } else { hop.to })?;
    match edge.deployed_url() {
        None if !edge.reaches_target => Some("the link is not yet filled in".to_owned()),
        Some(url) if !edge.reaches_target && forwards(target.kind) => Some(format!(
            "depends on where `{}` leads, which is not its address",
            clip(&url)
        )),
        _ if found.namespace != target.namespace => Some(format!(
            "depends on the namespace that {} is applied in",
            if found.namespace.is_none() {
                found
            } else {
                flow.graph.key(hop.holder)
            }
        )),
        _ if found.name != target.name && forwards(found.kind) => Some(format!(
            "the link names {target}, which is only a part of {found}"
        )),
        _ => None,
    }
}

/// A program with one way to send events sends them there. A URL among others may be for anything.
pub(super) fn of_posts(flow: &Flow<'_, '_>, program: StopId) -> impl Fn(&Hop) -> Gate {
    let ways_out = flow
        .leaving(program)
        .filter(|(_, it)| it.kind != HopKind::DeadLetter);
    let mut targets: Vec<_> = ways_out.map(|(_, it)| (it.kind, flow.key(it.to))).collect();
    let is_of_events = |(kind, key): &(HopKind, Option<Key<'_>>)| {
        *kind != HopKind::Post || key.is_some_and(|it| forwards(it.kind) || never_replies(it.kind))
    };
    if targets.iter().any(is_of_events) {
        targets.retain(is_of_events);
    }
    targets.dedup();
    move |hop| match targets[..] == [(hop.kind, flow.key(hop.to))] {
        true => Gate::OPEN,
        false => Gate::maybe("depends on which of its URLs the program posts it to"),
    }
}
