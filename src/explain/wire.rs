//! What `explain` reports: each link, and how a Destination's URL came about.

use crate::diagnostic::{Absence, Location, ObjectRef};
use crate::object::SecretCopies;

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

/// What a link is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinkKind {
    /// The holder sends events there.
    Destination,
    /// A Trigger's `broker` or `brokerRef`.
    Broker,
    /// A Subscription's `channel`.
    Channel,
    /// A SinkBinding's `subject`.
    Subject,
    /// A Broker's `config`.
    Config,
}

impl LinkKind {
    /// The lower-case name.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Destination => "destination",
            Self::Broker => "broker",
            Self::Channel => "channel",
            Self::Subject => "subject",
            Self::Config => "config",
        }
    }
}

/// One link. Any but a Destination is kept, and has no URL.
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
    /// What it is for.
    pub kind: LinkKind,
    /// On a Trigger's link to its Broker: the filter that is in force, in words.
    pub filter: Option<String>,
    /// The kind and labels by which a subject is chosen, in words.
    pub selector: Option<String>,
    /// The objects of the input that the selector finds.
    pub selected: Vec<ObjectRef>,
    /// The kustomize overlays that have it in this form. Empty outside any.
    pub overlays: Vec<String>,
    pub(crate) absence: Option<Absence>,
}

impl Wire {
    pub(super) fn new(kind: LinkKind, holder: ObjectRef, field: String) -> Self {
        Self {
            holder,
            field,
            location: None,
            upstream: None,
            target: None,
            fate: Fate::Failed,
            rule: None,
            uri: None,
            parts: Vec::new(),
            reads: Vec::new(),
            deferred: Vec::new(),
            kind,
            filter: None,
            selector: None,
            selected: Vec::new(),
            overlays: Vec::new(),
            absence: None,
        }
    }

    pub(crate) fn hide(&mut self, secrets: &SecretCopies<'_>) {
        let parts = self.parts.iter_mut().map(|part| &mut part.text);
        for text in parts.chain(&mut self.uri).chain(&mut self.filter) {
            secrets.hide(text);
        }
    }

    /// True if it names a target that nothing in the input is, or makes.
    pub fn is_target_absent(&self) -> bool {
        self.absence.is_some()
    }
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
