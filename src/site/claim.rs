//! Matches the entries of a record to the places that an object has now.
//!
//! A `uri` that we wrote is followed wherever it has gone, and so is a ref that has come back.
//! Failing that, an entry stays with its path.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::knative::reference;
use crate::object::Object;
use crate::path::{FieldPath, Query, Segment};
use crate::record::{SinkRecord, ref_fingerprint};
use crate::wording::{self, clip};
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
}

pub(super) struct Claims<'r> {
    /// For each candidate.
    pub(super) claimed: Vec<Option<&'r SinkRecord>>,
    /// The entries whose place has gone.
    pub(super) unclaimed: Vec<&'r SinkRecord>,
}

/// How many items the innermost list on `path` has.
pub(crate) fn list_length(object: &Object<'_>, path: &FieldPath) -> Option<usize> {
    let list = path
        .0
        .iter()
        .rposition(|segment| matches!(segment, Segment::Index(_)))?;
    Some(
        object
            .node
            .at(&FieldPath(path.0[..list].to_vec()))
            .map_or(0, Node::item_count),
    )
}

/// `candidates` and `recorded` are in document order.
pub(super) fn claim<'r>(
    object: &Object<'_>,
    candidates: &[Candidate<'_>],
    recorded: Vec<&'r SinkRecord>,
    diagnostics: &mut Diagnostics,
) -> Claims<'r> {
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
        claims,
        diagnostics,
    };
    if !pairing.take_if_undisturbed() {
        for round in [
            Round::ListAndLabel,
            Round::Variable,
            Round::List,
            Round::Anywhere,
        ] {
            pairing.follow_uris(round);
        }
        pairing.follow_refs();
        pairing.stay_with_paths();
    }
    pairing.claims
}

/// How much a place must share with an entry, besides the `uri`.
#[derive(Clone, Copy, PartialEq)]
enum Round {
    /// Steps behind one gateway differ only in their audience, and variables in their name.
    ListAndLabel,
    /// The variable's container has been renamed, or has become an init container.
    Variable,
    List,
    Anywhere,
}

/// The entries and the places that have one `uri`.
#[derive(Default)]
struct Group<'r> {
    sinks: Vec<&'r SinkRecord>,
    /// In order.
    places: Vec<usize>,
}

struct Pairing<'p, 'r> {
    object: &'p Object<'p>,
    candidates: &'p [Candidate<'p>],
    at_path: FxHashMap<&'p FieldPath, usize>,
    claims: Claims<'r>,
    diagnostics: &'p mut Diagnostics,
}

