//! Matches the entries of a record to the places that an object has now.
//!
//! A `uri` that we wrote is followed wherever it has gone, and so is a ref that has come back.
//! A second place with that `uri` is a copy. Failing those, an entry stays with its path.

mod copies;
mod refusals;
mod twins;
mod uris;

use std::borrow::Cow;
use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::commented::CommentedOut;
use super::items::{self, list_length};
use crate::diagnostic::Diagnostics;
use crate::knative::reference;
use crate::object::Object;
use crate::path::{FieldPath, Query};
use crate::record::{Marks, SinkRecord, Version, fingerprint, ref_fingerprint};
use crate::yaml::Node;

/// A place that may hold a URL of ours.
pub(super) struct Candidate<'a> {
    pub(super) path: FieldPath,
    pub(super) node: Node<'a>,
    pub(super) uri: Option<&'a str>,
    /// `CONTAINER/NAME`, if it is the value of an environment variable.
    pub(super) variable: Option<String>,
    /// Knative or the mapping says that it does. Otherwise only the record could.
    pub(super) is_declared: bool,
}

impl Candidate<'_> {
    fn names_a_target(&self) -> bool {
        let has = |key| self.node.get_in(&["ref", key]).is_some();
        has("kind") && has("name")
    }

    /// True if an `audience` or a `CACerts` that we wrote for `sink` is here.
    fn has_details_of(&self, sink: &SinkRecord) -> bool {
        let is_here = |ours: &Option<String>, now: Option<String>| ours.is_some() && *ours == now;
        is_here(
            &sink.audience,
            self.node.get_str("audience").map(str::to_owned),
        ) || is_here(
            &sink.ca_certs,
            self.node.get_str("CACerts").map(fingerprint),
        )
    }
}

pub(super) struct Claims<'r> {
    /// For each candidate.
    pub(super) claimed: Vec<Option<Cow<'r, SinkRecord>>>,
    /// The entries whose place has gone.
    pub(super) unclaimed: Vec<&'r SinkRecord>,
}

/// `candidates` are in order of path.
pub(super) fn claim<'r>(
    object: &Object<'_>,
    candidates: &[Candidate<'_>],
    mut recorded: Vec<&'r SinkRecord>,
    version: Version,
    diagnostics: &mut Diagnostics,
) -> Claims<'r> {
    recorded.sort_by_key(|sink| sink.place());
    let claims = Claims {
        claimed: vec![None; candidates.len()],
        unclaimed: recorded,
    };
    if claims.unclaimed.is_empty() {
        return claims;
    }
    let at_path = candidates
        .iter()
        .enumerate()
        .map(|(at, candidate)| (&candidate.path, at))
        .collect();
    let mut pairing = Pairing {
        object,
        candidates,
        at_path,
        commented_out: CommentedOut::new(object),
        claims,
        diagnostics,
    };
    if !pairing.take_if_undisturbed() {
        let recorded = pairing.claims.unclaimed.clone();
        pairing.follow_uris();
        pairing.follow_copies(&recorded, version);
        pairing.follow_refs();
        pairing.stay_with_paths();
    }
    pairing.claims
}

struct Pairing<'p, 'r> {
    object: &'p Object<'p>,
    candidates: &'p [Candidate<'p>],
    at_path: FxHashMap<&'p FieldPath, usize>,
    commented_out: CommentedOut<'p>,
    claims: Claims<'r>,
    diagnostics: &'p mut Diagnostics,
}

impl<'r> Pairing<'_, 'r> {
    fn own_place(&self, sink: &SinkRecord) -> Option<usize> {
        if sink.variable.is_some() {
            return self
                .candidates
                .iter()
                .position(|it| it.variable == sink.variable);
        }
        self.at_path
            .get(&sink.path)
            .copied()
            .filter(|_| !sink.is_commented_out)
    }

    fn marks_at(&self, at: usize) -> Marks {
        items::marks(
            self.object,
            self.object.node.into(),
            &self.candidates[at].path,
        )
    }

    fn give(&mut self, at: usize, sink: &'r SinkRecord) {
        self.claims.claimed[at] = Some(Cow::Borrowed(sink));
    }

    /// The usual case: one Destination, which is where it was and has our `uri`.
    fn take_if_undisturbed(&mut self) -> bool {
        let ([sink], [only]) = (&self.claims.unclaimed[..], self.candidates) else {
            return false;
        };
        let is_undisturbed = only.path == sink.path && only.uri == Some(&sink.uri);
        if is_undisturbed {
            self.claims.claimed[0] = self.claims.unclaimed.pop().map(Cow::Borrowed);
        }
        is_undisturbed
    }

    fn has_shrunk(&self, sink: &SinkRecord) -> bool {
        sink.list_length
            .is_some_and(|then| list_length(self.object, &sink.path) < Some(then))
    }

    /// An update from an upstream that is not rendered brings every ref of a list back, perhaps elsewhere.
    fn follow_refs(&mut self) {
        let list_of = |path| Query::any_index(path).to_string();
        let mut places: FxHashMap<_, VecDeque<usize>> = FxHashMap::default();
        for (at, candidate) in self.candidates.iter().enumerate() {
            if self.claims.claimed[at].is_none()
                && let Some(written) = candidate.node.get("ref")
            {
                let made_for = ref_fingerprint(&reference::to_json(written), candidate.uri);
                let key = (list_of(&candidate.path), made_for);
                places.entry(key).or_default().push_back(at);
            }
        }
        for sink in std::mem::take(&mut self.claims.unclaimed) {
            let made_for = match sink.authored() {
                Some(its) if sink.is_adopted() => {
                    ref_fingerprint(&its.reference, its.relative.as_deref())
                }
                _ => sink.made_for.clone(),
            };
            let same = places.get_mut(&(list_of(&sink.path), made_for));
            let same = same.filter(|_| !self.commented_out.has(sink));
            match same.and_then(VecDeque::pop_front) {
                Some(at) => self.give(at, sink),
                None => self.claims.unclaimed.push(sink),
            }
        }
    }

    /// The author has edited these places. In a list that has shrunk, a `uri` or a part of a ref may
    /// be another item's.
    fn stay_with_paths(&mut self) {
        for sink in std::mem::take(&mut self.claims.unclaimed) {
            let is_its = |&at: &usize| {
                let place = &self.candidates[at];
                self.claims.claimed[at].is_none()
                    && (place.names_a_target() || !self.has_shrunk(sink))
                    && (place.has_details_of(sink) || !self.commented_out.has(sink))
            };
            match self.own_place(sink).filter(is_its) {
                Some(at) => self.give(at, sink),
                None => self.claims.unclaimed.push(sink),
            }
        }
    }
}
