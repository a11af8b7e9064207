//! Stored state: the record of what we did to an object, and what was observed on a cluster.

mod format;
pub(crate) mod observed;

pub(crate) use format::{MutationRecord, Reason, Record, SinkRecord, damaged, fingerprint};