impl<'r> Pairing<'_, 'r> {
    fn own_place(&self, sink: &SinkRecord) -> Option<usize> {
        self.at_path.get(&sink.path).copied()
    }

    /// The usual case: one Destination, which is where it was and has our `uri`.
    fn take_if_undisturbed(&mut self) -> bool {
        let ([sink], [only]) = (&self.claims.unclaimed[..], self.candidates) else {
            return false;
        };
        let is_undisturbed = only.path == sink.path && only.uri == Some(&sink.uri);
        if is_undisturbed {
            self.claims.claimed[0] = self.claims.unclaimed.pop();
        }
        is_undisturbed
    }

    fn has_shrunk(&self, sink: &SinkRecord) -> bool {
        sink.list_length
            .is_some_and(|then| list_length(self.object, &sink.path) < Some(then))
    }

    fn follow_uris(&mut self, round: Round) {
        let key = |path: &FieldPath, uri: &str, label: Option<&str>| {
            let list = || Query::any_index(path).to_string();
            let (list, label) = match round {
                Round::ListAndLabel => (list(), label?),
                Round::Variable => (String::new(), label?.split_once('/')?.1),
                Round::List => (list(), ""),
                Round::Anywhere => (String::new(), ""),
            };
            Some((list, uri.to_owned(), label.to_owned()))
        };
        let open = std::mem::take(&mut self.claims.unclaimed);
        let open_uris: FxHashSet<&str> = open.iter().map(|sink| sink.uri.as_str()).collect();
        let mut groups: BTreeMap<_, Group<'r>> = BTreeMap::new();
        for &sink in &open {
            let may_follow = match round {
                Round::ListAndLabel => true,
                Round::Variable => sink.variable.is_some(),
                // Another variable may hold the same URL by chance.
                _ if sink.variable.is_some() => false,
                Round::List => true,
                Round::Anywhere => self.has_left(sink, &open_uris),
            };
            let label = sink.variable.as_deref().or(sink.audience.as_deref());
            match key(&sink.path, &sink.uri, label) {
                Some(key) if may_follow => groups.entry(key).or_default().sinks.push(sink),
                _ => self.claims.unclaimed.push(sink),
            }
        }
        for (at, candidate) in self.candidates.iter().enumerate() {
            let label = candidate
                .variable
                .as_deref()
                .or(candidate.node.get_str("audience"));
            if self.claims.claimed[at].is_none()
                && let Some(key) = candidate
                    .uri
                    .and_then(|uri| key(&candidate.path, uri, label))
                && let Some(group) = groups.get_mut(&key)
            {
                group.places.push(at);
            }
        }
        for group in groups.into_values() {
            self.pair(group, round);
        }
    }

    /// False if the entry's own place may have been edited, so that its `uri` elsewhere is a coincidence.
    fn has_left(&self, sink: &SinkRecord, open_uris: &FxHashSet<&str>) -> bool {
        let Some(at) = self.own_place(sink) else {
            return true;
        };
        self.claims.claimed[at].is_some()
            || self.candidates[at]
                .uri
                .is_some_and(|uri| open_uris.contains(uri))
            || self.has_shrunk(sink)
    }

    fn pair(
        &mut self,
        Group {
            mut sinks,
            mut places,
        }: Group<'r>,
        round: Round,
    ) {
        let keeps_order = round != Round::Anywhere && sinks.len() == places.len();
        if !keeps_order && !places.is_empty() {
            if round != Round::Anywhere && sinks.iter().all(|sink| self.is_list_intact(sink)) {
                sinks.retain(|sink| {
                    match self
                        .own_place(sink)
                        .filter(|at| places.binary_search(at).is_ok())
                    {
                        Some(at) => self.claims.claimed[at].replace(sink).is_some(),
                        None => true,
                    }
                });
                places.retain(|&at| self.claims.claimed[at].is_none());
            }
            places.sort_by_key(|&at| !self.candidates[at].is_declared);
            self.refuse_a_guess(&sinks, &places);
        }
        let mut sinks = sinks.into_iter();
        for (at, sink) in places.into_iter().zip(&mut sinks) {
            self.claims.claimed[at] = Some(sink);
        }
        self.claims.unclaimed.extend(sinks);
    }

    /// True unless items have been added to the entry's list, or taken from it.
    fn is_list_intact(&self, sink: &SinkRecord) -> bool {
        match sink.list_length {
            Some(then) => list_length(self.object, &sink.path) == Some(then),
            None => self.own_place(sink).is_some(),
        }
    }

    /// Reports each of `places` that could be any of several refs.
    fn refuse_a_guess(&mut self, sinks: &[&SinkRecord], places: &[usize]) {
        if sinks.iter().all(|sink| sink.authored().is_none()) {
            return self.refuse_a_guessed_value(sinks, places);
        }
        if sinks.iter().all(|sink| sink.made_for == sinks[0].made_for) {
            return;
        }
        let targets = wording::list(sinks.iter().map(|sink| sink.target.key().to_string()));
        for place in places.iter().map(|&at| &self.candidates[at]) {
            if !place.names_a_target() {
                let message = format!(
                    "`{}` was written for each of {targets}, and the Destinations have changed, so it is not clear which this one is",
                    clip(&sinks[0].uri)
                );
                let error = Diagnostic::new(
                    Code::AmbiguousRecord,
                    message,
                    "write the `ref` that you mean in place of this `uri`",
                );
                self.diagnostics
                    .push(self.object.flag(&place.path.key("uri"), error));
            }
        }
    }

    /// The mapping says what belongs in a field, so only the old values are at stake.
    fn refuse_a_guessed_value(&mut self, sinks: &[&SinkRecord], places: &[usize]) {
        if sinks.iter().all(|sink| sink.original == sinks[0].original) {
            return;
        }
        for place in places.iter().map(|&at| &self.candidates[at]) {
            let message = format!(
                "`{}` took the place of several values, and the fields have changed, so it is not clear which one was here",
                clip(&sinks[0].uri)
            );
            let help = "write the value that this field had before it was rendered";
            let error = Diagnostic::new(Code::AmbiguousRecord, message, help);
            self.diagnostics.push(self.object.flag(&place.path, error));
        }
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
            let same = places.get_mut(&(list_of(&sink.path), sink.made_for.clone()));
            match same.and_then(VecDeque::pop_front) {
                Some(at) => self.claims.claimed[at] = Some(sink),
                None => self.claims.unclaimed.push(sink),
            }
        }
    }

    /// The author has edited these places. In a list that has shrunk, a `uri` or a part of a ref may
    /// be another item's.
    fn stay_with_paths(&mut self) {
        for sink in std::mem::take(&mut self.claims.unclaimed) {
            let is_its = |&at: &usize| {
                self.claims.claimed[at].is_none()
                    && (self.candidates[at].names_a_target() || !self.has_shrunk(sink))
            };
            match self.own_place(sink).filter(is_its) {
                Some(at) => self.claims.claimed[at] = Some(sink),
                None => self.claims.unclaimed.push(sink),
            }
        }
    }
}
