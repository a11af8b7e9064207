//! The two reports that a comparison is of.

use resolve_sinks::Report;

pub struct Sides {
    pub base: Report,
    pub now: Report,
    /// The base as it was given.
    pub name: String,
    /// Its id, if it is a revision.
    pub commit: Option<String>,
}
