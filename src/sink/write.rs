//! Turns the outcomes of one holder into edits, record entries and mutation entries.

use serde_json::Value as Json;

use super::Destination;
use super::decide::{Decision, Outcome};
use super::destination::RecordMatch;
use super::resolve::Resolution;
use crate::diagnostic::{Code, Diagnostic};
use crate::mutation::{Declared, Entry, Line, SourceRef};
use crate::object::{Identity, Index, Object};
use crate::path::{FieldPath, Segment};
use crate::record::{Reason, SinkRecord, fingerprint};
use crate::url::{DeferredField, PartialText, token};
use crate::yaml::{self, Change, Edit, Excerpt, Spelling};

/// The keys of a Destination that we may write.
pub(super) const WRITTEN_KEYS: [&str; 3] = ["uri", "audience", "CACerts"];

#[derive(Default)]
pub(crate) struct Written {
    pub(crate) edits: Vec<Edit>,
    /// How the author wrote what the edits put back.
    pub(crate) spellings: Vec<(FieldPath, Spelling)>,
    pub(crate) sinks: Vec<SinkRecord>,
    pub(crate) declared: Vec<Declared>,
    pub(crate) problems: Vec<Diagnostic>,
}

impl Written {
    /// `lines` is the holder's mutation annotation as it stands. The tokens in `outcomes` get their final numbers.
    pub(crate) fn new(
        holder: &Object<'_>,
        destinations: &[Destination<'_>],
        outcomes: &mut [Outcome],
        lines: &[Line],
        index: &Index<'_>,
    ) -> Self {
        let mut written = Self::default();
        // The node and first token number of the last Destination. Aliases of one node share their tokens.
        let (mut last, mut next_token) = (None, 0);
        for (destination, outcome) in destinations.iter().zip(outcomes) {
            let first_token = last
                .filter(|(node, _)| *node == destination.node.id())
                .map_or(next_token, |(_, first)| first);
            last = Some((destination.node.id(), first_token));
            match &mut outcome.decision {
                Decision::Resolved(resolution) => {
                    next_token =
                        next_token.max(first_token + resolution.number_tokens(first_token));
                    written.resolved(holder, destination, resolution, index);
                }
                Decision::Kept(renamed) => {
                    written.kept(destination, renamed.as_ref(), index.namespace(holder.id))
                }
                Decision::Released => {
                    written.remove_empty_ref(destination);
                    written.set_details(destination, None, None);
                }
                Decision::Untouched | Decision::Failed => {
                    written.carry_over(holder, destination, lines)
                }
            }
        }
        written
    }

    fn resolved(
        &mut self,
        holder: &Object<'_>,
        destination: &Destination<'_>,
        resolution: &Resolution,
        index: &Index<'_>,
    ) {
        let (path, node) = (&destination.path, destination.node);
        let text = resolution.written(&resolution.uri);
        let audience = resolution
            .audience
            .as_ref()
            .map(|text| resolution.written(text));
        let ca_certs = resolution
            .ca_certs
            .as_ref()
            .map(|text| resolution.written(text));
        let uri = Json::from(text.as_str());
        if node.get("uri").is_none() {
            self.edits.push(Edit {
                path: path.key("ref"),
                change: Change::Replace {
                    key: "uri",
                    value: uri,
                    saved: None,
                },
            });
        } else {
            self.edits
                .extend(node.get("ref").map(|_| Edit::remove(path.key("ref"))));
            self.edits.extend(
                (destination.written_uri() != Some(&text)).then(|| Edit::set(path.key("uri"), uri)),
            );
        }
        self.set_details(destination, audience.as_deref(), ca_certs.as_deref());

        for (key, text) in resolution.texts() {
            for field in resolution
                .deferred
                .iter()
                .filter(|field| text.holes().any(|hole| hole == *field))
            {
                let entry = Entry {
                    source_ref: SourceRef::by_group(index.key(field.object)),
                    source_path: field.path.to_string(),
                    target_path: path.key(key).to_string(),
                    token: Some(resolution.token(field)),
                };
                self.declared
                    .push(Declared::new(entry, Reason::Sink, holder.id, path.clone()));
            }
        }

        let sink = SinkRecord {
            path: path.clone(),
            target: resolution.target.clone(),
            renamed: resolution.renamed,
            absent: resolution.absent,
            uri: text,
            audience,
            ca_certs: ca_certs.as_deref().map(fingerprint),
            observed: resolution.observed.clone(),
            ..authored(holder, destination)
        };
        if sink.was.contains("kpt-set:") {
            let message =
                "the replaced ref has a `# kpt-set:` comment, which the setter no longer reaches";
            let help = "before changing that setter, put the ref back with `resolve-sinks restore`";
            self.problems
                .push(holder.flag(path, Diagnostic::new(Code::SetterLost, message, help)));
        }
        self.sinks.push(sink);
    }

    /// Writes these, and removes what we wrote before and no longer have. The author's own stay.
    fn set_details(
        &mut self,
        destination: &Destination<'_>,
        audience: Option<&str>,
        ca_certs: Option<&str>,
    ) {
        for (key, ours, authored) in [
            ("audience", audience, destination.audience),
            ("CACerts", ca_certs, destination.ca_certs),
        ] {
            let written = destination
                .node
                .get_str(key)
                .filter(|text| !text.is_empty());
            if authored.is_none() && ours != written {
                let path = destination.path.key(key);
                self.edits.push(Edit {
                    path,
                    change: ours.map_or(Change::Remove, |text| Change::Set(text.into())),
                });
            }
        }
    }

    fn remove_empty_ref(&mut self, destination: &Destination<'_>) {
        self.edits.extend(
            destination
                .node
                .get("ref")
                .map(|_| Edit::remove(destination.path.key("ref"))),
        );
    }

    fn kept(
        &mut self,
        destination: &Destination<'_>,
        renamed: Option<&Identity>,
        holder_namespace: Option<&str>,
    ) {
        let Some(reference) = &destination.reference else {
            return;
        };
        let mut changes: Vec<(&'static str, &str)> = Vec::new();
        if let Some(now) = renamed {
            let namespace = now
                .namespace
                .as_deref()
                .filter(|now| reference["namespace"].as_str().or(holder_namespace) != Some(now));
            changes.extend((reference["name"] != now.name).then_some(("name", now.name.as_str())));
            changes.extend(namespace.map(|namespace| ("namespace", namespace)));
        }
        if destination.recorded.is_none() {
            return self.edits.extend(
                changes
                    .into_iter()
                    .map(|(key, text)| Edit::set(destination.path.key("ref").key(key), text)),
            );
        }
        let mut reference = reference.clone();
        changes
            .into_iter()
            .for_each(|(key, text)| reference[key] = text.into());
        self.put_back(destination, reference);
    }

    fn put_back(&mut self, destination: &Destination<'_>, reference: Json) {
        let Some(sink) = &destination.recorded else {
            return;
        };
        let (ref_path, uri_path) = (destination.path.key("ref"), destination.path.key("uri"));
        let is_as_recorded = destination.uri == sink.relative;
        // `uri:` with nothing after it is recorded as a spelling alone.
        let uri = destination.uri.clone().map(Json::from).or_else(|| {
            sink.relative_spelling
                .as_ref()
                .filter(|_| is_as_recorded)
                .map(|_| Json::Null)
        });
        let written = destination.node.get("ref").map(yaml::Node::to_json);
        match (written, &uri) {
            (None, None) => {
                let change = Change::Replace {
                    key: "ref",
                    value: reference,
                    saved: Some(sink.excerpt()),
                };
                self.edits.push(Edit {
                    path: uri_path.clone(),
                    change,
                });
            }
            (written, _) => {
                if written.as_ref() != Some(&reference) {
                    self.edits.push(Edit {
                        path: ref_path,
                        change: Change::Insert(reference, sink.excerpt()),
                    });
                }
                self.edits.extend(
                    destination
                        .node
                        .get("uri")
                        .filter(|_| uri.is_none())
                        .map(|_| Edit::remove(uri_path.clone())),
                );
            }
        }
        if let Some(uri) = uri.filter(|uri| uri.as_str() != destination.written_uri()) {
            let spelling = sink
                .relative_spelling
                .clone()
                .or_else(|| sink.relative.clone().map(Spelling));
            self.spellings
                .extend(spelling.map(|spelling| (uri_path.clone(), spelling)));
            self.edits.push(Edit::set(uri_path, uri));
        }
        self.set_details(destination, None, None);
    }

    /// Keeps the record and the mutation entries of a Destination that this run does not resolve.
    fn carry_over(&mut self, holder: &Object<'_>, destination: &Destination<'_>, lines: &[Line]) {
        let Some(sink) = &destination.recorded else {
            return;
        };
        if destination.standing == RecordMatch::Ours {
            self.remove_empty_ref(destination);
        }
        for key in WRITTEN_KEYS {
            let recorded_at = sink.path.key(key).to_string();
            let is_its = |line: &&Line| {
                line.record
                    .as_ref()
                    .is_some_and(|record| record.from == Reason::Sink)
                    && line.entry.targets(&recorded_at)
            };
            self.declared
                .extend(lines.iter().filter(is_its).map(|line| {
                    let entry = Entry {
                        target_path: destination.path.key(key).to_string(),
                        ..line.entry.clone()
                    };
                    Declared::new(entry, Reason::Sink, holder.id, destination.path.clone())
                }));
        }
        self.sinks.push(SinkRecord {
            path: destination.path.clone(),
            ..sink.clone()
        });
    }

    /// What undoes the resolution of `destination`. A `uri` that the author took over stays.
    /// With `follows_renames`, a ref that followed one keeps the name that it followed it to.
    pub(crate) fn restored(
        holder: &Object<'_>,
        destination: &Destination<'_>,
        follows_renames: bool,
    ) -> Self {
        let mut written = Self::default();
        if destination.standing != RecordMatch::Doubtful {
            let renamed = destination
                .recorded_for_same_ref()
                .filter(|sink| sink.renamed && follows_renames);
            written.kept(
                destination,
                renamed.map(|sink| &sink.target),
                holder.namespace,
            );
            return written;
        }
        written.remove_empty_ref(destination);
        written.set_details(destination, None, None);
        written
            .problems
            .push(holder.flag(&destination.path.key("uri"), destination.forgotten()));
        written
    }
}

/// The edits that give `destination` its recorded ref again.
pub(crate) fn put_back(destination: &Destination<'_>) -> Written {
    let mut written = Written::default();
    written.put_back(
        destination,
        destination.reference.clone().unwrap_or_default(),
    );
    written
}

impl Resolution {
    /// Numbers the tokens from `first`, in order of appearance, and returns how many there are.
    fn number_tokens(&mut self, first: usize) -> usize {
        let mut fields = Vec::new();
        for field in self.holes() {
            if !fields.contains(field) {
                fields.push(field.clone());
            }
        }
        (self.deferred, self.first_token) = (fields, first);
        self.deferred.len()
    }

    pub(super) fn token(&self, field: &DeferredField) -> String {
        token(
            self.first_token
                + self
                    .deferred
                    .iter()
                    .take_while(|other| *other != field)
                    .count(),
        )
    }

    /// `text` with its tokens.
    pub(super) fn written(&self, text: &PartialText) -> String {
        text.fill(|field| self.token(field))
    }
}

/// The part of the record that says what the author wrote.
fn authored(holder: &Object<'_>, destination: &Destination<'_>) -> SinkRecord {
    let node = destination.node;
    let mut sink = destination.recorded.clone().unwrap_or_default();
    let uri_is_ours = destination.recorded.as_ref().is_some_and(|sink| {
        destination.standing == RecordMatch::Doubtful
            || destination.written_uri() == Some(&sink.uri)
    });
    if !uri_is_ours {
        let spelling = Spelling::of(holder.node, &destination.path.key("uri"));
        sink.relative_spelling =
            spelling.filter(|spelling| Some(&spelling.0) != destination.uri.as_ref());
        sink.relative.clone_from(&destination.uri);
    }
    let reference = destination.reference.clone().unwrap_or_default();
    match destination.standing {
        RecordMatch::Unrecorded | RecordMatch::Retargeted => {
            let is_replaced = uri_is_ours || node.get("uri").is_none();
            sink.set_excerpt(
                if is_replaced {
                    Excerpt::replaced(node, "ref")
                } else {
                    Excerpt::removed(node, "ref")
                }
                .unwrap_or_default(),
            );
        }
        RecordMatch::Patched => sink.set_excerpt(Excerpt {
            text: patched(&sink.was, &reference),
            exact: None,
            ..sink.excerpt()
        }),
        RecordMatch::Ours | RecordMatch::NewUri | RecordMatch::Doubtful => {
            sink.reference = sink.reference.map(|_| reference);
            return sink;
        }
    }
    sink.reference = (sink.excerpt().value(None).as_ref() != Some(&reference)).then_some(reference);
    sink
}

/// The recorded text of a ref with `reference` for its value. Its comments stay if they can.
fn patched(text: &str, reference: &Json) -> String {
    let edited = || {
        let old = yaml::value_of(text).ok()?.get("ref")?.as_object()?.clone();
        let at = |key: &str| FieldPath::of(&["ref"]).child(Segment::key(key));
        let removed = old
            .keys()
            .filter(|key| reference.get(key).is_none())
            .map(|key| Edit::remove(at(key)));
        let changed = reference
            .as_object()?
            .iter()
            .filter(|(key, value)| old.get(*key) != Some(value));
        yaml::edit_text(
            text,
            &removed
                .chain(changed.map(|(key, value)| Edit::set(at(key), value.clone())))
                .collect::<Vec<_>>(),
        )
    };
    edited().unwrap_or_else(|| format!("ref: {}", yaml::flow(reference)))
}
