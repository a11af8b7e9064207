//! Points at a word in a file that need not be YAML.

use std::ops::Range;

use crate::diagnostic::Location;
use crate::object::{File, Source, may_hold_secret};
use crate::yaml::Lines;

/// The first place where `word` stands by itself.
pub(crate) fn find(file: &File, word: &str) -> Option<Location> {
    let text = str::from_utf8(&file.bytes)
        .ok()
        .filter(|_| !word.is_empty())?;
    let is_in_name = |c: char| c.is_alphanumeric() || "-_./".contains(c);
    let (start, _) = text.match_indices(word).find(|(at, _)| {
        !text[..*at].ends_with(is_in_name) && !text[at + word.len()..].starts_with(is_in_name)
    })?;
    Some(locate(&file.name, text, start..start + word.len()))
}

pub(crate) fn locate(name: &str, text: &str, span: Range<usize>) -> Location {
    let (mut position, _) = Lines::new(text).position(text, span.clone());
    if may_hold_secret(text) {
        // A parsed file knows which of its lines hold a Secret's values.
        match Source::parse(File::new(name, text)) {
            Ok(source) if source.tree.text() == text => return source.locate(span),
            _ => position.hide_text(),
        }
    }
    Location {
        position: Some(position),
        ..Location::file(name)
    }
}
