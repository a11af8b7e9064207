//! What a template printed, piece by piece, and the text or URL that the pieces make.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::diagnostic::{Code, Diagnostic};
use crate::limits::MAX_RENDERED_BYTES;
use crate::path::Query;
use crate::url::{self, Url};
use crate::wording::clip;

pub(crate) const TOKEN_START: &str = "${sink";
/// All but RFC 3986's unreserved characters and `/`.
pub(super) const ENCODED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~')
    .remove(b'/');

pub(crate) fn token(number: usize) -> String {
    format!("{TOKEN_START}{number}}}")
}

/// A field that the applier will read.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct DeferredField {
    pub(crate) object: usize,
    pub(crate) path: Query,
}

impl DeferredField {
    /// The token that stands for this field, which is its place in `fields`.
    pub(crate) fn token_among(self, fields: &mut Vec<Self>) -> String {
        token(
            fields
                .iter()
                .position(|field| *field == self)
                .unwrap_or_else(|| {
                    fields.push(self);
                    fields.len() - 1
                }),
        )
    }
}

/// Where a piece came from.
#[derive(Debug, Clone, Default)]
pub(crate) struct Origin {
    pub(crate) expression: String,
    pub(crate) fields: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Treatment {
    Escaped,
    /// By `urlencode`: checked, but not encoded again.
    Encoded,
    /// Made from what `urlencode` gave, and perhaps more. Its `%XX`s stay.
    PartlyEncoded,
    Safe,
}

#[derive(Debug)]
pub(super) enum Piece {
    Literal(String),
    Value(String, Treatment, Origin),
    Deferred(DeferredField, Origin),
}

#[derive(Debug, Default)]
pub(crate) struct Output {
    pieces: Vec<Piece>,
    bytes: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Rendered {
    /// With a token for each deferred field.
    pub(crate) text: String,
    /// The parts of `text`. Those with no origin are the template's own words.
    pub(crate) parts: Vec<(String, Option<Origin>)>,
}

impl Output {
    pub(super) fn push(&mut self, piece: Piece) {
        self.bytes += match &piece {
            Piece::Literal(text) | Piece::Value(text, ..) => text.len(),
            Piece::Deferred(..) => TOKEN_START.len(),
        };
        match (self.pieces.last_mut(), piece) {
            (Some(Piece::Literal(before)), Piece::Literal(text)) => before.push_str(&text),
            (_, piece) => self.pieces.push(piece),
        }
    }

