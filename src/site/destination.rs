//! One Destination, and what its author means by it once the record is taken into account.
//!
//! A string that the mapping's `fields` keep current is one too: its ref is in the mapping, and it is its own `uri`.

use serde_json::Value as Json;

use super::pairing::Candidate;
use crate::diagnostic::{Anchor, Code, Diagnostic, Mark};
use crate::knative::reference::{self, Reference};
use crate::knative::webhook;
use crate::mutation::Overwrite;
use crate::object::{Object, has_placeholder, url_has_placeholder};
use crate::path::FieldPath;
use crate::record::{AuthoredRef, SinkRecord, fingerprint};
use crate::url::Url;
use crate::wording::clip;
use crate::yaml::{self, Node};

/// The keys of a Destination that we may write.
pub(crate) const WRITTEN_KEYS: [&str; 3] = ["uri", "audience", "CACerts"];

/// How a Destination stands to its entry in the record.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum RecordMatch {
    /// It has none.
    Unrecorded,
    /// It is as we left it, but perhaps for an empty `ref`.
    Ours,
    /// It has a new relative `uri`, or none.
    NewUri,
    /// It has our `uri`, but the annotations that hold its ref have changed.
    Edited,
    /// Some fields of the ref are new.
    Patched,
    /// The whole ref is new.
    Retargeted,
    /// It has another absolute `uri`: the author's, unless it is the one that we would write now.
    Doubtful,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// Knative sends events there.
    Sink,
    /// An entry of `fields` keeps it current.
    Field,
    /// Such an entry did, and has gone.
    FormerField,
}

pub(crate) struct Destination<'a> {
    pub(crate) purpose: Purpose,
    pub(crate) path: FieldPath,
    pub(crate) node: Node<'a>,
    /// `CONTAINER/NAME`, if it is the value of an environment variable.
    pub(crate) variable: Option<String>,
    pub(crate) recorded: Option<Box<SinkRecord>>,
    pub(crate) record_match: RecordMatch,
    /// The annotations that hold its ref have changed since its URL was written.
    pub(super) is_edited: bool,
    /// These four are what the author means, with the recorded ref put back and our additions left out.
    pub(crate) reference: Option<Json>,
    pub(crate) uri: Option<String>,
    pub(crate) audience: Option<&'a str>,
    pub(crate) ca_certs: Option<&'a str>,
    /// The keys that a mutation will fill, in whole or in part.
    overwritten: Vec<&'static str>,
}

impl<'a> Destination<'a> {
    fn empty(place: Candidate<'a>, purpose: Purpose) -> Self {
        Self {
            purpose,
            path: place.path,
            node: place.node,
            variable: place.variable,
            recorded: None,
            record_match: RecordMatch::Unrecorded,
            is_edited: false,
            reference: None,
            uri: None,
            audience: None,
            ca_certs: None,
            overwritten: Vec::new(),
        }
    }

    pub(super) fn read(
        object: &Object<'a>,
        place: Candidate<'a>,
        sink: Option<&SinkRecord>,
    ) -> Result<Self, Diagnostic> {
        let node = place.node;
        let written = node.get("ref").filter(|written| !written.is_null());
        let mut destination = Self {
            reference: written.map(reference::to_json),
            uri: place.uri.map(str::to_owned),
            audience: node.get_str("audience").filter(|text| !text.is_empty()),
            ca_certs: node.get_str("CACerts"),
            ..Self::empty(place, Purpose::Sink)
        };
        if let Some(sink) = sink
            && let Some(authored) = sink.authored()
            && (destination.reference.is_some() || destination.uri.is_some())
        {
            destination.recall(sink, authored, authored.reference_in(object.node));
            let fields = destination.reference.as_ref().and_then(Json::as_object);
            match destination.record_match {
                _ if fields.is_some_and(|it| !it.is_empty()) => {}
                // To delete the ref's annotations is to keep a URL that a search and replace has made.
                _ if sink.is_replaced_apart_from("") => {
                    destination.record_match = RecordMatch::Doubtful;
                }
                RecordMatch::Retargeted | RecordMatch::Doubtful => {}
                _ => return Err(lost_ref(sink).anchored(destination.anchor(object))),
            }
        }
        Ok(destination)
    }

    /// If the place has no entry, `sink` is the record of one that has gone.
    pub(super) fn of_field(place: Candidate<'a>, sink: Option<&SinkRecord>) -> Self {
        let entry = place.entry;
        let mut field = Self::empty(place, Purpose::FormerField);
        if let Some(entry) = entry {
            field.purpose = Purpose::Field;
            field.reference = Some(entry.reference());
            field.uri.clone_from(&entry.uri);
        }
        if let Some(sink) = sink {
            field.recorded = Some(Box::new(sink.clone()));
            field.record_match = match &field.reference {
                Some(now) if !sink.is_made_for(now, field.uri.as_deref()) => {
                    RecordMatch::Retargeted
                }
                _ => RecordMatch::Ours,
            };
        }
        field
    }

