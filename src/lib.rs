//! Turns the refs of Knative Destinations into URIs, offline.
//!
//! The library does no I/O. [`run_function`] takes a ResourceList or a stream of manifests, and
//! [`run`] takes the files of a repository. Both run the same stages.
//!
//! ```
//! use resolve_sinks::{File, Options, run_function};
//!
//! let manifests = "\
//! {apiVersion: v1, kind: Service, metadata: {name: display, namespace: demo}}
//! ---
//! apiVersion: sources.knative.dev/v1
//! kind: PingSource
//! metadata: {name: tick, namespace: demo}
//! spec:
//!   sink:
//!     ref: {apiVersion: v1, kind: Service, name: display}
//! ";
//! let mut options = Options::default();
//! options.settings.push(("unmapped".into(), "address".into()));
//!
//! let output = run_function(File::new("ping.yaml", manifests), options);
//! assert_eq!(output.exit_code, 0);
//! assert!(String::from_utf8_lossy(&output.stdout).ends_with("uri: http://display.demo.svc.cluster.local\n"));
//! ```

#![warn(
    clippy::unwrap_used,
    clippy::expect_used,
    clippy::print_stdout,
    clippy::print_stderr
)]

mod check;
mod diagnostic;
mod diff;
mod event;
mod explain;
mod fix;
mod function;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod fuzzing;
mod graph;
mod host;
mod init;
mod knative;
mod limits;
mod mapping;
mod mutation;
mod object;
mod parallel;
mod password;
mod path;
mod pipeline;
mod record;
mod report;
mod resolve;
mod rewrite;
mod rules;
mod run;
mod site;
mod template;
mod trace;
mod unit;
mod url;
mod wording;
mod yaml;

pub use diagnostic::{
    Code, Finding, Fix, Location, ObjectKey, ObjectRef, Position, Related, Safety, Severity,
    TextEdit,
};
pub use diff::{
    Checked, Comparison, ConsumerChange, Gap, RouteChange, Side, compare, gaps, keep_new_findings,
};
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub use event::fuzzing::fuzz_cesql;
pub use event::verdict::Verdict;
pub use explain::{Deferral, Derivation, Direction, Fate, LinkKind, Part, Route};
pub use explain::{EventFlow, FlowHop, FlowNode, NameError, ObjectName};
pub use fix::{Fixed, attach_fixes, fix};
pub use function::{FunctionOutput, run_function};
pub use graph::flow::HopKind;
pub use host::flags::Flags;
pub use host::kustomize::config::kustomize_config;
pub use host::options::Options;
pub use host::workspace::{Builder, InMemory, Workspace};
pub use init::{Setup, init};
pub use limits::MAX_INPUT_BYTES;
pub use mapping::mapping_schema;
pub use object::File;
pub use report::{Report, Skipped, UnitReport};
pub use run::{check_then, run, trace};
pub use trace::{Answer, Arrival, Goal, Place, Question, Reached, Repeat, Row, Trace, Tree};
pub use unit::{Change, Input, Listing, Symlink, Task, UnitKind, is_input_file};
pub use yaml::SharedTrees;
