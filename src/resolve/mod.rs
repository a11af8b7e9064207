//! Works out the wiring: the target, the rule and the URL of every link.
//!
//! It reports only what prevents a URL, and how sure one is. Judging is left to `check`.

mod address;
mod auto;
mod decide;
mod facts;
mod hidden;
mod knative_rule;
mod known;
mod live;
mod matching;
mod order;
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
pub(crate) use pointer::Pointer;
pub(crate) use target::Target;
use views::Views;
pub(crate) use wiring::{Decision, KeptBecause, Link, Resolution, Wiring};

use crate::diagnostic::Diagnostics;

pub(crate) fn all<'a>(facts: &Facts<'a>, diagnostics: &mut Diagnostics) -> Wiring<'a> {
    let views = Views::new(*facts);
    diagnostics.ok(variables::prepare_values(&views));
    let links = order::decide_all(&views, diagnostics);
    let mut pointers = Vec::with_capacity(facts.index.objects.len());
    for holder in facts.index.objects {
        let sites = facts.sites.pointers(holder.id).iter();
        pointers.push(
            sites
                .map(|site| pointer::follow(facts, holder, site, diagnostics))
                .collect(),
        );
    }
    Wiring {
        links,
        pointers: pointers.into_iter().collect(),
    }
}
