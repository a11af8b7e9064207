//! A unit is a set of objects that is applied together. This module finds the units, and runs the
//! pipeline on each.
//!
//! `discovery` sorts the files. Each kind of unit is a [`Part`](part::Part), in `kpt/`, `directory`,
//! `kustomize/`, `helm` or `stream`. `deployer/` makes units with the settings of Flux and Argo CD.

mod after_build;
mod applied_mapping;
mod change;
pub(crate) mod coverage;
mod deployer;
mod directory;
mod discovery;
mod exclude;
mod helm;
mod input;
mod judge;
mod kpt;
mod kustomize;
mod mappings;
mod part;
mod pass;
mod run;
mod sought;
pub(crate) mod stream;
mod survey;
mod value;

pub use change::Change;
pub(crate) use discovery::{Discovery, discover};
pub use input::{Input, Listing, Symlink, is_input_file};
pub(crate) use judge::{Judged, Store};
pub(crate) use part::{Unit, judge_all, judge_unbuilt};
pub(crate) use pass::Pass;
pub(crate) use run::Run;
pub use run::Task;
pub(crate) use sought::Sought;
pub(crate) use value::UnitFacts;
pub use value::UnitKind;
