//! Turns what the units and the checks found into what a user sees. Until here it is all data.

mod findings;
mod focus;
mod ignore;
mod merge;
mod model;

pub(crate) use findings::{RunDiagnostics, findings};
pub use model::{Report, Skipped, UnitReport};
