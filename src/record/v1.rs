//! Reads version 1, which kept everything in one annotation.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value as Json;

use super::fingerprints::ref_fingerprint;
use super::model::{
    AuthoredRef, Cut, MutationRecord, Original, Record, SinkRecord, Version, damaged,
};
use super::observed::Observation;
use crate::diagnostic::Diagnostic;
use crate::object::{Identity, is_text};
use crate::path::FieldPath;
use crate::yaml::Spelling;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RecordV1 {
    sinks: Vec<SinkV1>,
    mutations: Vec<MutationRecord>,
    spellings: BTreeMap<FieldPath, Spelling>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct SinkV1 {
    path: FieldPath,
    was: String,
    /// The value of `was`, where that needs an anchor.
    #[serde(rename = "ref")]
    reference: Option<Json>,
    #[serde(default)]
    cut: Cut,
    relative: Option<String>,
    relative_spelling: Option<Spelling>,
    target: Identity,
    #[serde(default)]
    renamed: bool,
    #[serde(default)]
    absent: bool,
    uri: String,
    audience: Option<String>,
    #[serde(rename = "CACerts")]
    ca_certs: Option<String>,
    #[serde(default)]
    observed: Vec<Observation>,
}

pub(super) fn read(value: Json) -> Result<Record, Diagnostic> {
    let stored = RecordV1::deserialize(value).map_err(|error| damaged(&error.to_string()))?;
    Ok(Record {
        sinks: stored.sinks.into_iter().map(sink).collect(),
        mutations: stored.mutations,
        filled: Vec::new(),
        spellings: stored.spellings,
        version: Version::One,
    })
}

fn sink(stored: SinkV1) -> SinkRecord {
    let excerpt = stored.cut.with_text(stored.was);
    let reference = stored
        .reference
        .or_else(|| excerpt.value_at(None, &FieldPath::default(), is_text))
        .unwrap_or_default();
    SinkRecord {
        path: stored.path,
        made_for: ref_fingerprint(&reference, stored.relative.as_deref()),
        original: Original::Ref(
            AuthoredRef {
                reference,
                excerpt,
                relative: stored.relative,
                relative_spelling: stored.relative_spelling,
            }
            .into(),
        ),
        target: stored.target,
        renamed: stored.renamed,
        absent: stored.absent,
        uri: stored.uri,
        audience: stored.audience,
        ca_certs: stored.ca_certs,
        observed: stored.observed,
        ..SinkRecord::default()
    }
}
