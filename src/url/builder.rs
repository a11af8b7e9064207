//! Puts a URL together so that no printed value can change its shape.

use std::ops::Range;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::partial::{PartialText, Piece};
use super::parts::{Url, starts_with_hex_pair};

/// All but RFC 3986's unreserved characters and `/`.
const ENCODED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~')
    .remove(b'/');

pub(crate) fn percent_encoded(text: &str) -> String {
    utf8_percent_encode(text, ENCODED).to_string()
}

/// How much escaping a value still needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Treatment {
    Escaped,
    /// By `urlencode`: checked, but not encoded again.
    Encoded,
    /// Made from what `urlencode` gave, and perhaps more. Its `%XX`s stay.
    PartlyEncoded,
    Safe,
}

/// The part of a URL in which the next value will land.
enum Zone {
    Scheme,
    Authority,
    /// Straight after a deferred URL, which may end in its host or in its path.
    AfterWholeUrl,
    /// The path, the query or the fragment.
    Rest,
}

#[derive(Default)]
pub(crate) struct UrlBuilder {
    url: PartialText,
    /// Where the escaped values are, in the outline of `url`.
    values: Vec<Range<usize>>,
}

impl UrlBuilder {
    /// Adds the template's own words, or a hole.
    pub(crate) fn push(&mut self, piece: Piece) {
        self.url.push(piece);
    }

    /// Adds a printed value and returns it as escaped, or says why it cannot stand here.
    pub(crate) fn push_value(
        &mut self,
        text: &str,
        treatment: Treatment,
    ) -> Result<String, String> {
        let mut escaped = text.to_owned();
        if treatment != Treatment::Safe && !self.url.pieces().is_empty() {
            let before = self.url.outline();
            escaped = escape(self.zone(&before), text, treatment)?;
            self.values.push(before.len()..before.len() + escaped.len());
        }
        self.url.push(Piece::Known(escaped.clone()));
        Ok(escaped)
    }

    fn zone(&self, outline: &str) -> Zone {
        let is_whole_url = self.url.starts_with_whole_url()
            || (self.url.starts_unknown() && !outline.contains('/'));
        let has_ended = |authority: &str| authority.contains(['/', '?', '#']);
        match outline.split_once("://") {
            _ if is_whole_url && has_ended(outline) => Zone::Rest,
            _ if is_whole_url => Zone::AfterWholeUrl,
            Some((_, rest)) if has_ended(rest) => Zone::Rest,
            Some(_) => Zone::Authority,
            None => Zone::Scheme,
        }
    }

    /// True if a value is, or borders on, a `.` or `..` segment of the path.
    pub(crate) fn has_dot_segment(&self) -> bool {
        let outline = self.url.outline();
        let outline = outline.trim_end();
        let path = Url::split(outline).path;
        let mut start = outline.find(['?', '#']).unwrap_or(outline.len()) - path.len();
        for segment in path.split('/') {
            let end = start + segment.len();
            let touches = |value: &Range<usize>| value.start <= end && start <= value.end;
            if matches!(segment, "." | "..") && self.values.iter().any(touches) {
                return true;
            }
            start = end + 1;
        }
        false
    }

    pub(crate) fn finish(self) -> PartialText {
        self.url.trimmed()
    }
}

fn escape(zone: Zone, text: &str, treatment: Treatment) -> Result<String, String> {
    let only = |allowed: &str, place: &str| {
        let is_refused = |c: &char| !c.is_ascii_alphanumeric() && !allowed.contains(*c);
        match text.chars().find(is_refused) {
            Some(c) => Err(format!("cannot stand in {place} because of {c:?}")),
            None => Ok(text.to_owned()),
        }
    };
    match zone {
        Zone::Scheme => only("+-.", "a URL's scheme"),
        Zone::Rest => Ok(encode(text, treatment)),
        _ if text.starts_with('/') => Ok(encode(text, treatment)),
        _ if text.is_empty() => Err("is empty, in a URL's host or port".to_owned()),
        Zone::AfterWholeUrl => only(".-_", "a URL straight after a deferred value"),
        Zone::Authority => only(".-_:[]", "a URL's host or port"),
    }
}

fn encode(text: &str, treatment: Treatment) -> String {
    match treatment {
        Treatment::Encoded | Treatment::Safe => text.to_owned(),
        Treatment::PartlyEncoded => encode_around_escapes(text),
        Treatment::Escaped => percent_encoded(text),
    }
}

fn encode_around_escapes(text: &str) -> String {
    let mut pieces = text.split('%');
    let mut encoded = percent_encoded(pieces.next().unwrap_or_default());
    for piece in pieces {
        encoded.push_str(if starts_with_hex_pair(piece) {
            "%"
        } else {
            "%25"
        });
        encoded.push_str(&percent_encoded(piece));
    }
    encoded
}
