//! A Trigger asks for nearly the type that a source of its Broker sends.
//!
//! Any subscriber may reply with any type, so a type that is far from all of them is no fault.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::check::Needs;
use crate::diagnostic::{Code, Diagnostic, Safety};
use crate::event::sources;
use crate::graph::{Edge, Graph, NodeId};
use crate::object::{Key, has_placeholder};
use crate::path::FieldPath;
use crate::wording::{clip, distance, is_typo};

/// Each type, with the first source that sends it.
type Senders = BTreeMap<&'static str, NodeId>;

/// A Broker. One that is not in the input is known by its name, within one pass.
#[derive(PartialEq, Eq, Hash)]
enum Receiver<'a> {
    Node(NodeId),
    Named(usize, Key<'a>),
}

pub(super) fn check(graph: &Graph<'_>) -> Vec<(usize, Diagnostic)> {
    let by_receiver = senders(graph);
    let mut found = Vec::new();
    for edge in graph.edges.iter().filter(|it| it.feeds_holder()) {
        let (context, trigger) = (graph.context(edge.holder), graph.object(edge.holder));
        let receivers = receivers(graph, edge);
        let senders = receivers.iter().filter_map(|it| by_receiver.get(it));
        let senders: Senders = senders.flatten().map(|(&kind, &by)| (kind, by)).collect();
        if senders.is_empty() || !context.meets(Needs::Both) {
            continue;
        }
        let filter = graph.filter_of(edge);
        for (field, wanted) in filter.iter().flat_map(|it| it.wanted_types()) {
            if let Some((warning, meant)) = near_miss(graph, wanted, &senders) {
                let step = meant.and_then(|it| trigger.writing(field, it));
                let warning = warning.fixed_by(Safety::Unsafe, step);
                let warning = context.flag_as_written(trigger, field, warning);
                found.extend(warning.map(|it| (edge.holder.pass, it)));
            }
        }
    }
    found
}

fn receivers<'a>(graph: &Graph<'a>, edge: &Edge<'a>) -> Vec<Receiver<'a>> {
    let Some(key) = edge.target.filter(|_| edge.reaches_target) else {
        return Vec::new();
    };
    match &graph.targets(edge)[..] {
        [] => vec![Receiver::Named(edge.holder.pass, key)],
        nodes => nodes.iter().copied().map(Receiver::Node).collect(),
    }
}

fn senders<'a>(graph: &Graph<'a>) -> FxHashMap<Receiver<'a>, Senders> {
    let mut by_receiver: FxHashMap<Receiver<'a>, Senders> = FxHashMap::default();
    let sink = FieldPath::of(&["spec", "sink"]);
    for edge in graph.edges.iter().filter(|it| *it.path() == sink) {
        for receiver in receivers(graph, edge) {
            let senders = by_receiver.entry(receiver).or_default();
            for event_type in sources::sent_by(graph.object(edge.holder)) {
                senders.entry(event_type).or_insert(edge.holder);
            }
        }
    }
    by_receiver
}

/// With the type to write, unless two are as near.
fn near_miss(
    graph: &Graph<'_>,
    wanted: &str,
    senders: &Senders,
) -> Option<(Diagnostic, Option<&'static str>)> {
    if senders.contains_key(wanted) || has_placeholder(wanted) {
        return None;
    }
    let (sent, or_else) = if sources::is_known(wanted) {
        (
            sources::in_other_mode(wanted)?,
            ", or change the source's `mode`",
        )
    } else {
        let near = senders.keys().filter(|sent| is_typo(wanted, sent));
        (*near.min_by_key(|sent| distance(wanted, sent))?, "")
    };
    let help = format!("write `{sent}`{or_else}");
    let source = *senders.get(sent)?;
    let message = format!(
        "no source of this Broker is known to send the type `{}`, but {} sends `{sent}`",
        clip(wanted),
        graph.key(source)
    );
    let is_as_near = |it: &&str| *it != sent && distance(wanted, it) <= distance(wanted, sent);
    let meant = (!senders.keys().any(is_as_near)).then_some(sent);
    let warning = Diagnostic::new(Code::FilterNeverMatches, message, help);
    Some((warning.also_at(graph.name_anchor(source)), meant))
}
