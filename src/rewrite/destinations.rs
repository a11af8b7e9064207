//! Turns the decisions on one holder's Destinations into edits, record entries and mutation entries.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::authored::original;
use super::tokens::Tokens;
use crate::diagnostic::Mark;
use crate::mutation::{Declared, Entry, SourceRef};
use crate::object::Index;
use crate::record::{Reason, SinkRecord, fingerprint, ref_fingerprint};
use crate::resolve::{Decision, KeptBecause, Link, Resolution};
use crate::site::{Changes, Destination, Holder, RecordMatch, WRITTEN_KEYS, list_length};

pub(super) struct DestinationWriter<'w> {
    holder: &'w Holder<'w>,
    index: &'w Index<'w>,
    old_entries: OnceCell<FxHashMap<String, Vec<&'w Entry>>>,
    pub(super) changes: Changes,
    pub(super) sinks: Vec<SinkRecord>,
    pub(super) declared: Vec<Declared>,
}

impl<'w> DestinationWriter<'w> {
    pub(super) fn new(holder: &'w Holder<'w>, index: &'w Index<'w>) -> Self {
        let changes = Changes {
            edits: holder.edits.clone(),
            ..Changes::default()
        };
        Self {
            holder,
            index,
            old_entries: OnceCell::new(),
            changes,
            sinks: Vec::new(),
            declared: Vec::new(),
        }
    }

    pub(super) fn write(&mut self, link: &Link<'_>, tokens: &Tokens) {
        let destination = link.destination;
        match &link.decision {
            Decision::Resolved(resolution) => {
                self.write_url(link, resolution, tokens);
                self.declare_tokens(destination, resolution, tokens);
            }
            Decision::Kept(why) => {
                let followed = link
                    .target
                    .as_ref()
                    .filter(|target| target.is_renamed() && *why != KeptBecause::Placeholder);
                let renamed = followed.map(|target| target.key.to_identity());
                self.changes.keep_ref(
                    destination,
                    renamed.as_ref(),
                    self.index.namespace(link.holder.id),
                );
            }
            Decision::Released => self.changes.release(destination),
            Decision::Literal
            | Decision::Unmatched
            | Decision::LeftToSubpackage
            | Decision::Failed => {
                self.carry_over(destination);
            }
        }
    }

    fn write_url(&mut self, link: &Link<'_>, resolution: &Resolution, tokens: &Tokens) {
        let Some(target) = &link.target else { return };
        let destination = link.destination;
        let uri = tokens.spell(&resolution.uri);
        let audience = resolution.audience.as_ref().map(|text| tokens.spell(text));
        let ca_certs = resolution.ca_certs.as_ref().map(|text| tokens.spell(text));
        self.changes.write_uri(destination, &uri);
        self.changes
            .write_details(destination, audience.as_deref(), ca_certs.as_deref());
        let recorded = destination.recorded.as_deref();
        self.sinks.push(SinkRecord {
            path: destination.path.clone(),
            target: target.key.to_identity(),
            renamed: target.is_renamed(),
            absent: target.is_absent(),
            uri,
            audience,
            ca_certs: ca_certs.as_deref().map(fingerprint),
            observed: resolution.observed.clone(),
            list_length: self.list_length(destination),
            slot: recorded.and_then(|sink| sink.slot_at(&destination.path)),
            variable: destination.variable.clone(),
            original: original(link.holder, destination),
            made_for: ref_fingerprint(
                destination.reference.as_ref().unwrap_or(&Json::Null),
                destination.uri.as_deref(),
            ),
            ..SinkRecord::default()
        });
    }

    fn list_length(&self, destination: &Destination<'_>) -> Option<usize> {
        list_length(self.holder.object, &destination.path).filter(|_| !destination.is_field())
    }

    fn declare_tokens(
        &mut self,
        destination: &Destination<'_>,
        resolution: &Resolution,
        tokens: &Tokens,
    ) {
        for (key, text) in resolution.texts() {
            for field in tokens
                .fields()
                .iter()
                .filter(|field| text.holes().any(|hole| hole == *field))
            {
                let entry = Entry {
                    source_ref: SourceRef::by_group(self.index.key(field.object)),
                    source_path: field.path.to_string(),
                    target_path: destination.field_of(key).to_string(),
                    token: Some(tokens.of(field)),
                };
                self.declare(destination, entry);
            }
        }
    }

    fn declare(&mut self, destination: &Destination<'_>, entry: Entry) {
        let blame = self.holder.object.anchor(&destination.path, Mark::Field);
        self.declared
            .push(Declared::new(entry, Reason::Sink, blame));
    }

    /// Keeps the record and the mutation entries of a Destination that this run does not resolve.
    fn carry_over(&mut self, destination: &Destination<'_>) {
        let Some(sink) = destination.recorded.as_deref() else {
            return;
        };
        if destination.record_match == RecordMatch::Ours {
            self.changes.remove(destination, "ref");
        }
        for key in WRITTEN_KEYS {
            let recorded_at = if destination.is_field() {
                sink.path.clone()
            } else {
                sink.path.key(key)
            }
            .to_string();
            let ledger = &self.holder.ledger;
            let entries = self.old_entries.get_or_init(|| ledger.sink_entries());
            for old in entries.get(&recorded_at).cloned().unwrap_or_default() {
                let entry = Entry {
                    target_path: destination.field_of(key).to_string(),
                    ..old.clone()
                };
                self.declare(destination, entry);
            }
        }
        self.sinks.push(SinkRecord {
            path: destination.path.clone(),
            list_length: self.list_length(destination),
            is_commented_out: false,
            slot: sink.slot_at(&destination.path),
            ..sink.clone()
        });
    }
}
