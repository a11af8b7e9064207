//! Judges the wiring and the edits. A check only reads them, and is one file with one line below.
//!
//! A false alarm costs more than a missed hint.

mod apply;
mod context;
mod destination;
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
pub(crate) use inventory::{Inventory, absence};
pub(crate) use link::absent::Implied;
pub(crate) use link::sought::by_labels as selected_by_labels;
pub(crate) use link::stale_name::CONFIGURE;
use runner::Check::{self, EachLink, EachObject, Whole};
pub(crate) use runner::Evidence;
use runner::Needs::{self, Both, FinalObjects, Mapping};
pub(crate) use suppliers::Suppliers;
pub(crate) use unseen::is_release;
pub(crate) use unused_field::awaits_overlays;

use crate::diagnostic::Diagnostics;

const CHECKS: &[(Needs, Check)] = &[
    (FinalObjects, EachLink(destination::shape::check)),
    (FinalObjects, EachLink(destination::uri::check)),
    (FinalObjects, EachLink(destination::ca_certs::check)),
    (Both, EachLink(destination::ref_keys::check)),
    (Both, EachLink(destination::ref_group::check)),
    (Both, EachLink(destination::strings::check)),
    (Both, EachLink(destination::other_namespace::check)),
    (Both, EachLink(destination::placeholder::check)),
    (Both, EachLink(destination::fixed_field::check)),
    (Both, EachLink(destination::long_host::check)),
    (Both, EachLink(destination::target_absent::check)),
    (Both, EachLink(destination::unfilled_address::check)),
    (Both, EachObject(link::missing::check)),
    (Mapping, EachLink(link::addressable::check)),
    (Mapping, Whole(link::near_miss::check)),
    (Both, EachObject(link::near_miss::check_selector)),
    (Both, Whole(link::target_missing::check)),
    (Both, EachLink(link::kept_join::check)),
    (Both, Whole(link::subject::check)),
    (Both, EachObject(link::retired_version::check)),
    (Both, EachObject(literal::check)),
    (FinalObjects, EachObject(flow::filter::check)),
    (FinalObjects, EachObject(flow::overrides::check)),
    (FinalObjects, EachObject(flow::broker_class::check)),
    (Both, EachObject(flow::kafka_filter::check)),
    (Both, Whole(flow::never_matches::check)),
    (Both, Whole(flow::event_loop::check)),
    (Mapping, EachLink(link::service_port::check)),
    (Both, EachLink(link::default_namespace::check)),
    (Both, EachObject(link::stale_name::check)),
    (Both, EachObject(link::pending_hash::check)),
    (Both, EachObject(link::renamed_stand_in::check)),
    (Both, EachLink(record::forgotten::check)),
    (Both, EachLink(record::namespace_dropped::check)),
    (Both, EachLink(record::no_rule::check)),
    (Both, EachLink(record::kept_after_update::check)),
    (Both, EachObject(record::left_behind::check)),
    (Both, EachObject(record::setter_lost::check)),
    (Both, EachObject(record::shuffled::check)),
    (Both, Whole(unused_field::check)),
    (FinalObjects, EachObject(apply::local_config::check)),
    (FinalObjects, EachObject(apply::depends_on::check)),
    (FinalObjects, EachObject(apply::source_path::check)),
    (FinalObjects, EachObject(apply::target_path::check)),
    (Both, EachObject(apply::source::check)),
    (Both, Whole(apply::absent_source::check)),
    (Both, EachObject(apply::source_field::check)),
    (Both, EachObject(apply::absent_field::check)),
    (Both, EachObject(apply::pasted_type::check)),
    (Both, EachObject(apply::orphaned_token::check)),
    (Both, EachObject(apply::final_token::check)),
    (Both, EachObject(apply::annotation_size::check)),
    (Both, EachLink(apply::token_needs_kpt::check)),
    (Both, Whole(apply::cycle::check)),
];

pub(crate) fn run(context: &Context<'_>, evidence: Evidence) -> Diagnostics {
    runner::run(CHECKS, context, evidence)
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
