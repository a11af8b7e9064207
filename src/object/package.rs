//! What a host gives to one run of the pipeline.

use super::manifest::Object;
use super::questions::Questions;
use super::source::Source;

pub(crate) struct Package<'a> {
    pub(crate) sources: &'a [&'a Source],
    /// The objects of the sources, in order, each with its origin.
    pub(crate) objects: Vec<Object<'a>>,
    pub(crate) trust: Trust,
    /// Its applier is known to be kpt, which fills tokens.
    pub(crate) gets_tokens_filled: bool,
    /// It is an overlay that was built with all of its parts, so the namespace of each of its
    /// objects holds nothing else.
    pub(crate) is_whole_overlay: bool,
    /// It is a copy of a package that updates are merged from.
    pub(crate) has_upstream: bool,
    /// True for an annotation that is there only while a function runs.
    pub(crate) is_host_annotation: fn(&str) -> bool,
    /// Set if the host has left objects out, and needs to know what the run looks for.
    pub(crate) questions: Option<Questions>,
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
