//! Stored state: the record of what we did to an object, and what was observed on a cluster.
//!
//! Users store the record, so every later release must read each version of it. `RECORD.md`
//! has the formats.

mod authors_part;
mod credentials;
mod fingerprints;
mod lists;
mod model;
pub(crate) mod observed;
mod ref_text;
mod v1;
mod v3;

pub(crate) use authors_part::{is_field_of_ref, separate_slots};
pub(crate) use fingerprints::{fingerprint, ref_fingerprint, short_fingerprint};
use model::damaged;
pub(crate) use model::{
    AuthoredRef, FilledRecord, Marks, MutationRecord, Original, Reason, Record, SETTER, SinkRecord,
    Version, innermost_index, is_one_ref, list_of,
};
pub(crate) use ref_text::{Field as StoredAnnotation, with_value};
use serde_json::Value as Json;
pub(crate) use v3::write as annotations;

use crate::diagnostic::{Code, Diagnostic, Mark};
use crate::object::Object;
use crate::object::known::RECORD;
use crate::path::FieldPath;
use crate::wording::clip;
use crate::yaml::{self, Node};

/// True for the key of an annotation that is a part of the record.
pub(crate) fn is_annotation(key: &str) -> bool {
    key == RECORD || key.starts_with(authors_part::PREFIX)
}

/// The keys of the object's annotations that hold its record.
pub(crate) fn annotation_keys<'a>(object: &Object<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    let entries = object.annotations().map(Node::entries).unwrap_or_default();
    entries
        .into_iter()
        .map(|(key, _)| key)
        .filter(|key| is_annotation(key))
}

pub(crate) fn read(object: &Object<'_>) -> Result<Record, Diagnostic> {
    let record = match object.annotation(RECORD) {
        Some(text) => parse(text, object),
        None => v3::read(Json::Null, Version::Three, object),
    };
    record.map_err(|error| {
        error.or_anchored(|| object.anchor(&FieldPath::annotation(RECORD), Mark::Field))
    })
}

fn parse(text: &str, object: &Object<'_>) -> Result<Record, Diagnostic> {
    let mut value = yaml::json_of(text, |_| false).map_err(|error| damaged(&error.message))?;
    let version = value
        .as_object_mut()
        .and_then(|map| map.shift_remove("version"));
    match version.ok_or_else(|| damaged("it has no `version`"))? {
        version if version == 1 => v1::read(value),
        version if version == 2 => v3::read(value, Version::Two, object),
        version if version == 3 => v3::read(value, Version::Three, object),
        version => {
            let message = format!(
                "the record has version {}, and this release reads only versions 1 to 3",
                clip(&version.to_string())
            );
            Err(Diagnostic::new(
                Code::InvalidRecord,
                message,
                "upgrade resolve-sinks",
            ))
        }
    }
}
