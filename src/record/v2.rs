//! Version 2: our part in one annotation, beside the author's part in others.
//!
//! `kpt pkg update` may take our part from upstream and keep the author's, so the author's decides
//! what each ref is, and ours only says how it was laid out.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::authors_part::{self, StoredAnnotation};
use super::model::{
    AuthoredRef, Cut, FilledRecord, MutationRecord, Original, Record, SinkRecord, damaged,
    is_default, ref_fingerprint,
};
use super::observed::Observation;
use super::ref_text::{self, RefField};
use crate::diagnostic::Diagnostic;
use crate::knative::reference::Reference;
use crate::object::known::RECORD;
use crate::object::{Identity, Object, is_text};
use crate::path::{FieldPath, Segment};
use crate::yaml::{self, Node, Spelling};

pub(super) const VERSION: u64 = 2;

/// The keys that are not the path of a URL.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct OtherKeys {
    mutations: Vec<MutationRecord>,
    filled: Vec<FilledRecord>,
    spellings: BTreeMap<FieldPath, Spelling>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct SinkV2 {
    uri: String,
    target: Identity,
    #[serde(rename = "for")]
    made_for: String,
    #[serde(default, skip_serializing_if = "is_default")]
    of: Option<usize>,
    #[serde(default, skip_serializing_if = "is_default")]
    slot: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    env: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    renamed: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    absent: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    audience: Option<String>,
    #[serde(default, rename = "CACerts", skip_serializing_if = "is_default")]
    ca_certs: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    observed: Vec<Observation>,
    /// Set for an entry of `fields`, which has none of the keys below.
    #[serde(default, skip_serializing_if = "is_default")]
    replaced: Option<Spelling>,
    /// The ref was on one line, in braces.
    #[serde(default, skip_serializing_if = "is_default")]
    flow: bool,
    /// The text of the ref, if it had neither of the usual layouts.
    #[serde(default, skip_serializing_if = "is_default")]
    was: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    cut: Cut,
    #[serde(default, skip_serializing_if = "is_default")]
    relative_spelling: Option<Spelling>,
}

/// `ours` is null if the object has no such annotation.
pub(super) fn read(ours: Json, object: &Object<'_>) -> Result<Record, Diagnostic> {
    let mut slots = authors_part::read(object);
    let has_comments = !slots.is_empty() && authors_part::has_room_for_comments(object);
    let (mut sinks, mut others) = (Vec::new(), serde_json::Map::new());
    let entries = match ours {
        Json::Object(entries) => entries,
        _ => serde_json::Map::new(),
    };
    for (key, value) in entries {
        if !key.starts_with('$') {
            others.insert(key, value);
            continue;
        }
        let path = FieldPath::try_from(key).map_err(|why| damaged(&why))?;
        let mut stored = SinkV2::deserialize(value).map_err(|error| damaged(&error.to_string()))?;
        let fields = match &stored.slot {
            Some(slot) => slots.remove(slot.as_str()),
            None => slots.remove(authors_part::slot_of(&path).as_str()),
        };
        let fields = fields.unwrap_or_default();
        stored.slot.take_if(|_| fields.is_empty());
        sinks.push(sink(path, stored, fields, has_comments));
    }
    for (slot, fields) in slots {
        sinks.push(adopt(object, slot, fields, has_comments)?);
    }
    let others = OtherKeys::deserialize(Json::Object(others))
        .map_err(|error| damaged(&error.to_string()))?;
    sinks.shrink_to_fit();
    Ok(Record {
        sinks,
        mutations: others.mutations,
        filled: others.filled,
        spellings: others.spellings,
        is_version_1: false,
    })
}

fn sink(
    path: FieldPath,
    mut stored: SinkV2,
    fields: Vec<RefField>,
    has_comments: bool,
) -> SinkRecord {
    let original = match stored.replaced.take() {
        Some(value) => Original::Value(value),
        None => Original::Ref(authored(&mut stored, fields, has_comments).into()),
    };
    SinkRecord {
        path,
        list_length: stored.of,
        slot: stored.slot,
        variable: stored.env,
        original,
        made_for: stored.made_for,
        target: stored.target,
        renamed: stored.renamed,
        absent: stored.absent,
        uri: stored.uri,
        audience: stored.audience,
        ca_certs: stored.ca_certs,
        observed: stored.observed,
    }
}

