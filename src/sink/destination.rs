//! Finds an object's Destinations, and works out from the record what their author meant.

use serde_json::Value as Json;

use crate::diagnostic::{Code, Diagnostic};
use crate::knative::positions;
use crate::mapping::Mapping;
use crate::object::{Object, RECORD};
use crate::path::{FieldPath, Query};
use crate::record::{self, SinkRecord, fingerprint};
use crate::url::Url;
use crate::wording::clip;
use crate::yaml::{self, Node};

/// How a Destination stands to the record.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum RecordMatch {
    /// It has none.
    Unrecorded,
    /// It is as we left it, but perhaps for an empty `ref`.
    Ours,
    /// It has a new relative `uri`, or none.
    NewUri,
    /// Some fields of the ref are new.
    Patched,
    /// The whole ref is new.
    Retargeted,
    /// It has another absolute `uri`: the author's, unless it is the one that we would write now.
    Doubtful,
}

pub(crate) struct Destination<'a> {
    pub(crate) path: FieldPath,
    pub(super) node: Node<'a>,
    pub(super) recorded: Option<SinkRecord>,
    pub(super) standing: RecordMatch,
    /// These four are what the author means, with the recorded ref put back and our additions left out.
    pub(super) reference: Option<Json>,
    pub(super) uri: Option<String>,
    pub(super) audience: Option<&'a str>,
    pub(super) ca_certs: Option<&'a str>,
}

impl<'a> Destination<'a> {
    /// With no mapping, only the recorded Destinations are found.
    pub(crate) fn find(
        object: &Object<'a>,
        mapping: Option<&Mapping<'_>>,
        recorded: &[SinkRecord],
        problems: &mut Vec<Diagnostic>,
    ) -> Vec<Self> {
        let positions = positions::of(object.kind);
        let mut places: Vec<(FieldPath, Node<'a>)> = Vec::new();
        if let Some(mapping) = mapping {
            let looks_like_one =
                |node: Node<'_>| node.get("ref").is_some() || node.get("uri").is_some();
            let listed = positions
                .queries
                .iter()
                .flat_map(|query| object.node.matches(query));
            places.extend(listed.filter(|(_, node)| !positions.is_guess || looks_like_one(*node)));
            places.extend(
                mapping
                    .destinations(object.kind)
                    .flat_map(|query| object.node.matches(query)),
            );
            problems.extend(missing_destination(object, positions.traits.required));
        }
        // A recorded place counts even if the mapping no longer declares it.
        let mut patterns: Vec<Query> = recorded
            .iter()
            .map(|sink| Query::any_index(&sink.path))
            .collect();
        patterns.dedup();
        let known = places.len();
        places.extend(
            patterns
                .iter()
                .flat_map(|pattern| object.node.matches(pattern)),
        );
        let is_absent = |path: &FieldPath, node: Node<'_>| {
            let is_empty_reply = || {
                *path == FieldPath::of(&["spec", "reply"])
                    && node.is_map()
                    && node.entries().is_empty()
            };
            node.is_null() || (positions.traits.empty_reply_is_absent && is_empty_reply())
        };
        let mut seen = rustc_hash::FxHashSet::default();
        let places = places
            .into_iter()
            .enumerate()
            .filter(|(_, (path, node))| !is_absent(path, *node) && seen.insert(path.clone()));
        let (is_known, places): (Vec<bool>, Vec<_>) =
            places.map(|(at, place)| (at < known, place)).unzip();

        let claims = claim(&places, recorded);
        let found = places
            .into_iter()
            .zip(claims)
            .zip(is_known)
            .filter(|((_, sink), is_known)| *is_known || sink.is_some());
        let recalled =
            found.map(|(((path, node), sink), _)| Self::recall(object, path, node, sink));
        let mut destinations: Vec<Self> = recalled
            .filter_map(|found| found.map_err(|problem| problems.push(problem)).ok())
            .collect();
        destinations.sort_by_key(|destination| destination.node.id());
        destinations
    }

    fn recall(
        object: &Object<'a>,
        path: FieldPath,
        node: Node<'a>,
        sink: Option<&SinkRecord>,
    ) -> Result<Self, Diagnostic> {
        let written = node
            .get("ref")
            .filter(|reference| !reference.is_null())
            .map(Node::to_json);
        let uri = node.get_str("uri");
        let mut this = Self {
            path,
            node,
            recorded: None,
            standing: RecordMatch::Unrecorded,
            reference: written,
            uri: uri.map(str::to_owned),
            audience: node.get_str("audience").filter(|text| !text.is_empty()),
            ca_certs: node.get_str("CACerts"),
        };
        let Some(sink) = sink.filter(|_| this.reference.is_some() || uri.is_some()) else {
            return Ok(this);
        };
        let recorded = match &sink.reference {
            Some(stored) => sink
                .excerpt()
                .value(Some(object.node))
                .or_else(|| Some(stored.clone())),
            None => sink.excerpt().value(None),
        };
        let unreadable = || {
            object.flag(
                &FieldPath::annotation(RECORD),
                record::damaged(&format!("the ref of `{}` does not parse", sink.path)),
            )
        };
        let recorded = recorded.filter(Json::is_object).ok_or_else(unreadable)?;

        let is_ours = uri == Some(&sink.uri);
        let is_absolute = uri.is_some_and(|uri| {
            Url::split(uri).scheme.is_some() || uri.starts_with(['$', '<', '{'])
        });
        let patch = this
            .reference
            .take()
            .filter(|patch| patch.as_object().is_none_or(|fields| !fields.is_empty()));
        this.standing = match &patch {
            Some(patch) if is_complete(patch) || !patch.is_object() => RecordMatch::Retargeted,
            Some(_) => RecordMatch::Patched,
            None if is_ours => RecordMatch::Ours,
            None if is_absolute => RecordMatch::Doubtful,
            None => RecordMatch::NewUri,
        };
        this.reference = Some(match (this.standing, patch) {
            (RecordMatch::Retargeted, Some(patch)) => patch,
            (_, patch) => merged(recorded, patch),
        });
        if is_ours || this.standing == RecordMatch::Doubtful {
            this.uri.clone_from(&sink.relative);
        }
        this.audience = this
            .audience
            .filter(|text| sink.audience.as_deref() != Some(text));
        this.ca_certs = this.ca_certs.filter(|text| {
            sink.ca_certs
                .as_ref()
                .is_none_or(|ours| *ours != fingerprint(text))
        });
        this.recorded = Some(sink.clone());
        Ok(this)
    }

