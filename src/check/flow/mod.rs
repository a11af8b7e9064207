//! Checks on whether events get through: filters, attributes and Broker classes.

mod broker_class;
mod broker_config;

mod delivery;
mod filter;
mod impassable;
mod overrides;

use super::context::Needs::{Both, FinalObjects};
use super::runner::Check::{InObject, OfObject};
use super::runner::Table;

pub(super) const CHECKS: Table = &[
    (FinalObjects, InObject(filter::check)),
    (FinalObjects, OfObject(impassable::check)),
    (FinalObjects, InObject(delivery::check)),
    (Both, OfObject(broker_config::check)),
    (FinalObjects, InObject(overrides::check)),
    (FinalObjects, OfObject(broker_class::check)),
];
