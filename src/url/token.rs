//! The syntax of the tokens that stand for deferred fields, and of other tools' placeholders.

use std::ops::Range;

const START: &str = "${sink";

pub(crate) fn token(number: usize) -> String {
    format!("{START}{number}}}")
}

pub(crate) fn has_token(text: &str) -> bool {
    tokens_in(text).next().is_some()
}

pub(crate) fn tokens_in(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices(START).filter_map(|(start, _)| {
        let rest = strip_token(&text[start..])?;
        Some(&text[start..text.len() - rest.len()])
    })
}

/// True if `text` holds a token, or the start of one.
pub(crate) fn resembles_token(text: &str) -> bool {
    text.contains(START)
}

/// What follows the token that `text` starts with.
pub(super) fn strip_token(text: &str) -> Option<&str> {
    let (digits, rest) = text.strip_prefix(START)?.split_once('}')?;
    digits.parse::<usize>().ok().map(|_| rest)
}

/// The first `${…}` in `text`. An author may leave one for a later tool, such as Flux, to fill.
pub(super) fn find_placeholder(text: &str) -> Option<Range<usize>> {
    let start = text.find("${")?;
    let length = text[start..].find('}')? + 1;
    Some(start..start + length)
}
