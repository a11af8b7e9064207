//! The lines of our annotation. The entries of a list's items have their order and no index, and a
//! blank line parts every two entries. So an edit to one item changes no line at or next to that
//! of another, and Git can merge two such edits.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde_json::Value as Json;

use super::model::{SinkRecord, damaged};
use crate::diagnostic::Diagnostic;
use crate::path::{FieldPath, Query, Step};
use crate::yaml;

/// Stands for an item that has no URL of ours.
const OTHER_ITEM: &str = "- {}";

/// A stored entry, with the path that it stands for.
pub(super) struct Placed {
    pub(super) path: FieldPath,
    pub(super) list_length: Option<usize>,
    pub(super) entry: Json,
}

/// The entries under one key, which starts with `$`.
pub(super) fn read(key: String, value: Json) -> Result<Vec<Placed>, Diagnostic> {
    let Json::Array(items) = value else {
        let path = FieldPath::try_from(key).map_err(|why| damaged(&why))?;
        return Ok(vec![Placed {
            path,
            list_length: None,
            entry: value,
        }]);
    };
    let pattern = Query::parse(&key).map_err(|why| damaged(&why))?;
    let path_at = |index: usize| {
        let mut query = pattern.clone();
        let wildcard = query.0.iter_mut().find(|step| **step == Step::Wildcard)?;
        *wildcard = Step::Index(index.try_into().ok()?);
        query.as_field()
    };
    let is_present = |item: &Json| item["paused"] != true;
    let length = items.iter().filter(|item| is_present(item)).count();
    let (mut placed, mut index) = (Vec::new(), 0);
    for entry in items {
        let path =
            path_at(index).ok_or_else(|| damaged(&format!("`{key}` is not the path of a list")))?;
        let list_length = is_present(&entry).then_some(length);
        index += usize::from(is_present(&entry));
        if entry.as_object().is_none_or(|keys| !keys.is_empty()) {
            placed.push(Placed {
                path,
                list_length,
                entry,
            });
        }
    }
    Ok(placed)
}

/// The text of the entries, each of which comes with its own.
pub(super) fn write(entries: Vec<(&SinkRecord, String)>) -> String {
    let mut groups: IndexMap<String, Vec<_>, FxBuildHasher> = IndexMap::default();
    for (sink, text) in entries {
        let mut query = Query::from(&sink.path);
        if let Some((depth, _)) = sink.in_list() {
            query.0[depth] = Step::Wildcard;
        }
        let group = groups.entry(query.to_string()).or_default();
        group.push((sink, text));
    }
    let texts = groups.into_iter().map(|(key, entries)| match &entries[0] {
        (sink, text) if sink.in_list().is_none() => format!("{}: {text}", quoted(key)),
        _ => format!("{}:\n{}", quoted(key), items(entries).join("\n\n")),
    });
    texts.collect::<Vec<_>>().join("\n\n")
}

fn items(mut entries: Vec<(&SinkRecord, String)>) -> Vec<String> {
    entries.sort_by_key(|(sink, _)| sink.place());
    let (mut lines, mut present) = (Vec::new(), 0);
    let others = |count| std::iter::repeat_n(OTHER_ITEM.to_owned(), count);
    for (sink, text) in &entries {
        let index = sink.in_list().map_or(0, |(_, index)| index);
        lines.extend(others(index.saturating_sub(present)));
        lines.push(format!("- {text}"));
        present = index + usize::from(!sink.is_commented_out);
    }
    let length = entries.iter().find_map(|(sink, _)| sink.list_length);
    lines.extend(others(length.unwrap_or(0).saturating_sub(present)));
    lines
}

/// Quoted only if it has more than keys and indices.
fn quoted(key: String) -> String {
    if key.contains(['\'', '"']) {
        yaml::flow(&key.into())
    } else {
        key
    }
}
