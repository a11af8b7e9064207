//! Works out the wiring: the target, the rule and the URL of every link.
//!
//! It reports only what prevents a URL or puts it in doubt. Judging is left to `check`.

mod absent;
mod address;
mod applier;
mod auto;
mod certainty;
mod comments;
mod decide;
mod facts;
mod knative_rule;
mod live;
mod matching;
mod order;
mod overwritten;
mod pointer;
mod redaction;
mod resolution;
mod selected;
mod status;
mod target;
mod url;
mod variables;
mod views;
mod wiring;

pub(crate) use comments::Fill;
pub(crate) use facts::Facts;
pub(crate) use pointer::Pointer;
pub(crate) use target::Target;
use views::Views;
pub(crate) use wiring::{Decision, KeptBecause, Link, Resolution, Wiring};

use crate::diagnostic::Diagnostics;
use crate::object::PerObject;

pub(crate) fn all<'a>(facts: &Facts<'a>, diagnostics: &mut Diagnostics) -> Wiring<'a> {
    let views = Views::new(*facts);
    diagnostics.ok(variables::prepare_values(&views));
    let links = order::decide_all(&views, diagnostics);
    let objects = facts.index.objects.len();
    let mut wiring = Wiring {
        links,
        pointers: PerObject::filled(objects),
        fills: PerObject::filled(objects),
    };
    for holder in facts.sites.values().iter().flatten() {
        let follow = |site| pointer::follow(facts, holder.object, site, diagnostics);
        wiring.pointers[holder.object.id] = holder.pointers.iter().map(follow).collect();
        let decide = |site| comments::decide(facts, holder, site, diagnostics);
        wiring.fills[holder.object.id] = holder.comments.iter().map(decide).collect();
    }
    wiring
}
