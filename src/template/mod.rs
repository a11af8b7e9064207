//! Templates. Only this module knows a template engine.
//!
//! A deferred field never becomes a value of the template language, so no filter, test or operator
//! can meet one. `rewrite` turns each field access and each print into a call on the `session`, and
//! only a print that goes straight to the output may end at a deferred field.

mod blocked;
mod built_ins;
mod engine;
mod filters;
mod go;
mod output;
mod rewrite;
mod session;
mod subject;
mod text;
mod view;
mod walk;

pub(crate) use blocked::Blocked;
pub(crate) use engine::{Binding, CompileError, Engine, Spot, Template};
pub(crate) use go::{GoTemplate, GoVariables, Uid};
pub(crate) use output::{Output, Provenance, Rendered};
pub(crate) use session::Trace;
pub(crate) use subject::{Hole, ObjectView};
