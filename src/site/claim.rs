//! Matches the entries of a record to the places that an object has now.
//!
//! A `uri` that we wrote is followed wherever it has gone, and so is a ref that has come back.
//! A second place with that `uri` is a copy. Failing those, an entry stays with its path.

use std::borrow::Cow;
use std::collections::{BTreeMap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use super::commented::CommentedOut;
use super::items::{self, list_length};
use super::twins;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::knative::reference;
use crate::object::Object;
use crate::path::{FieldPath, Query};
use crate::record::{Marks, Original, SinkRecord, Version, fingerprint, ref_fingerprint};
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
        for round in [
            Round::ListAndLabel,
            Round::Label,
            Round::List,
            Round::Anywhere,
        ] {
            pairing.follow_uris(round);
        }
        pairing.follow_copies(&recorded, version);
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
    /// It has gone to another key, or the variable's container has been renamed.
    Label,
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

    fn follow_uris(&mut self, round: Round) {
        let key = |path: &FieldPath, uri: &str, label: Option<&str>| {
            let list = || Query::any_index(path).to_string();
            let (list, label) = match round {
                Round::ListAndLabel => (list(), label?),
                Round::Label => (
                    String::new(),
                    label?.split_once('/').map_or(label?, |it| it.1),
                ),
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
                Round::ListAndLabel | Round::Label | Round::List => true,
                Round::Anywhere
                    if sink.variable.is_some() || sink.original == Original::Literal =>
                {
                    false
                }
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
            // Another variable may hold the same URL by chance.
            let is_stranger =
                round == Round::List && candidate.variable.is_some() && !candidate.is_declared;
            if self.claims.claimed[at].is_none()
                && !is_stranger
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
        let mut marks = Vec::new();
        if sinks.iter().any(|sink| sink.marks.content.is_some()) {
            marks.extend(places.iter().map(|&at| self.marks_at(at)));
        }
        let has_not_come_back = |sink: &mut &SinkRecord| {
            self.commented_out.has_still(sink)
                && marks.iter().all(|it| it.content != sink.marks.content)
        };
        self.claims
            .unclaimed
            .extend(sinks.extract_if(.., has_not_come_back));
        let mut keeps_order = round != Round::Anywhere && sinks.len() == places.len();
        if !marks.is_empty() {
            match twins::pair(&sinks, &marks) {
                Some(pairs) => {
                    let mut open: Vec<_> = sinks.into_iter().map(Some).collect();
                    for (sink, place) in pairs {
                        self.claims.claimed[places[place]] = open[sink].take().map(Cow::Borrowed);
                    }
                    sinks = open.into_iter().flatten().collect();
                    places.retain(|&at| self.claims.claimed[at].is_none());
                }
                None => {
                    self.refuse_a_guess(&sinks, &places);
                    keeps_order = true;
                }
            }
        }
        if !keeps_order && !places.is_empty() && !sinks.is_empty() {
            let is_one_ref = twins::is_one_ref(&sinks) && !sinks[0].is_field();
            if round != Round::Anywhere
                && (is_one_ref || sinks.iter().all(|sink| self.is_list_intact(sink)))
            {
                sinks.retain(|sink| {
                    let is_open = |at: &usize| {
                        places.binary_search(at).is_ok() && self.claims.claimed[*at].is_none()
                    };
                    let own = self.own_place(sink).filter(is_open);
                    own.inspect(|&at| self.give(at, sink)).is_none()
                });
                places.retain(|&at| self.claims.claimed[at].is_none());
            }
            places.sort_by_key(|&at| !self.candidates[at].is_declared);
            self.refuse_a_guess(&sinks, &places);
        }
        let mut sinks = sinks.into_iter();
        for (at, sink) in places.into_iter().zip(&mut sinks) {
            self.give(at, sink);
        }
        self.claims.unclaimed.extend(sinks);
    }

    /// A Destination that has gained a `uri` which another has too is a copy of that one.
    fn follow_copies(&mut self, recorded: &[&'r SinkRecord], version: Version) {
        let mut by_uri: FxHashMap<&str, Vec<&SinkRecord>> = FxHashMap::default();
        let mut in_list: FxHashMap<String, usize> = FxHashMap::default();
        let list_of = |path| Query::any_index(path).to_string();
        for sink in recorded
            .iter()
            .filter(|sink| !sink.is_field() && !sink.is_adopted())
        {
            by_uri.entry(&sink.uri).or_default().push(sink);
            *in_list.entry(list_of(&sink.path)).or_default() += 1;
        }
        for (at, place) in self.candidates.iter().enumerate() {
            let sources = place.uri.and_then(|uri| by_uri.get(uri));
            let Some(sources) =
                sources.filter(|_| place.is_declared && self.claims.claimed[at].is_none())
            else {
                continue;
            };
            // An old record does not list the author's own URLs, but shows if a list had none.
            let list = list_of(&place.path);
            let had_only_ours = list == list_of(&sources[0].path)
                && sources[0].list_length == in_list.get(&list).copied();
            if version != Version::Three && !had_only_ours {
                continue;
            }
            let marks = self.marks_at(at);
            let sources = twins::most_like(sources, place.node.get_str("audience"), &marks);
            self.refuse_a_guess(&sources, &[at]);
            let copy = SinkRecord {
                path: place.path.clone(),
                slot: None,
                ..sources[0].clone()
            };
            self.claims.claimed[at] = Some(Cow::Owned(copy));
        }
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
        if sinks.iter().all(|sink| sink.is_field()) {
            return self.refuse_a_guessed_value(sinks, places);
        }
        if twins::is_one_ref(sinks) {
            return;
        }
        let targets = wording::list(sinks.iter().map(|sink| match sink.original {
            Original::Literal => "a `uri` of your own".to_owned(),
            _ => sink.target.key().to_string(),
        }));
        for place in places.iter().map(|&at| &self.candidates[at]) {
            if !place.names_a_target() {
                let message = format!(
                    "`{}` stood for each of {targets}, and the Destinations have changed, so it is not clear which this one is",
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
