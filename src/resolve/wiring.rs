//! The model of the wiring. Edits, checks and `explain` only read it.

use super::comments::Fill;
use super::pointer::Pointer;
use super::target::Target;
use crate::diagnostic::{Anchor, Step};
use crate::object::{Index, Object, ObjectId, PerObject};
use crate::record::observed::Observation;
use crate::rules::{Action, Rule};
use crate::site::{Destination, WRITTEN_KEYS};
use crate::template::Provenance;
use crate::url::{DeferredField, PartialText, Piece};
use crate::wording::{self, clip};

pub(crate) struct Wiring<'a> {
    pub(super) links: PerObject<Vec<Link<'a>>>,
    pub(super) pointers: PerObject<Vec<Pointer<'a>>>,
    pub(super) fills: PerObject<Vec<Fill>>,
}

impl<'a> Wiring<'a> {
    /// One for each of the object's mutation comments.
    pub(crate) fn fills(&self, holder: ObjectId) -> &[Fill] {
        &self.fills[holder]
    }

    /// The object's links that are not Destinations.
    pub(crate) fn pointers(&self, holder: ObjectId) -> &[Pointer<'a>] {
        &self.pointers[holder]
    }

    /// How many deferred fields all the URLs have.
    pub(crate) fn hole_count(&self) -> usize {
        let links = self.links.values().iter().flatten();
        links
            .filter_map(Link::resolution)
            .flat_map(Resolution::holes)
            .count()
    }

    /// The Destinations that an object holds, in document order.
    pub(crate) fn of(&self, holder: ObjectId) -> &[Link<'a>] {
        &self.links[holder]
    }
}

/// A Destination, and what becomes of it.
pub(crate) struct Link<'a> {
    pub(crate) holder: &'a Object<'a>,
    pub(crate) destination: &'a Destination<'a>,
    /// There is none without a usable ref.
    pub(crate) target: Option<Target<'a>>,
    pub(crate) rule: Option<&'a Rule<'a>>,
    pub(crate) decision: Decision,
}

pub(crate) enum Decision {
    /// The author wrote no ref.
    Literal,
    Resolved(Box<Resolution>),
    /// The ref is left to Knative, or put back.
    Kept(KeptBecause),
    /// An earlier run resolved the ref, and no rule matches it now. Its URL stays.
    Unmatched,
    /// The author has taken over the `uri` that we wrote.
    Released,
    /// A subpackage's own run has decided it.
    LeftToSubpackage,
    Failed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum KeptBecause {
    /// By a rule, or for want of one.
    Mapping,
    /// Something else has yet to fill it in.
    Placeholder,
    /// Its URL needs observed state.
    AwaitsLiveValue,
}

/// What is written in the place of a ref.
pub(crate) struct Resolution {
    pub(crate) uri: PartialText,
    pub(crate) audience: Option<PartialText>,
    pub(crate) ca_certs: Option<PartialText>,
    pub(crate) observed: Vec<Observation>,
    /// These two are filled only for `explain`.
    pub(crate) parts: Vec<(Piece, Option<Provenance>)>,
    pub(crate) reads: Vec<String>,
}

impl<'a> Link<'a> {
    /// Where a finding about the link points.
    pub(crate) fn anchor(&self) -> Anchor {
        self.destination.anchor(self.holder)
    }

    /// The step of a fix that gives a key of its ref this text.
    pub(crate) fn writing(&self, key: &'static str, text: &str) -> Option<(Anchor, Step)> {
        self.holder
            .putting(&self.destination.path.key("ref"), key, text)
    }

    pub(crate) fn action(&self) -> Option<&'a Action<'a>> {
        self.rule.map(|rule| &rule.action)
    }

    /// True if the mapping says that the target lives outside the package.
    pub(crate) fn is_external(&self) -> bool {
        self.rule.is_some_and(|rule| rule.external)
    }

    pub(crate) fn resolution(&self) -> Option<&Resolution> {
        match &self.decision {
            Decision::Resolved(resolution) => Some(resolution),
            _ => None,
        }
    }

    /// The target, if this run writes a URL for it.
    pub(crate) fn resolved_target(&self) -> Option<&Target<'a>> {
        self.resolution().and(self.target.as_ref())
    }

    /// The target, if the mapping leaves it to Knative.
    pub(crate) fn kept_target(&self) -> Option<&Target<'a>> {
        match self.decision {
            Decision::Kept(KeptBecause::Mapping) => self.target.as_ref(),
            _ => None,
        }
    }

    /// The `uri` that the author wrote with no ref, unless a mutation will change it.
    pub(crate) fn literal_uri(&self) -> Option<&'a str> {
        match self.decision {
            Decision::Literal | Decision::Released if !self.destination.is_overwritten("uri") => {
                self.destination.written_uri()
            }
            _ => None,
        }
    }
}

impl Resolution {
    /// The keys of the Destination that we write, with their texts.
    pub(crate) fn texts(&self) -> impl Iterator<Item = (&'static str, &PartialText)> {
        let texts = [
            Some(&self.uri),
            self.audience.as_ref(),
            self.ca_certs.as_ref(),
        ];
        WRITTEN_KEYS
            .into_iter()
            .zip(texts)
            .filter_map(|(key, text)| Some((key, text?)))
    }

    /// In order of appearance.
    pub(crate) fn holes(&self) -> impl Iterator<Item = &DeferredField> {
        self.texts().flat_map(|(_, text)| text.holes())
    }

    /// Names the deferred fields for a message, if there are any.
    pub(crate) fn describe_holes(&self, index: &Index<'_>) -> Option<String> {
        let name = |field: &DeferredField| {
            format!(
                "`{}` of {}",
                clip(&field.path.to_string()),
                index.key(field.object)
            )
        };
        let mut names: Vec<String> = self.holes().map(name).collect();
        names.dedup();
        (!names.is_empty()).then(|| format!("{}, known only after creation", wording::list(names)))
    }
}
