//! What `explain` reports: each link, and how a Destination's URL came about.

use std::borrow::Cow;

use crate::diagnostic::{Location, ObjectRef};
use crate::object::SecretCopies;
use crate::password;

/// What happens to a Destination.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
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
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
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
    /// Where a Pipe or a SonataFlow takes events from.
    Source,
    /// A ref that events are sent to, but that is no Destination, such as a Pipe's `sink`.
    Sink,
    /// A SonataFlowPlatform's `eventing.broker`.
    DefaultBroker,
    /// An entry of an EventPolicy's `to`.
    Protected,
    /// An entry of an EventPolicy's `from`.
    Sender,
    /// A Trigger's `knative.dev/dependency`.
    Dependency,
    /// A URL in any other string, such as an environment variable.
    Url,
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
            Self::Source => "source",
            Self::Sink => "sink",
            Self::DefaultBroker => "default-broker",
            Self::Protected => "protected",
            Self::Sender => "sender",
            Self::Dependency => "dependency",
            Self::Url => "url",
        }
    }
}

/// Which way events travel on a link.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Direction {
    /// The holder sends them.
    FromHolder,
    /// The holder takes them.
    ToHolder,
    /// None travel on it.
    Neither,
}

/// One link of the graph.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Route {
    /// What it is for.
    pub kind: LinkKind,
    /// Which way events travel on it.
    pub direction: Direction,
    /// The object that it is in, with the namespace that it will be applied in.
    pub holder: ObjectRef,
    /// Its field, such as `spec.sink`.
    pub field: String,
    /// Where that is written.
    pub location: Option<Location>,
    /// The object that it names, by a ref, a name or an address.
    pub target: Option<ObjectRef>,
    /// Nothing in the input is the target, or makes it.
    pub is_target_absent: bool,
    /// Its URL after a render.
    pub uri: Option<String>,
    /// On a link that feeds its holder: the filter that is in force, in words.
    pub filter: Option<String>,
    /// A hash of what that filter asks, however it is written.
    pub(crate) filter_hash: Option<u64>,
    /// False if a rule's `url` stands in for the target, since that may lead anywhere.
    pub(crate) reaches_target: bool,
    /// The kind and labels by which it chooses its targets, in words.
    pub selector: Option<String>,
    /// The objects of the input that the selector finds.
    pub selected: Vec<ObjectRef>,
    /// For a Destination: how its URL came about.
    pub derivation: Option<Derivation>,
    /// The units that have it in this form, by their places in the report.
    pub units: Vec<usize>,
}

/// How a Destination's URL came about.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Derivation {
    /// The Broker or channel that the holder takes its events from.
    pub upstream: Option<ObjectRef>,
    /// What happens to it.
    pub fate: Fate,
    /// The part of the mapping that decided, such as `spec.rules[0]`.
    pub rule: Option<String>,
    /// The parts that the URL was made of.
    pub parts: Vec<Part>,
    /// Every field that the templates read, printed or not.
    pub reads: Vec<String>,
    /// The tokens that the applier will fill.
    pub deferred: Vec<Deferral>,
}

impl Route {
    pub(super) fn hide(&mut self, secrets: &SecretCopies<'_>) {
        let parts = self.derivation.iter_mut().flat_map(|it| &mut it.parts);
        let texts = parts.map(|part| &mut part.text);
        for text in texts.chain(&mut self.uri).chain(&mut self.filter) {
            hide(text, secrets);
        }
    }
}

pub(crate) fn hide(text: &mut String, secrets: &SecretCopies<'_>) {
    if let Cow::Owned(hidden) = password::hide(text) {
        *text = hidden;
    }
    secrets.hide(text);
}

/// A piece of a URL.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Part {
    /// The piece.
    pub text: String,
    /// What printed it. Absent for the template's own words.
    pub expression: Option<String>,
    /// The objects and fields behind it.
    pub fields: Vec<String>,
}

/// A token, and what fills it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Deferral {
    /// Such as `${sink0}`.
    pub token: String,
    /// The object that the applier reads.
    pub source: ObjectRef,
    /// The JSONPath that it reads there.
    pub path: String,
}
