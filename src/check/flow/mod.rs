//! Checks on whether events get through: filters, attributes and Broker classes.

pub(super) mod broker_class;
mod broker_config;
mod cesql;
mod delivery;
pub(super) mod filter;
mod impassable;
pub(super) mod overrides;

use super::context::Needs::{Both, FinalObjects};
use super::runner::Check::EachObject;
use super::runner::Table;

pub(super) const CHECKS: Table = &[
    (FinalObjects, EachObject(filter::check)),
    (FinalObjects, EachObject(impassable::check)),
    (FinalObjects, EachObject(delivery::check)),
    (Both, EachObject(broker_config::check)),
    (FinalObjects, EachObject(overrides::check)),
    (FinalObjects, EachObject(broker_class::check)),
];
