//! Accounts for every file that may hold wiring: it is judged, off, or gets `not-checked`.

pub(crate) mod digest;
mod ledger;
pub(super) mod reading;
pub(super) mod symlinks;
pub(super) mod unread;

pub(crate) use ledger::Coverage;
pub(super) use ledger::{left_out, not_checked};
