//! The part of a Destination's record that says what its author wrote.

use serde_json::Value as Json;

use crate::object::{Object, is_text};
use crate::path::{FieldPath, Segment};
use crate::record::SinkRecord;
use crate::site::{Destination, RecordMatch};
use crate::yaml::{self, Edit, Excerpt, Spelling};

pub(super) fn authored(holder: &Object<'_>, destination: &Destination<'_>) -> SinkRecord {
    let node = destination.node;
    let mut sink = destination.recorded.clone().unwrap_or_default();
    let has_our_uri = destination.recorded.is_some()
        && (destination.record_match == RecordMatch::Doubtful
            || destination.written_uri() == Some(&sink.uri));
    if !has_our_uri {
        let spelling = Spelling::of(holder.node, &destination.path.key("uri"));
        sink.relative_spelling =
            spelling.filter(|spelling| Some(&spelling.0) != destination.uri.as_ref());
        sink.relative.clone_from(&destination.uri);
    }
    let reference = destination.reference.clone().unwrap_or_default();
    let excerpt = match destination.record_match {
        RecordMatch::Unrecorded | RecordMatch::Retargeted
            if has_our_uri || node.get("uri").is_none() =>
        {
            Excerpt::replaced(node, "ref").unwrap_or_default()
        }
        RecordMatch::Unrecorded | RecordMatch::Retargeted => {
            Excerpt::removed(node, "ref").unwrap_or_default()
        }
        RecordMatch::Patched => {
            let text = patched(&sink.was, &reference)
                .unwrap_or_else(|| format!("ref: {}", yaml::flow(&reference)));
            Excerpt {
                text,
                exact: None,
                ..sink.excerpt()
            }
        }
        RecordMatch::Ours | RecordMatch::NewUri | RecordMatch::Doubtful => {
            sink.reference = sink.reference.map(|_| reference);
            return sink;
        }
    };
    sink.set_excerpt(excerpt);
    sink.reference = None;
    if sink.recorded_reference().as_ref() != Some(&reference) {
        sink.reference = Some(reference);
    }
    sink
}

/// The recorded text of a ref, edited to have the value `reference`. Its comments stay.
fn patched(text: &str, reference: &Json) -> Option<String> {
    let old = yaml::json_of(text, is_text).ok()?;
    let (old, new) = (old["ref"].as_object()?, reference.as_object()?);
    let at = |key: &str| FieldPath::of(&["ref"]).child(Segment::key(key));
    let mut edits: Vec<Edit> = old
        .keys()
        .filter(|key| !new.contains_key(*key))
        .map(|key| Edit::remove(at(key)))
        .collect();
    for (key, value) in new {
        if old.get(key) != Some(value) {
            edits.push(Edit::set(at(key), value.clone()));
        }
    }
    yaml::edit_text(text, &edits)
}