    /// Takes out what we wrote, and puts back what that replaced.
    fn recall(&mut self, sink: &SinkRecord, authored: &AuthoredRef, recorded_ref: Json) {
        let has_recorded_uri = self.written_uri() == Some(&sink.uri);
        let is_absolute = self.written_uri().is_some_and(|uri| {
            Url::split(uri).scheme.is_some() || uri.starts_with(['$', '<', '{'])
        });
        let is_edited = !sink.is_made_for(&authored.reference, authored.relative.as_deref());
        let (record_match, reference) = match self.reference.take() {
            Some(written) if is_complete(&written) || !written.is_object() => {
                (RecordMatch::Retargeted, written)
            }
            Some(Json::Object(patch)) if !patch.is_empty() => {
                (RecordMatch::Patched, merged(recorded_ref, patch))
            }
            _ if has_recorded_uri && is_edited => (RecordMatch::Edited, recorded_ref),
            _ if has_recorded_uri => (RecordMatch::Ours, recorded_ref),
            _ if is_absolute => (RecordMatch::Doubtful, recorded_ref),
            _ if is_edited => (RecordMatch::Patched, recorded_ref),
            _ => (RecordMatch::NewUri, recorded_ref),
        };
        self.record_match = record_match;
        self.is_edited = is_edited;
        self.reference = Some(reference);
        let recorded = self.recorded.insert(Box::new(sink.clone()));
        // A ref that is written out owes nothing to the holder that this one was copied from.
        if record_match == RecordMatch::Retargeted {
            recorded.observed.retain(|it| !it.is_foreign());
        }
        if self.has_our_uri() {
            self.uri.clone_from(&authored.relative);
        }
        self.audience
            .take_if(|text| sink.audience.as_deref() == Some(text));
        self.ca_certs
            .take_if(|text| sink.ca_certs == Some(fingerprint(text)));
    }

    pub(crate) fn is_field(&self) -> bool {
        self.purpose != Purpose::Sink
    }

    /// Where one of [`WRITTEN_KEYS`] goes.
    pub(crate) fn field_of(&self, key: &'static str) -> FieldPath {
        if self.is_field() {
            self.path.clone()
        } else {
            self.path.key(key)
        }
    }

    /// What the record has of the author's ref.
    pub(crate) fn authored(&self) -> Option<&AuthoredRef> {
        self.recorded.as_ref()?.authored()
    }

    /// True if the `uri` in the file is a URL that we wrote, or is taken for one.
    pub(crate) fn has_our_uri(&self) -> bool {
        let is_written = |sink: &SinkRecord| self.written_uri() == Some(&sink.uri);
        self.record_match == RecordMatch::Doubtful
            || self.recorded.as_deref().is_some_and(is_written)
    }

    /// True if a search and replace has changed our URL, here and in the record, but not its ref.
    pub(crate) fn is_replaced(&self) -> bool {
        let name = self.reference.as_ref().and_then(|it| it["name"].as_str());
        let is_replaced = |sink: &SinkRecord| sink.is_replaced_apart_from(name.unwrap_or_default());
        self.record_match == RecordMatch::Ours && self.recorded.as_deref().is_some_and(is_replaced)
    }

    pub(super) fn note_overwrites(&mut self, overwrites: &[Overwrite]) {
        for Overwrite { field, .. } in Overwrite::overlapping(overwrites, &self.path) {
            for key in ["ref", "uri", "CACerts"] {
                if field.overlaps(&self.path.key(key)) {
                    self.overwritten.push(key);
                }
            }
            // To give our `uri` a mutation is to take it over.
            if *field == self.path.key("uri")
                && matches!(
                    self.record_match,
                    RecordMatch::Ours | RecordMatch::Edited | RecordMatch::NewUri
                )
            {
                self.record_match = RecordMatch::Doubtful;
            }
        }
    }

    pub(crate) fn is_overwritten(&self, key: &str) -> bool {
        self.overwritten.contains(&key)
    }

    /// Where a finding about the Destination points.
    pub(crate) fn anchor(&self, holder: &Object<'_>) -> Anchor {
        let key = if self.node.get("ref").is_some() {
            "ref"
        } else {
            "uri"
        };
        holder.anchor(&self.path, Mark::Key(key))
    }

