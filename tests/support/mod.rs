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

/// As [`PING_AND_TASK`], but with no rule its ref gets the warning `unknown-addressable`.
pub fn with_a_warning() -> String {
    PING_AND_TASK.replace("example.com/v1", "example.knative.dev/v1")
}
