//! Errors on their way into the engine, and out of it.

use minijinja::{Error, ErrorKind};

use crate::diagnostic::{Code, Diagnostic};
use crate::limits::TEMPLATE_FUEL;
use crate::template::blocked::Blocked;
use crate::wording::clip;

pub(super) fn failure(detail: String) -> Error {
    Error::new(ErrorKind::InvalidOperation, detail)
}

impl From<Error> for Blocked {
    fn from(error: Error) -> Self {
        if error.kind() == ErrorKind::OutOfFuel {
            let message = format!("the template ran past its fuel limit of {TEMPLATE_FUEL} steps");
            return Diagnostic::new(Code::TemplateFailed, message, "use fewer or shorter loops")
                .into();
        }
        let message = match error.detail() {
            Some(detail) => clip(detail),
            None => error.kind().to_string(),
        };
        let help = "correct the template, or the value that it reads";
        Diagnostic::new(Code::TemplateFailed, message, help).into()
    }
}
