//! Why a template, or the URL that it makes, has no value.

use crate::diagnostic::Diagnostic;
use crate::object::ObjectId;
use crate::url::JoinError;

#[derive(Debug, Clone)]
pub(crate) enum Blocked {
    Failed(Diagnostic),
    /// It reads a field that is not there.
    Missing(Diagnostic),
    /// It does more with a deferred field than print it. With observed state it will work.
    NeedsLiveValue(Diagnostic),
    /// It reads a `uri` of this holder, whose own Destinations must be resolved first.
    WaitsFor(ObjectId),
}

impl Blocked {
    /// Changes the diagnostic, if there is one.
    pub(crate) fn map(self, change: impl FnOnce(Diagnostic) -> Diagnostic) -> Self {
        match self {
            Self::Failed(problem) => Self::Failed(change(problem)),
            Self::Missing(problem) => Self::Missing(change(problem)),
            Self::NeedsLiveValue(problem) => Self::NeedsLiveValue(change(problem)),
            Self::WaitsFor(holder) => Self::WaitsFor(holder),
        }
    }
}

impl From<Diagnostic> for Blocked {
    fn from(problem: Diagnostic) -> Self {
        Self::Failed(problem)
    }
}

impl From<JoinError> for Blocked {
    fn from(error: JoinError) -> Self {
        match error {
            JoinError::NeedsLiveValue(problem) => Self::NeedsLiveValue(problem),
            JoinError::Invalid(problem) => Self::Failed(problem),
        }
    }
}
