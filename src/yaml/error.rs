//! Why a text cannot be read.

use crate::diagnostic::{Code, Diagnostic};

#[derive(Debug, Clone)]
pub(crate) struct SyntaxError {
    pub(crate) offset: usize,
    pub(crate) message: String,
    pub(crate) help: &'static str,
    is_over_limit: bool,
}

impl SyntaxError {
    pub(super) fn new(offset: usize, message: impl Into<String>, help: &'static str) -> Self {
        Self {
            offset,
            message: message.into(),
            help,
            is_over_limit: false,
        }
    }

    pub(super) fn over_limit(offset: usize, message: String, help: &'static str) -> Self {
        Self {
            is_over_limit: true,
            ..Self::new(offset, message, help)
        }
    }

    /// True if the text may be valid, but is too large or too deep for us.
    pub(crate) fn is_over_limit(&self) -> bool {
        self.is_over_limit
    }

    pub(crate) fn to_problem(&self) -> Diagnostic {
        let code = if self.is_over_limit() {
            Code::InputTooLarge
        } else {
            Code::InvalidYaml
        };
        Diagnostic::new(code, self.message.clone(), self.help)
    }
}
