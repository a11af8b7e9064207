//! Checks on whether events get through: filters, attributes, Broker classes and loops.

pub(super) mod broker_class;
mod broker_config;
mod cesql;
mod class_filter;
mod delivery;
pub(super) mod event_loop;
pub(super) mod filter;
mod impassable;
pub(super) mod kafka_filter;
pub(super) mod never_matches;
pub(super) mod overrides;
mod receiver;

use super::runner::Check::{EachObject, Whole};
use super::runner::Needs::{Both, FinalObjects};
use super::runner::Table;

pub(super) const CHECKS: Table = &[
    (FinalObjects, EachObject(filter::check)),
    (FinalObjects, EachObject(impassable::check)),
    (Both, EachObject(class_filter::check)),
    (FinalObjects, EachObject(delivery::check)),
    (Both, EachObject(broker_config::check)),
    (FinalObjects, EachObject(overrides::check)),
    (FinalObjects, EachObject(broker_class::check)),
    (Both, EachObject(kafka_filter::check)),
    (Both, Whole(never_matches::check)),
    (Both, Whole(event_loop::check)),
];
