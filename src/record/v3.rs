//! Version 3: our part in one annotation, beside the author's part in others.
//!
//! `kpt pkg update` may take our part from upstream and keep the author's, so the author's decides
//! what each ref is, and ours only says how it was laid out.
//!
//! It reads version 2 too, which has an index in the key of each entry and lacks some of the others.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::authors_part;
use super::fingerprints::ref_fingerprint;
use super::lists::{self, Placed};
use super::model::{
    AuthoredRef, Cut, FilledRecord, Marks, MutationRecord, Original, Record, SinkRecord, Version,
    damaged, innermost_index, is_default,
};
use super::observed::{self, Observation};
use super::ref_text::{self, Field};
use crate::diagnostic::Diagnostic;
use crate::knative::reference::Reference;
use crate::object::known::RECORD;
use crate::object::{Identity, Object, is_text};
use crate::path::FieldPath;
use crate::yaml::{self, Node, Spelling};

/// The keys that are not the path of a URL.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct OtherKeys {
    mutations: Vec<MutationRecord>,
    filled: Vec<FilledRecord>,
    spellings: BTreeMap<FieldPath, Spelling>,
}

/// [`entry`] writes these keys.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Entry {
    slot: Option<String>,
    #[serde(default)]
    paused: bool,
    uri: String,
    target: Identity,
    #[serde(rename = "for")]
    made_for: String,
    sum: Option<String>,
    /// Only version 2 has it.
    of: Option<usize>,
    with: Option<String>,
    note: Option<String>,
    env: Option<String>,
    #[serde(default)]
    renamed: bool,
    #[serde(default)]
    absent: bool,
    audience: Option<String>,
    #[serde(rename = "CACerts")]
    ca_certs: Option<String>,
    #[serde(default)]
    observed: Vec<Observation>,
    /// Set for an entry of `fields`, which has none of the keys below.
    replaced: Option<Spelling>,
    /// The ref was on one line, in braces.
    #[serde(default)]
    flow: bool,
    /// The text of the ref, if it had neither of the usual layouts.
    was: Option<String>,
    #[serde(default)]
    cut: Cut,
    relative_spelling: Option<Spelling>,
}

/// See [`Original::Literal`].
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LiteralEntry {
    own: String,
    with: Option<String>,
    note: Option<String>,
}

fn parsed<T: DeserializeOwned>(value: Json) -> Result<T, Diagnostic> {
    T::deserialize(value).map_err(|error| damaged(&error.to_string()))
}

/// `ours` is null if the object has no such annotation.
pub(super) fn read(
    ours: Json,
    version: Version,
    object: &Object<'_>,
) -> Result<Record, Diagnostic> {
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
        for placed in lists::read(key, value)? {
            if placed.entry.get("own").is_some() {
                sinks.push(literal(placed)?);
                continue;
            }
            let mut stored: Entry = parsed(placed.entry)?;
            stored.of = stored.of.or(placed.list_length);
            let own_slot = authors_part::slot_of(&placed.path);
            let slot = stored.slot.as_deref().unwrap_or(&own_slot);
            let fields = slots.remove(slot).unwrap_or_default();
            stored
                .slot
                .take_if(|slot| fields.is_empty() || (*slot == own_slot && !stored.paused));
            sinks.push(sink(placed.path, stored, fields, has_comments));
        }
    }
    for (slot, fields) in slots {
        sinks.push(adopt(object, slot, fields, has_comments)?);
    }
    let mut others: OtherKeys = parsed(Json::Object(others))?;
    let of_sinks = sinks.iter_mut().map(|sink| &mut sink.observed);
    for observed in of_sinks.chain(others.filled.iter_mut().map(|it| &mut it.observed)) {
        observed::unseal(observed, object);
    }
    sinks.shrink_to_fit();
    Ok(Record {
        sinks,
        mutations: others.mutations,
        filled: others.filled,
        spellings: others.spellings,
        version,
    })
}

fn sink(path: FieldPath, mut stored: Entry, fields: Vec<Field>, has_comments: bool) -> SinkRecord {
    let original = match stored.replaced.take() {
        Some(value) => Original::Value(value),
        None => Original::Ref(authored(&mut stored, fields, has_comments).into()),
    };
    let mut sink = SinkRecord {
        path,
        list_length: stored.of.filter(|_| matches!(original, Original::Ref(_))),
        is_commented_out: stored.paused,
        marks: Marks {
            content: stored.with,
            comments: stored.note,
        },
        broken_sum: None,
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
    };
    sink.broken_sum = stored.sum.filter(|sum| *sum != sink.sum());
    sink
}