    /// The `uri` that is in the file.
    pub(crate) fn written_uri(&self) -> Option<&'a str> {
        if self.is_field() {
            self.node.as_str()
        } else {
            self.node.get_str("uri")
        }
    }

    /// The record, if the ref is still the recorded one.
    pub(crate) fn recorded_for_same_ref(&self) -> Option<&SinkRecord> {
        match self.record_match {
            RecordMatch::Patched | RecordMatch::Retargeted => None,
            _ if self.is_edited => None,
            _ => self.recorded.as_deref(),
        }
    }

    /// With any, Knative reaches a core Service over https.
    pub(crate) fn has_ca_certs(&self) -> bool {
        self.ca_certs.is_some_and(|pem| !pem.is_empty())
    }

    /// True if the ref, or the `uri` beside it, is still to be filled in by something else.
    pub(crate) fn has_placeholders(&self) -> bool {
        let is_unfilled = |value: &Json| value.as_str().is_some_and(has_placeholder);
        let in_ref = match &self.reference {
            Some(Json::Object(fields)) => fields.values().any(is_unfilled),
            other => other.as_ref().is_some_and(is_unfilled),
        };
        in_ref || self.uri.as_deref().is_some_and(url_has_placeholder) || self.is_overwritten("ref")
    }

    /// There is none if the Destination has no ref, or a malformed one that a placeholder excuses.
    pub(crate) fn valid_reference(&self) -> Result<Option<Reference<'_>>, Diagnostic> {
        match self.reference.as_ref().map(Reference::read).transpose() {
            Err(_) if self.has_placeholders() => Ok(None),
            read => read,
        }
    }

    /// The `uri` to join to the address of the ref.
    pub(crate) fn relative_uri(&self) -> Result<&str, Diagnostic> {
        let uri = self.uri.as_deref().unwrap_or_default();
        if !url_has_placeholder(uri) && !self.is_overwritten("uri") {
            webhook::check_relative_uri(uri)?;
        }
        Ok(uri)
    }

    /// The error for a run that would undo a search and replace.
    pub(crate) fn replaced(&self) -> Diagnostic {
        let annotations = self.recorded.as_ref().map(|sink| sink.annotation("*"));
        let message = format!(
            "a search and replace has changed this Destination, but not the ref {} that it was written for",
            clip(&yaml::flow(self.reference.as_ref().unwrap_or(&Json::Null)))
        );
        let help = format!(
            "write the `ref` that you mean in place of the `uri`; to keep the URL, delete the annotations `{}`",
            annotations.unwrap_or_default()
        );
        Diagnostic::new(Code::AmbiguousRecord, message, help)
    }

    /// The warning for a `uri` that the author has taken over. With only half a record, that is a guess.
    pub(crate) fn forgotten(&self) -> Diagnostic {
        let reference = match (&self.reference, &self.recorded) {
            (Some(reference), _) if is_complete(reference) => clip(&yaml::flow(reference)),
            (_, Some(sink)) => format!("to {}", sink.target.key()),
            _ => String::new(),
        };
        if let Some(sink) = self.recorded.as_deref().filter(|sink| sink.is_adopted()) {
            return unplaced(sink, &reference);
        }
        let message = format!(
            "the `uri` is no longer the one that was written for the ref {reference}, so that ref is forgotten"
        );
        Diagnostic::new(
            Code::RefForgotten,
            message,
            "to have it resolved again, write the ref in place of the `uri`",
        )
    }
}

pub(super) fn unplaced(sink: &SinkRecord, reference: &str) -> Diagnostic {
    let message = format!(
        "the record no longer says which item the ref {reference} was replaced in, as after a merge, and it may be this one"
    );
    let help = format!(
        "write that ref in place of its `uri`; if its item is gone, delete the annotations `{}`",
        sink.annotation("*")
    );
    Diagnostic::new(Code::AmbiguousRecord, message, help)
}

fn lost_ref(sink: &SinkRecord) -> Diagnostic {
    let message = format!(
        "this URL was written for {}, but the annotations that held the ref are gone; `kpt pkg update` does that to a Destination that you had deleted or taken over",
        sink.target.key()
    );
    let help = "write the `ref` or the `uri` that you want here, or delete the Destination";
    Diagnostic::new(Code::InvalidRecord, message, help)
}

fn is_complete(reference: &Json) -> bool {
    let has = |key| !reference[key].is_null();
    has("kind") && has("name") && (has("apiVersion") || has("group"))
}

/// A null in `patch` removes the field.
fn merged(mut reference: Json, patch: serde_json::Map<String, Json>) -> Json {
    if let Some(fields) = reference.as_object_mut() {
        for (key, value) in patch {
            if value.is_null() {
                fields.shift_remove(&key);
            } else {
                fields.insert(key, value);
            }
        }
    }
    reference
}
