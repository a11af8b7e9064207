//! Collects diagnostics, so that one fault does not hide the next.

use super::anchor::Anchor;
use super::code::Code;
use super::finding::Finding;
use super::unlocated::Diagnostic;
use crate::limits::MAX_FINDINGS;

/// It keeps one more than [`MAX_FINDINGS`] at most. A run that fills it is refused.
#[derive(Debug, Default)]
pub(crate) struct Diagnostics(Vec<Diagnostic>);

impl Diagnostics {
    pub(crate) fn push(&mut self, diagnostic: Diagnostic) {
        if self.len() <= MAX_FINDINGS {
            self.0.push(diagnostic);
        }
    }

    /// Stands for all the diagnostics of a run that has too many.
    pub(crate) fn refusal() -> Diagnostic {
        let message = format!("the run is over the limit of {MAX_FINDINGS} findings");
        Diagnostic::new(
            Code::InputTooLarge,
            message,
            "check a part of it, and correct that first",
        )
    }

    /// Adds a diagnostic that the caller will give a place.
    pub(crate) fn report(
        &mut self,
        code: Code,
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        self.push(Diagnostic::new(code, message, help));
    }

    /// The value. If there is none, the reason is collected.
    pub(crate) fn ok<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|reason| self.push(reason)).ok()
    }

    /// Adds `others`. Those that have no place get `anchor`.
    pub(crate) fn extend_at(&mut self, others: Self, anchor: impl Fn() -> Anchor) {
        self.extend(others.into_iter().map(|other| other.or_anchored(&anchor)));
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.0.iter()
    }

    pub(crate) fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.0.iter().filter(|diagnostic| diagnostic.is_error())
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.errors().next().is_some()
    }

    pub(crate) fn retain(&mut self, is_wanted: impl FnMut(&Diagnostic) -> bool) {
        self.0.retain(is_wanted);
    }

    pub(crate) fn keep_only_errors(&mut self) {
        self.0.retain(Diagnostic::is_error);
    }

    /// For diagnostics that are about no object of a package.
    pub(crate) fn into_findings(self) -> Vec<Finding> {
        self.into_iter().map(Finding::from).collect()
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl Extend<Diagnostic> for Diagnostics {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: I) {
        for diagnostic in diagnostics {
            self.push(diagnostic);
        }
    }
}

impl FromIterator<Diagnostic> for Diagnostics {
    fn from_iter<I: IntoIterator<Item = Diagnostic>>(diagnostics: I) -> Self {
        let mut all = Self::default();
        all.extend(diagnostics);
        all
    }
}

impl IntoIterator for Diagnostics {
    type Item = Diagnostic;
    type IntoIter = std::vec::IntoIter<Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