fn literal(placed: Placed) -> Result<SinkRecord, Diagnostic> {
    let LiteralEntry { own, with, note } = parsed(placed.entry)?;
    Ok(SinkRecord {
        path: placed.path,
        list_length: placed.list_length,
        uri: own,
        marks: Marks {
            content: with,
            comments: note,
        },
        ..SinkRecord::default()
    })
}

fn authored(stored: &mut Entry, mut fields: Vec<Field>, has_comments: bool) -> AuthoredRef {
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
    fields: Vec<Field>,
    has_comments: bool,
) -> Result<SinkRecord, Diagnostic> {
    let reference = ref_text::value(&fields);
    let (Some(path), Ok(valid)) = (authors_part::path_of(slot), Reference::read(&reference)) else {
        return Err(authors_part::stray(object, slot, &fields));
    };
    // In a list, the `uri` at that index may be another item's.
    let is_in_list = innermost_index(&path).is_some();
    let written = object.node.at(&path.key("uri")).and_then(Node::as_str);
    let stored = Entry {
        uri: written.filter(|_| !is_in_list).unwrap_or("").to_owned(),
        slot: (slot != authors_part::slot_of(&path)).then(|| slot.to_owned()),
        target: valid.kind.named(valid.namespace, valid.name).to_identity(),
        ..Entry::default()
    };
    Ok(sink(path, stored, fields, has_comments))
}

/// The annotations that store `record` in `holder`, in the newest version.
pub(crate) fn write(record: &Record, holder: &Object<'_>) -> Vec<Field> {
    if record.is_empty() {
        return Vec::new();
    }
    let has_comments = authors_part::will_have_room_for_comments(holder);
    let (mut annotations, mut entries) = (Vec::new(), Vec::new());
    for sink in &record.sinks {
        let mut entry = entry(sink, holder);
        if let Some(authored) = sink.authored() {
            let fields = ref_text::fields(authored, has_comments);
            add_layout(&mut entry, authored, &fields);
            let relative = authored.relative.as_deref();
            annotations.extend(authors_part::write(&sink.slot_name(), fields, relative));
        }
        entries.push((sink, yaml::flow(&entry)));
    }
    let mut lines = vec!["version: 3".to_owned()];
    lines.extend((!entries.is_empty()).then(|| lists::write(entries)));
    list(&mut lines, "mutations", &record.mutations);
    let mut filled = record.filled.clone();
    for field in &mut filled {
        field.observed = observed::sealed(&field.observed, holder);
    }
    list(&mut lines, "filled", &filled);
    if !record.spellings.is_empty() {
        lines.push(format!("spellings: {}", one_line(&record.spellings)));
    }
    // With no final newline it can be a literal block even at the very end of a file.
    annotations.push(Field::new(RECORD, lines.join("\n"), None));
    annotations
}

fn entry(sink: &SinkRecord, holder: &Object<'_>) -> Json {
    let mut entry = json!({});
    if sink.original == Original::Literal {
        entry["own"] = json!(sink.uri);
        put(&mut entry, "with", &sink.marks.content);
        put(&mut entry, "note", &sink.marks.comments);
        return entry;
    }
    if sink.in_list().is_some() || sink.slot.is_some() {
        entry["slot"] = sink.slot_name().into();
    }
    put(&mut entry, "paused", &sink.is_commented_out);
    entry["uri"] = json!(sink.uri);
    entry["target"] = json!(sink.target);
    entry["for"] = json!(sink.made_for);
    entry["sum"] = sink.broken_sum.clone().unwrap_or_else(|| sink.sum()).into();
    put(&mut entry, "with", &sink.marks.content);
    put(&mut entry, "note", &sink.marks.comments);
    put(&mut entry, "env", &sink.variable);
    put(&mut entry, "renamed", &sink.renamed);
    put(&mut entry, "absent", &sink.absent);
    put(&mut entry, "audience", &sink.audience);
    put(&mut entry, "CACerts", &sink.ca_certs);
    let observed = observed::sealed(&sink.observed, holder);
    put(&mut entry, "observed", &observed);
    if let Original::Value(value) = &sink.original {
        entry["replaced"] = json!(value);
    }
    entry
}

fn add_layout(entry: &mut Json, authored: &AuthoredRef, fields: &[Field]) {
    match &authored.excerpt.text {
        text if *text == ref_text::block(fields) => {}
        text if *text == ref_text::flow(&ref_text::value(fields)) => entry["flow"] = json!(true),
        text => entry["was"] = json!(text),
    }
    put(entry, "cut", &Cut::of(&authored.excerpt));
    put(entry, "relativeSpelling", &authored.relative_spelling);
}

/// A key that holds its default value is left out.
fn put<T: Serialize + Default + PartialEq>(entry: &mut Json, key: &str, value: &T) {
    if !is_default(value) {
        entry[key] = json!(value);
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
