//! Judges the wiring and the edits. A check only reads them, and is one file with one line in the
//! table of its folder.
//!
//! A false alarm costs more than a missed hint.

mod apply;
mod context;
pub(crate) mod cycles;
mod destination;
mod encrypted;
mod flow;
mod link;
pub(crate) mod lookalike;
mod record;
mod runner;
mod unquoted;

pub(crate) use apply::setter::excuse_annotation;
pub(crate) use context::{Context, Deployment, Needs, Runner};
pub(crate) use encrypted::excuse_encrypted;
pub(crate) use link::selected::{Selected, by_labels as selected_by_labels};
pub(crate) use link::subject::has_pod_template;
use runner::Check::OfLink;
use runner::Table;

use crate::diagnostic::Diagnostics;

const TABLES: &[Table] = &[
    destination::CHECKS,
    link::CHECKS,
    flow::CHECKS,
    record::CHECKS,
    apply::CHECKS,
];

/// The checks that need only one object or one package.
pub(crate) fn run(context: &Context<'_>) -> Diagnostics {
    runner::run(&TABLES.concat(), context)
}

/// These are about the files as they are committed, so they hold whoever deploys the objects.
pub(crate) fn committed_urls(context: &Context<'_>) -> Diagnostics {
    let table = [
        (Needs::Both, OfLink(record::outdated_url::check)),
        (Needs::Both, OfLink(record::no_rule::check)),
    ];
    runner::run(&table, context)
}
