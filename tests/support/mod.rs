//! What both test binaries share.

mod dir;
pub mod files;
mod function;
mod programs;
mod ran;
mod yaml;

pub use dir::Dir;
pub use files::{repository, snapshot_of};
pub use function::{PING_AND_TASK, function, mapping, stdout, task_rule};
pub use programs::{has, skip};
pub use ran::Ran;
pub use yaml::{documents, sink_uri};
