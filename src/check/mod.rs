//! Judges the wiring and the edits. A check only reads them, and is one file with one line in the
//! table of its folder.
//!
//! A false alarm costs more than a missed hint.

mod apply;
mod context;
mod destination;
mod encrypted;
mod flow;
mod graph;
mod inventory;
mod link;
mod literal;
mod lookalike;
mod ports;
mod record;
mod runner;
mod suppliers;
mod unseen;
mod unused_field;
mod unwritten;

pub(crate) use apply::setter::excuse_annotation;
pub(crate) use context::Context;
pub(crate) use encrypted::excuse_encrypted;
pub(crate) use inventory::{Inventory, absence};
pub(crate) use link::absent::Implied;
pub(crate) use link::sought::by_labels as selected_by_labels;
pub(crate) use link::stale_name::CONFIGURE;
use runner::Check::{EachLink, EachObject, Whole};
pub(crate) use runner::Evidence;
use runner::Needs::Both;
use runner::Table;
pub(crate) use suppliers::Suppliers;
pub(crate) use unseen::is_release;
pub(crate) use unused_field::awaits_overlays;

use crate::diagnostic::Diagnostics;

const TABLES: &[Table] = &[
    destination::CHECKS,
    link::CHECKS,
    &[(Both, EachObject(literal::check))],
    flow::CHECKS,
    record::CHECKS,
    &[(Both, Whole(unused_field::check))],
    apply::CHECKS,
];

pub(crate) fn run(context: &Context<'_>, evidence: Evidence) -> Diagnostics {
    runner::run(&TABLES.concat(), context, evidence)
}

/// What this package offers to the others of its run.
pub(crate) fn inventory(context: &Context<'_>) -> Inventory {
    let mut inventory = Inventory::of(context.index);
    unused_field::list_used_entries(context, &mut inventory);
    inventory
}

/// It is no fault that a run which rewrites the files finds a URL out of date, so this is apart.
pub(crate) fn outdated_urls(context: &Context<'_>, evidence: Evidence) -> Diagnostics {
    runner::run(
        &[(Both, EachLink(record::outdated_url::check))],
        context,
        evidence,
    )
}