fn authored(stored: &mut SinkV2, mut fields: Vec<RefField>, has_comments: bool) -> AuthoredRef {
    let relative = fields
        .extract_if(.., |field| field.key == "uri")
        .next()
        .map(|field| field.value);
    let mut reference = ref_text::value(&fields);
    let is_block = stored.was.is_none() && !stored.flow;
    let text = match stored.was.take() {
        Some(was) if ref_fingerprint(&reference, relative.as_deref()) == stored.made_for => was,
        Some(was) => {
            let target = stored.target.key();
            let before = json!({"kind": target.kind.kind, "name": target.name, "namespace": target.namespace});
            ref_text::with_value(&was, &before, &reference)
        }
        None if stored.flow => ref_text::flow(&reference),
        None => ref_text::block(&fields),
    };
    let is_usual = is_block || text == ref_text::block(&fields);
    let text = if has_comments && !is_usual {
        ref_text::with_comments(text, &fields)
    } else {
        text
    };
    let excerpt = std::mem::take(&mut stored.cut).with_text(text);
    // The text may have keys with no value, which no annotation stands for.
    if !is_usual
        && !stored.flow
        && let Some(written) = excerpt.value_at(None, &FieldPath::default(), is_text)
        && ref_fingerprint(&written, None) == ref_fingerprint(&reference, None)
    {
        reference = written;
    }
    AuthoredRef {
        reference,
        excerpt,
        relative,
        relative_spelling: stored.relative_spelling.take(),
    }
}

/// The record of a ref that our part has lost, as it does when a merge takes upstream's.
fn adopt(
    object: &Object<'_>,
    slot: &str,
    fields: Vec<RefField>,
    has_comments: bool,
) -> Result<SinkRecord, Diagnostic> {
    let reference = ref_text::value(&fields);
    let (Some(path), Ok(valid)) = (authors_part::path_of(slot), Reference::read(&reference)) else {
        return Err(authors_part::stray(object, slot, &fields));
    };
    // In a list, the `uri` at that index may be another item's.
    let is_in_list = path.0.iter().any(|it| matches!(it, Segment::Index(_)));
    let written = object.node.at(&path.key("uri")).and_then(Node::as_str);
    let stored = SinkV2 {
        uri: written.filter(|_| !is_in_list).unwrap_or("").to_owned(),
        slot: (slot != authors_part::slot_of(&path)).then(|| slot.to_owned()),
        target: valid.kind.named(valid.namespace, valid.name).to_identity(),
        ..SinkV2::default()
    };
    Ok(sink(path, stored, fields, has_comments))
}

/// With `has_comments`, the annotations can carry the comments of the refs.
pub(super) fn write(record: &Record, has_comments: bool) -> Vec<StoredAnnotation> {
    let mut annotations = Vec::new();
    let mut lines = vec![format!("version: {VERSION}")];
    for sink in &record.sinks {
        let mut stored = stored_facts(sink);
        match &sink.original {
            Original::Value(value) => stored.replaced = Some(value.clone()),
            Original::Ref(authored) => {
                let fields = ref_text::fields(authored, has_comments);
                store_layout(&mut stored, authored, &fields);
                annotations.extend(authors_part::write(
                    sink.slot_name(),
                    fields,
                    authored.relative.as_deref(),
                ));
            }
        }
        lines.push(format!("{}: {}", key_for(&sink.path), one_line(&stored)));
    }
    list(&mut lines, "mutations", &record.mutations);
    list(&mut lines, "filled", &record.filled);
    if !record.spellings.is_empty() {
        lines.push(format!("spellings: {}", one_line(&record.spellings)));
    }
    // With no final newline it can be a literal block even at the very end of a file.
    annotations.push(StoredAnnotation {
        key: RECORD.to_owned(),
        value: lines.join("\n"),
        comment: None,
    });
    annotations
}

fn stored_facts(sink: &SinkRecord) -> SinkV2 {
    SinkV2 {
        uri: sink.uri.clone(),
        target: sink.target.clone(),
        made_for: sink.made_for.clone(),
        of: sink.list_length,
        slot: sink.slot.clone(),
        env: sink.variable.clone(),
        renamed: sink.renamed,
        absent: sink.absent,
        audience: sink.audience.clone(),
        ca_certs: sink.ca_certs.clone(),
        observed: sink.observed.clone(),
        ..SinkV2::default()
    }
}

fn store_layout(stored: &mut SinkV2, authored: &AuthoredRef, fields: &[RefField]) {
    let text = &authored.excerpt.text;
    if *text != ref_text::block(fields) {
        stored.flow = *text == ref_text::flow(&ref_text::value(fields));
        stored.was = (!stored.flow).then(|| text.clone());
    }
    stored.cut = Cut::of(&authored.excerpt);
    stored
        .relative_spelling
        .clone_from(&authored.relative_spelling);
}

/// Quoted only if it has more than keys and indices.
fn key_for(path: &FieldPath) -> String {
    let text = path.to_string();
    if text.contains(['\'', '"']) {
        one_line(&text)
    } else {
        text
    }
}

fn list(lines: &mut Vec<String>, key: &str, items: &[impl Serialize]) {
    if !items.is_empty() {
        lines.push(format!("{key}:"));
        lines.extend(items.iter().map(|item| format!("- {}", one_line(item))));
    }
}

fn one_line(value: &impl Serialize) -> String {
    yaml::flow(&serde_json::to_value(value).unwrap_or_default())
}
