//! What a host gives to one run of the pipeline.

use super::manifest::Object;
use super::source::Source;
use crate::diagnostic::Diagnostic;

pub(crate) struct Package<'a> {
    pub(crate) sources: Vec<&'a Source>,
    /// The objects of the sources, in order, each with its origin.
    pub(crate) objects: Vec<Object<'a>>,
    pub(crate) trust: Trust,
    /// Its applier is known to be kpt, which fills tokens.
    pub(crate) gets_tokens_filled: bool,
    /// It is a copy of a package that updates are merged from.
    pub(crate) has_upstream: bool,
    /// True for an annotation that is there only while a function runs.
    pub(crate) is_host_annotation: fn(&str) -> bool,
}

impl Package<'_> {
    /// The diagnostic, with a file and a line for each field of the package that it is about.
    pub(crate) fn located(&self, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.located(|it| self.objects[it.object.position()].located(&it.field, &it.mark))
    }
}

/// Whether a mutation comment or an ApplyTimeMutation that is not in the input has really been deleted.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Trust {
    pub(crate) comments: bool,
    pub(crate) objects: bool,
}

impl Trust {
    pub(crate) const ALL: Self = Self {
        comments: true,
        objects: true,
    };
    pub(crate) const NONE: Self = Self {
        comments: false,
        objects: false,
    };
}
