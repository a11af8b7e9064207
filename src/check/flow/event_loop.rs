//! Declared links lead an event back to where it was, with no filter on the way.

use super::receiver;
use crate::check::context::Context;
use crate::check::graph::{self, Edge};
use crate::diagnostic::{Anchor, Code, Diagnostic, Diagnostics};
use crate::event::filters;
use crate::knative::kinds::{EVENTING, FLOWS, MESSAGING};
use crate::object::{Key, Lookup, Object, ObjectId, PerObject};
use crate::path::{FieldPath, Segment};
use crate::resolve::Link;

/// What other groups do with an event is unknown, and may be to drop it.
const FORWARDING_GROUPS: [&str; 3] = [EVENTING, MESSAGING, FLOWS];

/// An edge, and the link that declares it.
struct Hop {
    edge: Edge,
    anchor: Anchor,
}

pub(crate) fn check(context: &Context<'_>, diagnostics: &mut Diagnostics) {
    let hops = hops(context);
    let ids = context.index.objects.iter().map(|object| object.id);
    let edges_of = |id: ObjectId| hops[id].iter().map(|hop| hop.edge).collect();
    for cycle in graph::cycles(context.index, ids, edges_of) {
        let Some(closing) = hops[cycle.last]
            .iter()
            .find(|hop| hop.edge.to == cycle.start)
        else {
            continue;
        };
        let message = format!(
            "events go round with no filter to stop them: {}",
            cycle.description
        );
        let help = "filter a Trigger on the way so that what comes back does not match, or send it elsewhere";
        let start = context.index.object(cycle.start);
        let warning = Diagnostic::new(Code::EventLoop, message, help);
        diagnostics.push(
            warning
                .anchored(closing.anchor.clone())
                .also_at(start.name_anchor()),
        );
    }
}

/// The ways by which any event may leave each object.
fn hops(context: &Context<'_>) -> PerObject<Vec<Hop>> {
    let index = context.index;
    // Of several objects with one identity, only one is applied, and we cannot tell which.
    let only = |key: Key<'_>| match index.find_unrenamed(key) {
        Lookup::One(id) => Some(id),
        _ => None,
    };
    let mut hops: PerObject<Vec<Hop>> = PerObject::filled(index.objects.len());
    for holder in index.objects {
        if !FORWARDING_GROUPS.contains(&holder.kind.group) || holder.is_owned_below() {
            continue;
        }
        if let Some((pointer, upstream)) = receiver::upstream(context, holder)
            && let Some(from) = only(upstream)
            && filters::of(holder).is_none()
        {
            let edge = Edge {
                to: holder.id,
                verb: "feeds",
            };
            hops[from].push(Hop {
                edge,
                anchor: pointer.anchor(),
            });
        }
        for link in context.wiring.of(holder.id) {
            if let Some(to) = receiver::of(context, link).and_then(only)
                && !is_behind_branch_filter(holder, &link.destination.path)
            {
                let edge = Edge {
                    to,
                    verb: verb(link),
                };
                hops[holder.id].push(Hop {
                    edge,
                    anchor: link.anchor(),
                });
            }
        }
    }
    hops
}

fn verb(link: &Link<'_>) -> &'static str {
    match link.destination.path.0.last() {
        Some(Segment::Key(key)) if key == "reply" => "replies to",
        Some(Segment::Key(key)) if key == "deadLetterSink" => "sends what fails to",
        _ => "sends to",
    }
}

/// A Parallel's branch may have a filter, which is itself a Destination.
fn is_behind_branch_filter(holder: &Object<'_>, path: &FieldPath) -> bool {
    let branches = FieldPath::of(&["spec", "branches"]);
    if let Some(Segment::Index(number)) = path.0.get(2).filter(|_| path.starts_with(&branches)) {
        let filter = branches.index(*number).key("filter");
        return *path != filter && holder.node.at(&filter).is_some();
    }
    // The common reply serves the branches that have none of their own.
    *path == FieldPath::of(&["spec", "reply"])
        && holder.node.at(&branches).is_some_and(|list| {
            list.items()
                .all(|branch| branch.get("filter").or(branch.get("reply")).is_some())
        })
}
