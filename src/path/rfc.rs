//! Filters, slices and unions as RFC 9535 means them. `jsonpath-rust` evaluates them.

use jsonpath_rust::parser::model::JpQuery;
use jsonpath_rust::parser::parse_json_path;
use jsonpath_rust::query::js_path_process;
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::data::Data;
use super::field::{FieldPath, Segment};
use super::scan::{closing_bracket, quoted_key, unquoted};

const FUNCTIONS: &[&str] = &["match", "search", "count", "value"];

/// What stands between one pair of brackets, compiled.
#[derive(Debug)]
pub(super) struct RfcSelector {
    text: String,
    query: JpQuery,
    /// The fields of each candidate that a filter reads.
    pub(super) reads: Vec<FieldPath>,
}

impl RfcSelector {
    pub(super) fn new(text: &str) -> Result<Self, String> {
        Ok(Self {
            text: text.to_owned(),
            query: parse_json_path(&format!("$[{text}]")).map_err(|_| unreadable(text))?,
            reads: Vec::new(),
        })
    }

    /// A condition may also write `@.dash-key` and `@.0`, which the RFC lacks.
    pub(super) fn filter(condition: &str) -> Result<Self, String> {
        let (mut text, mut reads) = (String::from("?"), Vec::new());
        let mut copied = 0;
        for (offset, c) in unquoted(condition) {
            if offset < copied {
                continue;
            }
            // Each of these can make the work grow faster than the data.
            if matches!(c, '$' | '?') || condition[offset..].starts_with("..") {
                let why = "a filter may read only fields of `@`, with no `$`, `..` or inner filter";
                return Err(why.to_owned());
            }
            if c == '@' {
                text.push_str(&condition[copied..=offset]);
                let (mut read, mut rest) = (FieldPath::default(), &condition[offset + 1..]);
                while let Some((segment, after)) = first_segment(rest) {
                    text.push_str(&bracketed(&segment));
                    read.0.push(segment);
                    rest = after;
                }
                reads.push(read);
                copied = condition.len() - rest.len();
            }
        }
        text.push_str(&condition[copied..]);
        let calls = |name: &&str| condition.contains(&format!("{name}("));
        if FUNCTIONS.iter().any(calls) && condition.contains('{') {
            return Err("a regular expression in a filter may not repeat with `{n}`".to_owned());
        }
        Ok(Self {
            reads,
            ..Self::new(&text)?
        })
    }

    pub(super) fn select<D: Data>(&self, value: D) -> Result<Vec<(Segment, D)>, String> {
        let json = value.to_json();
        let matches = js_path_process(&self.query, &json).map_err(|_| unreadable(&self.text))?;
        // Addresses identify the matches exactly. The crate's paths would have to be unescaped.
        let addresses = (&json).children().into_iter();
        let by_address: FxHashMap<*const Json, (Segment, D)> = addresses
            .map(|(_, child)| std::ptr::from_ref(child))
            .zip(value.children())
            .collect();
        let located = matches
            .into_iter()
            .filter_map(|found| by_address.get(&std::ptr::from_ref(found.val)).cloned());
        Ok(located.collect())
    }
}

fn unreadable(text: &str) -> String {
    format!("`[{text}]` is not a filter, slice or union that can be evaluated offline")
}

/// The key or the index from the front that `text` starts with, and the text after it.
fn first_segment(text: &str) -> Option<(Segment, &str)> {
    let is_name = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
    let (name, rest) = if let Some(after) = text.strip_prefix('.') {
        after.split_at(after.find(|c| !is_name(c)).unwrap_or(after.len()))
    } else if text.starts_with('[') {
        let end = closing_bracket(text).ok()?;
        (text[1..end].trim(), &text[end + 1..])
    } else {
        return None;
    };
    let segment = match name.parse::<i64>() {
        Ok(index) => Segment::Index(index.try_into().ok()?),
        Err(_) if !name.is_empty() && name.chars().all(is_name) => Segment::key(name),
        Err(_) => Segment::key(&quoted_key(name)?),
    };
    Some((segment, rest))
}

fn bracketed(segment: &Segment) -> String {
    match segment {
        Segment::Index(index) => format!("[{index}]"),
        Segment::Key(key) if key.contains(['\'', '\\']) => format!("[{}]", Json::from(&**key)),
        Segment::Key(key) => format!("['{key}']"),
    }
}
