//! Why something was not built, or what it was built without.

use std::io;

use crate::diagnostic::Location;

#[derive(Clone)]
pub(crate) struct Gap {
    /// As a clause.
    pub(crate) reason: String,
    pub(super) location: Option<Box<Location>>,
    /// The builder is not installed, or the user has turned it off.
    pub(crate) lacks_builder: bool,
}

impl Gap {
    pub(crate) fn new(reason: impl Into<String>, location: Option<Location>) -> Self {
        Self {
            reason: reason.into(),
            location: location.map(Box::new),
            lacks_builder: false,
        }
    }

    pub(crate) fn location(&self) -> Option<Location> {
        self.location.as_deref().cloned()
    }

    /// For a build that ended in `error`.
    pub(crate) fn after(mut self, error: &io::Error) -> Self {
        self.lacks_builder = error.kind() == io::ErrorKind::NotFound;
        self
    }
}
