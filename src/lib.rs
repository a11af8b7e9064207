//! Turns the refs of Knative Destinations into URIs, offline.
//!
//! The library does no I/O. [`run_function`] takes a ResourceList or a stream of manifests, and
//! [`run_files`] takes the files of a repository. Both call the same planner.
//!
//! ```
//! use resolve_sinks::{File, Options, run_function};
//!
//! let manifests = "\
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
mod event;
mod explain;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod fuzzing;
mod host;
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
mod resolve;
mod rewrite;
mod rules;
mod site;
mod template;
mod url;
mod wording;
mod yaml;

pub use diagnostic::{Code, Finding, Location, ObjectRef, Position, Related, Severity};
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub use event::fuzzing::fuzz_cesql;
pub use explain::{Deferral, Fate, LinkKind, Part, Wire};
pub use host::files::{
    Change, Input, OverlayCounts, Report, Task, is_input_file, run_files, run_files_in,
};
pub use host::function::{FunctionOutput, run_function};
pub use host::kustomize::config::kustomize_config;
pub use host::kustomize::workspace::Workspace;
pub use host::options::Options;
pub use limits::MAX_INPUT_BYTES;
pub use mapping::mapping_schema;
pub use object::File;
