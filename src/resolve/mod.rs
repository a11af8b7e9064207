//! Works out the wiring: the target, the rule and the URL of every link.
//!
//! It reports only what prevents a URL or puts it in doubt. Judging is left to `check`.

mod absent;
mod address;
mod applier;
mod auto;
mod decide;
mod facts;
mod filling;
mod hidden;
mod knative_rule;
mod known;
mod live;
mod matching;
mod order;
mod overwritten;
mod pointer;
mod resolution;
mod selected;
mod status;
mod target;
mod url;
mod variables;
mod views;
mod wiring;

pub(crate) use facts::Facts;
pub(crate) use filling::{Fill, Filling};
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
        fillings: PerObject::filled(objects),
    };
    for holder in facts.sites.values().iter().flatten() {
        wiring.pointers[holder.object.id].reserve_exact(holder.pointers.len());
        for site in &holder.pointers {
            wiring.pointers[holder.object.id].push(pointer::follow(
                facts,
                holder.object,
                site,
                diagnostics,
            ));
        }
        for site in &holder.comments {
            wiring.fillings[holder.object.id].push(filling::decide(
                facts,
                holder,
                site,
                diagnostics,
            ));
        }
    }
    wiring
}
