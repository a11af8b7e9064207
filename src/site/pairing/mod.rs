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
use crate::mapping::FieldSpec;
use crate::object::Object;
use crate::path::FieldPath;
use crate::record::{Marks, SinkRecord, Version, fingerprint, list_of, ref_fingerprint};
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
    /// The entry of `fields` that keeps it current.
    pub(super) entry: Option<&'a FieldSpec>,
}

impl<'a> Candidate<'a> {
    pub(super) fn new(path: FieldPath, node: Node<'a>, is_field: bool, is_declared: bool) -> Self {
        let uri = if is_field {
            Some(node)
        } else {
            node.get("uri")
        };
        Self {
            path,
            node,
            uri: uri.and_then(Node::as_str),
            variable: None,
            is_declared,
            entry: None,
        }
    }

    fn names_a_target(&self) -> bool {
        let has = |key| self.node.get_in(&["ref", key]).is_some();
        has("kind") && has("name")
    }

    /// True if an `audience` or a `CACerts` that we wrote for `sink` is here.
    fn has_details_of(&self, sink: &SinkRecord) -> bool {
        let [audience, ca_certs] = ["audience", "CACerts"].map(|key| self.node.get_str(key));
        (audience.is_some() && audience == sink.audience.as_deref())
            || ca_certs.is_some_and(|pem| Some(fingerprint(pem)) == sink.ca_certs)
    }
}

/// The entry of each candidate, if it has one.
type Paired<'r> = Vec<Option<Cow<'r, SinkRecord>>>;

/// It also gives the entries whose place has gone. `candidates` are in order of path.
pub(super) fn pair<'r>(
    object: &Object<'_>,
    candidates: &[Candidate<'_>],
    mut recorded: Vec<&'r SinkRecord>,
    version: Version,
    diagnostics: &mut Diagnostics,
) -> (Paired<'r>, Vec<&'r SinkRecord>) {
    match (&recorded[..], candidates) {
        ([], _) => return (vec![None; candidates.len()], recorded),
        // The usual case: one Destination, which is where it was and has our `uri`.
        (&[sink], [only]) if only.path == sink.path && only.uri == Some(&sink.uri) => {
            return (vec![Some(Cow::Borrowed(sink))], Vec::new());
        }
        _ => recorded.sort_by_key(|sink| sink.place()),
    }
    let mut pairing = Pairing {
        object,
        candidates,
        at_path: candidates.iter().map(|it| &it.path).zip(0..).collect(),
        commented_out: CommentedOut::new(object),
        paired: vec![None; candidates.len()],
        unpaired: recorded.clone(),
        diagnostics,
    };
    pairing.follow_uris();
    pairing.follow_copies(&recorded, version);
    pairing.follow_refs();
    pairing.stay_with_paths();
    (pairing.paired, pairing.unpaired)
}

struct Pairing<'p, 'r> {
    object: &'p Object<'p>,
    candidates: &'p [Candidate<'p>],
    at_path: FxHashMap<&'p FieldPath, usize>,
    commented_out: CommentedOut<'p>,
    paired: Paired<'r>,
    unpaired: Vec<&'r SinkRecord>,
    diagnostics: &'p mut Diagnostics,
}

impl<'r> Pairing<'_, 'r> {
    fn own_place(&self, sink: &SinkRecord) -> Option<usize> {
        let mut candidates = self.candidates.iter();
        match sink.variable {
            Some(_) => candidates.position(|it| it.variable == sink.variable),
            None if sink.is_commented_out => None,
            None => self.at_path.get(&sink.path).copied(),
        }
    }

    fn marks_at(&self, at: usize) -> Marks {
        let path = &self.candidates[at].path;
        items::marks(self.object, self.object.node.into(), path)
    }

    fn give(&mut self, at: usize, sink: &'r SinkRecord) {
        self.paired[at] = Some(Cow::Borrowed(sink));
    }

    fn has_shrunk(&self, sink: &SinkRecord) -> bool {
        sink.list_length
            .is_some_and(|then| list_length(self.object, &sink.path) < Some(then))
    }

    /// An update from an upstream that is not rendered brings every ref of a list back, perhaps elsewhere.
    fn follow_refs(&mut self) {
        let mut places: FxHashMap<_, VecDeque<usize>> = FxHashMap::default();
        for (at, candidate) in self.candidates.iter().enumerate() {
            if self.paired[at].is_none()
                && let Some(written) = candidate.node.get("ref")
            {
                let made_for = ref_fingerprint(&reference::to_json(written), candidate.uri);
                let key = (list_of(&candidate.path), made_for);
                places.entry(key).or_default().push_back(at);
            }
        }
        for sink in std::mem::take(&mut self.unpaired) {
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
                None => self.unpaired.push(sink),
            }
        }
    }

    /// The author has edited these places. In a list that has shrunk, a `uri` or a part of a ref may
    /// be another item's.
    fn stay_with_paths(&mut self) {
        for sink in std::mem::take(&mut self.unpaired) {
            let is_its = |&at: &usize| {
                let place = &self.candidates[at];
                self.paired[at].is_none()
                    && (place.names_a_target() || !self.has_shrunk(sink))
                    && (place.has_details_of(sink) || !self.commented_out.has(sink))
            };
            match self.own_place(sink).filter(is_its) {
                Some(at) => self.give(at, sink),
                None => self.unpaired.push(sink),
            }
        }
    }
}