    pub(super) fn check_size(&self) -> Result<(), Diagnostic> {
        let too_long = || {
            Diagnostic::new(
                Code::TemplateFailed,
                format!(
                    "the result is over the limit of {} KiB",
                    MAX_RENDERED_BYTES >> 10
                ),
                "print less",
            )
        };
        (self.bytes <= MAX_RENDERED_BYTES)
            .then_some(())
            .ok_or_else(too_long)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    /// Drops the white space around the result.
    fn trim(&mut self) {
        if let Some(Piece::Literal(text)) = self.pieces.last_mut() {
            text.truncate(text.trim_end().len());
        }
        for piece in &mut self.pieces {
            let (Piece::Literal(text) | Piece::Value(text, ..)) = piece else {
                break;
            };
            *text = text.trim_start().to_owned();
            if !text.is_empty() {
                break;
            }
        }
    }

    /// The pieces side by side. Deferred fields are added to `deferred`.
    pub(crate) fn into_text(
        self,
        deferred: &mut Vec<DeferredField>,
    ) -> Result<Rendered, Diagnostic> {
        self.assemble(deferred, |_, text, _, _| Ok(text))
    }

    /// As `into_text`, but no printed value can change the shape of the URL.
    pub(crate) fn into_url(
        mut self,
        deferred: &mut Vec<DeferredField>,
    ) -> Result<Rendered, Diagnostic> {
        self.trim();
        let has_space = self.pieces.iter().any(
            |piece| matches!(piece, Piece::Literal(text) if text.contains(char::is_whitespace)),
        );
        let mut values_in_path = Vec::new();
        let mut rendered = self.assemble(deferred, |before, text, treatment, origin| {
            let escaped = escape(before, &text, treatment).map_err(|why| {
                let message = format!(
                    "`{}` is `{}`, which {why}",
                    clip(&origin.expression),
                    clip(&text)
                );
                Diagnostic::new(
                    Code::UnsafeValue,
                    message,
                    "correct the value, or opt out of this check with `| safe`",
                )
            })?;
            if treatment != Treatment::Safe && !before.is_empty() {
                values_in_path.push(before.len()..before.len() + escaped.len());
            }
            Ok(escaped)
        })?;
        rendered.text.truncate(rendered.text.trim_end().len());
        let text = &rendered.text;
        if dot_segments(text).any(|dots| {
            values_in_path
                .iter()
                .any(|value| value.start <= dots.end && dots.start <= value.end)
        }) {
            let message = format!(
                "a printed value makes a `.` or `..` segment in `{}`",
                clip(text)
            );
            return Err(Diagnostic::new(
                Code::UnsafeValue,
                message,
                "correct the value, or opt out of this check with `| safe`",
            ));
        }
        let invalid = |why: &str, help| {
            Diagnostic::new(
                Code::InvalidUrl,
                format!("the result, `{}`, is not a URL: {why}", clip(text)),
                help,
            )
        };
        url::check_made(text)
            .map_err(|why| invalid(&why, "make the template give `scheme://host/path`"))?;
        if has_space {
            return Err(invalid(
                "the template prints white space inside it",
                "remove it; `{{-` and `{%-` trim the space before a tag",
            ));
        }
        Ok(rendered)
    }

    fn assemble(
        self,
        deferred: &mut Vec<DeferredField>,
        mut treat: impl FnMut(&str, String, Treatment, &Origin) -> Result<String, Diagnostic>,
    ) -> Result<Rendered, Diagnostic> {
        let mut rendered = Rendered::default();
        let mut tokens = 0;
        for piece in self.pieces {
            let (text, origin) = match piece {
                Piece::Literal(text) => (text, None),
                Piece::Value(text, treatment, origin) => (
                    treat(&rendered.text, text, treatment, &origin)?,
                    Some(origin),
                ),
                Piece::Deferred(field, origin) => {
                    tokens += 1;
                    (field.token_among(deferred), Some(origin))
                }
            };
            rendered.text.push_str(&text);
            rendered.parts.push((text, origin));
        }
        if rendered.text.matches(TOKEN_START).count() != tokens {
            let message = format!(
                "the result, `{}`, holds text that looks like one of our tokens",
                clip(&rendered.text)
            );
            return Err(Diagnostic::new(
                Code::UnsafeValue,
                message,
                "print the deferred field itself, and leave the token to us",
            ));
        }
        Ok(rendered)
    }
}

/// `text` as it may stand after `before`, or why it may not.
fn escape(before: &str, text: &str, treatment: Treatment) -> Result<String, String> {
    if before.is_empty() || treatment == Treatment::Safe {
        return Ok(text.to_owned());
    }
    let encoded = || match treatment {
        Treatment::Encoded => text.to_owned(),
        Treatment::PartlyEncoded => encode_around_escapes(text),
        _ => utf8_percent_encode(text, ENCODED).to_string(),
    };
    let only = |allowed: &str, place: &str| match text
        .chars()
        .find(|c| !c.is_ascii_alphanumeric() && !allowed.contains(*c))
    {
        Some(c) => Err(format!("cannot stand in {place} because of {c:?}")),
        None => Ok(text.to_owned()),
    };
    let after_whole_url =
        url::starts_with_whole_url(before) || (before.starts_with("${") && !before.contains('/'));
    let rest = if after_whole_url {
        Some(before)
    } else {
        before.split_once("://").map(|(_, rest)| rest)
    };
    match rest {
        None => only("+-.", "a URL's scheme"),
        Some(rest) if rest.contains(['/', '?', '#']) || text.starts_with('/') => Ok(encoded()),
        Some(_) if text.is_empty() => Err("is empty, in a URL's host or port".to_owned()),
        // The deferred URL may end in its host or in its path, so the value must suit both.
        Some(_) if after_whole_url => only(".-_", "a URL straight after a deferred value"),
        Some(_) => only(".-_:[]", "a URL's host or port"),
    }
}

fn encode_around_escapes(text: &str) -> String {
    let pieces = text.split('%').enumerate().map(|(number, piece)| {
        let lead = match number {
            0 => "",
            _ if url::starts_with_hex_pair(piece) => "%",
            _ => "%25",
        };
        format!("{lead}{}", utf8_percent_encode(piece, ENCODED))
    });
    pieces.collect()
}

/// Where the path of `text` has a `.` or `..` segment.
fn dot_segments(text: &str) -> impl Iterator<Item = std::ops::Range<usize>> {
    let path = Url::split(text).path;
    let mut at = text.find(['?', '#']).unwrap_or(text.len()) - path.len();
    path.split('/').filter_map(move |segment| {
        at += segment.len() + 1;
        matches!(segment, "." | "..").then(|| at - segment.len() - 1..at - 1)
    })
}
