//! Checks on whether events get through: filters, attributes, Broker classes and loops.

pub(super) mod broker_class;
pub(super) mod event_loop;
pub(super) mod filter;
pub(super) mod kafka_filter;
pub(super) mod never_matches;
pub(super) mod overrides;
mod receiver;
