//! Why a template cannot be compiled, and where.

use crate::diagnostic::{Code, Diagnostic};
use crate::limits::MAX_TEMPLATE_BYTES;

/// A template and the macros share one range of offsets. Those from here on are in the macros.
pub(super) const MACROS_SHIFT: usize = 2 * MAX_TEMPLATE_BYTES;

/// A byte offset in a template, or in the macros.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Spot {
    pub(crate) in_macros: bool,
    pub(crate) offset: usize,
}

impl Spot {
    pub(super) fn at(shifted: usize) -> Self {
        Self {
            in_macros: shifted >= MACROS_SHIFT,
            offset: shifted % MACROS_SHIFT,
        }
    }
}

#[derive(Debug)]
pub(crate) struct CompileError {
    pub(crate) problem: Diagnostic,
    /// In the text that was being compiled.
    pub(crate) offset: usize,
}

impl CompileError {
    pub(super) fn new(message: impl Into<String>, help: impl Into<String>, offset: usize) -> Self {
        let problem = Diagnostic::new(Code::InvalidTemplate, message, help);
        Self { problem, offset }
    }
}

pub(super) fn check_size(source: &str) -> Result<(), CompileError> {
    if source.len() <= MAX_TEMPLATE_BYTES {
        return Ok(());
    }
    let limit = MAX_TEMPLATE_BYTES >> 10;
    let message = format!("the template is over the limit of {limit} KiB");
    Err(CompileError::new(message, "move its data into `values`", 0))
}