    /// The record, if the ref is still the recorded one.
    pub(super) fn recorded_for_same_ref(&self) -> Option<&SinkRecord> {
        self.recorded.as_ref().filter(|_| {
            !matches!(
                self.standing,
                RecordMatch::Patched | RecordMatch::Retargeted
            )
        })
    }

    /// `kpt pkg update` leaves out the fields that upstream kept, so a ref that looks complete may not be.
    pub(super) fn dropped_namespace(&self) -> Option<Diagnostic> {
        let sink = self.recorded.as_ref().filter(|sink| {
            self.standing == RecordMatch::Retargeted && self.written_uri() == Some(&sink.uri)
        })?;
        let old = sink
            .reference
            .clone()
            .or_else(|| sink.excerpt().value(None))?;
        let namespace = old["namespace"]
            .as_str()
            .filter(|_| self.node.get_in(&["ref", "namespace"]).is_none())?;
        let message = format!(
            "the new ref names no namespace, and the one that it replaces had `namespace: {}`",
            clip(namespace)
        );
        Some(Diagnostic::new(
            Code::NamespaceDropped,
            message,
            "if `kpt pkg update` wrote it, compare it with upstream's, and add `ref: {namespace: …}`",
        ))
    }

    /// With any, Knative reaches a core Service over https.
    pub(super) fn has_ca_certs(&self) -> bool {
        self.ca_certs.is_some_and(|pem| !pem.is_empty())
    }

    /// The warning for a `uri` that the author has taken over.
    pub(super) fn forgotten(&self) -> Diagnostic {
        let reference = clip(&yaml::flow(self.reference.as_ref().unwrap_or(&Json::Null)));
        let message = format!(
            "the `uri` is no longer the one that was written for the ref {reference}, so that ref is forgotten"
        );
        Diagnostic::new(
            Code::RefForgotten,
            message,
            "to have it resolved again, write the ref in place of the `uri`",
        )
    }

    /// The `uri` that is in the file.
    pub(super) fn written_uri(&self) -> Option<&'a str> {
        self.node.get_str("uri")
    }
}

fn missing_destination(object: &Object<'_>, required: Option<&str>) -> Option<Diagnostic> {
    let (key, spec) = (
        required?,
        object.node.get("spec").filter(|spec| spec.is_map())?,
    );
    let message = || format!("`spec.{key}` is missing, so Knative will refuse this object");
    let warning = || {
        Diagnostic::new(
            Code::MissingDestination,
            message(),
            "add it, or check its spelling and indent",
        )
    };
    spec.get(key)
        .is_none_or(Node::is_null)
        .then(|| object.flag(&FieldPath::of(&["spec"]), warning()))
}

/// Gives each place its record. One whose `uri` is now at another index of its list follows it.
fn claim<'r>(
    places: &[(FieldPath, Node<'_>)],
    recorded: &'r [SinkRecord],
) -> Vec<Option<&'r SinkRecord>> {
    let has_uri = |sink: &SinkRecord, node: Node<'_>| node.get_str("uri") == Some(&sink.uri);
    // Steps behind one gateway have one `uri`, and differ only in their audience.
    let has_all = |sink: &SinkRecord, node: Node<'_>| {
        has_uri(sink, node)
            && sink
                .audience
                .as_deref()
                .is_none_or(|ours| node.get_str("audience") == Some(ours))
    };
    type Fits<'f> = &'f dyn Fn(&SinkRecord, Node<'_>) -> bool;
    let rounds: [(Fits<'_>, bool); 5] = [
        (&has_all, false),
        (&has_all, true),
        (&has_uri, false),
        (&has_uri, true),
        (&|_, _| true, false),
    ];
    let mut claims = vec![None; places.len()];
    let mut open: Vec<&SinkRecord> = recorded.iter().collect();
    for (fits, may_have_moved) in rounds {
        for ((path, node), claim) in places
            .iter()
            .zip(&mut claims)
            .filter(|(_, claim)| claim.is_none())
        {
            let is_there = |sink: &SinkRecord| {
                sink.path == *path
                    || (may_have_moved && Query::any_index(&sink.path) == Query::any_index(path))
            };
            *claim = open
                .iter()
                .position(|sink| fits(sink, *node) && is_there(sink))
                .map(|at| open.remove(at));
        }
    }
    claims
}

fn is_complete(reference: &Json) -> bool {
    let has = |key| reference.get(key).is_some_and(|value| !value.is_null());
    has("kind") && has("name") && (has("apiVersion") || has("group"))
}

/// A null in `patch` removes the field.
fn merged(mut reference: Json, patch: Option<Json>) -> Json {
    if let (Some(fields), Some(Json::Object(patch))) = (reference.as_object_mut(), patch) {
        for (key, value) in patch {
            if value.is_null() {
                fields.shift_remove(&key)
            } else {
                fields.insert(key, value)
            };
        }
    }
    reference
}
