//! What `explain` reports: each Destination, and how its URL came about.

use crate::diagnostic::{Location, ObjectRef};

/// What happens to a Destination.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fate {
    /// Its ref becomes a `uri`, or has become one.
    Resolved,
    /// Its ref is left to Knative.
    Kept,
    /// The author wrote a `uri` and no ref.
    Literal,
    /// It has an error.
    Failed,
}

impl Fate {
    /// The lower-case name.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Resolved => "resolved",
            Self::Kept => "kept",
            Self::Literal => "literal",
            Self::Failed => "failed",
        }
    }
}

/// One Destination.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wire {
    /// The object that it is in, with the namespace that it will be applied in.
    pub holder: ObjectRef,
    /// Its field, such as `spec.sink`.
    pub field: String,
    /// Where that is written.
    pub location: Option<Location>,
    /// The Broker or channel that the holder takes its events from.
    pub upstream: Option<ObjectRef>,
    /// What its ref names.
    pub target: Option<ObjectRef>,
    /// What happens to it.
    pub fate: Fate,
    /// The part of the mapping that decided, such as `spec.rules[0]`.
    pub rule: Option<String>,
    /// Its `uri` after a render.
    pub uri: Option<String>,
    /// The parts that the URL was made of.
    pub parts: Vec<Part>,
    /// Every field that the templates read, printed or not.
    pub reads: Vec<String>,
    /// The tokens that the applier will fill.
    pub deferred: Vec<Deferral>,
}

/// A piece of a URL.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part {
    /// The piece.
    pub text: String,
    /// What printed it. Absent for the template's own words.
    pub expression: Option<String>,
    /// The objects and fields behind it.
    pub fields: Vec<String>,
}

/// A token, and what fills it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Deferral {
    /// Such as `${sink0}`.
    pub token: String,
    /// The object that the applier reads.
    pub source: ObjectRef,
    /// The JSONPath that it reads there.
    pub path: String,
}
