//! Templates. Only this module knows a template engine.
//!
//! A deferred field never becomes a value of the template language, so no filter, test or operator
//! can meet one. `rewrite` turns each field access and each print into a call on the `session`, and
//! only a print that goes straight to the output may end at a deferred field.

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

pub(crate) use engine::{Binding, CompileError, Engine, Spot, Template};
pub(crate) use go::{GoTemplate, GoVariables};
pub(crate) use output::{DeferredField, Origin, Output, Rendered, TOKEN_START, token};
pub(crate) use session::Trace;
pub(crate) use subject::{Hole, ObjectView};

use crate::diagnostic::Diagnostic;

/// Why a template did not finish.
#[derive(Debug, Clone)]
pub(crate) enum Blocked {
    Failed(Diagnostic),
    /// It reads a `uri` of this holder, whose own Destinations must be resolved first.
    WaitsFor(crate::object::ObjectId),
}

impl From<Diagnostic> for Blocked {
    fn from(problem: Diagnostic) -> Self {
        Self::Failed(problem)
    }
}
