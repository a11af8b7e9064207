//! Text with holes where the applier will paste deferred fields.

use std::fmt;

use super::token::{find_placeholder, strip_token, token};
use crate::object::ObjectId;
use crate::path::Query;

/// A field that exists only after creation, which the applier will read.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct DeferredField {
    pub(crate) object: ObjectId,
    pub(crate) path: Query,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Piece {
    Known(String),
    Hole(DeferredField),
}

/// A `uri`, an `audience` or `CACerts`, before its holes are given tokens.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct PartialText {
    /// No known piece is empty, or next to another.
    pieces: Vec<Piece>,
    /// The first piece is a hole for a whole URL that has no path, query or fragment.
    starts_with_origin: bool,
}

impl PartialText {
    pub(crate) fn known(text: impl Into<String>) -> Self {
        Self::from_iter([Piece::Known(text.into())])
    }

    pub(crate) fn hole(field: DeferredField) -> Self {
        Self::from_iter([Piece::Hole(field)])
    }

    /// A hole for a URL that is known to end with its host or port, so that any `uri` can be joined to it.
    pub(crate) fn origin(field: DeferredField) -> Self {
        Self {
            starts_with_origin: true,
            ..Self::hole(field)
        }
    }

    pub(super) fn starts_with_origin(&self) -> bool {
        self.starts_with_origin
    }

    pub(crate) fn push(&mut self, piece: Piece) {
        match (self.pieces.last_mut(), piece) {
            (_, Piece::Known(text)) if text.is_empty() => {}
            (Some(Piece::Known(before)), Piece::Known(text)) => before.push_str(&text),
            (_, piece) => self.pieces.push(piece),
        }
    }

    pub(crate) fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// In order of appearance. A field that is printed twice comes twice.
    pub(crate) fn holes(&self) -> impl Iterator<Item = &DeferredField> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Known(_) => None,
            Piece::Hole(field) => Some(field),
        })
    }

    /// The text, if it has no hole.
    pub(crate) fn as_known(&self) -> Option<&str> {
        match &self.pieces[..] {
            [] => Some(""),
            [Piece::Known(text)] => Some(text),
            _ => None,
        }
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.as_known().is_some_and(|text| text.trim().is_empty())
    }

    /// Without the white space around it.
    pub(crate) fn trimmed(mut self) -> Self {
        if let Some(Piece::Known(text)) = self.pieces.first_mut() {
            text.drain(..text.len() - text.trim_start().len());
        }
        if let Some(Piece::Known(text)) = self.pieces.last_mut() {
            text.truncate(text.trim_end().len());
        }
        self.pieces
            .retain(|piece| !matches!(piece, Piece::Known(text) if text.is_empty()));
        self
    }

    /// The text, with what `filling` gives for each hole.
    pub(crate) fn fill(&self, mut filling: impl FnMut(&DeferredField) -> String) -> String {
        let mut filled = String::new();
        for piece in &self.pieces {
            match piece {
                Piece::Known(text) => filled.push_str(text),
                Piece::Hole(field) => filled.push_str(&filling(field)),
            }
        }
        filled
    }

    /// True if `written` is this text with a token in each hole, whatever the tokens' numbers.
    pub(crate) fn is_written_as(&self, written: &str) -> bool {
        let rest = self
            .pieces
            .iter()
            .try_fold(written, |rest, piece| match piece {
                Piece::Known(text) => rest.strip_prefix(text),
                Piece::Hole(_) => strip_token(rest),
            });
        rest == Some("")
    }

    /// The text with a stand-in for all that we cannot know: each hole, and each placeholder that
    /// the author left for a later tool. `stand_in` is given the text so far, and what it replaces.
    pub(super) fn sketch(&self, mut stand_in: impl FnMut(&str, &Piece) -> String) -> String {
        let mut sketch = String::new();
        for piece in &self.pieces {
            let Piece::Known(text) = piece else {
                sketch.push_str(&stand_in(&sketch, piece));
                continue;
            };
            let mut rest = text.as_str();
            while let Some(range) = find_placeholder(rest) {
                sketch.push_str(&rest[..range.start]);
                let placeholder = Piece::Known(rest[range.clone()].to_owned());
                sketch.push_str(&stand_in(&sketch, &placeholder));
                rest = &rest[range.end..];
            }
            sketch.push_str(rest);
        }
        sketch
    }

    /// The text with one letter for each thing that we cannot know, so that its punctuation can be read.
    pub(super) fn outline(&self) -> String {
        self.sketch(|_, _| "x".to_owned())
    }

    pub(super) fn starts_unknown(&self) -> bool {
        match self.pieces.first() {
            Some(Piece::Hole(_)) => true,
            Some(Piece::Known(text)) => find_placeholder(text).is_some_and(|at| at.start == 0),
            None => false,
        }
    }

    /// True if it starts with a hole that stands for a whole URL, and not for a scheme.
    pub(super) fn starts_with_whole_url(&self) -> bool {
        let is_scheme = |head: &str| head.ends_with(':');
        self.starts_unknown() && !self.outline().split('/').next().is_some_and(is_scheme)
    }
}

impl FromIterator<Piece> for PartialText {
    fn from_iter<I: IntoIterator<Item = Piece>>(pieces: I) -> Self {
        let mut text = Self::default();
        for piece in pieces {
            text.push(piece);
        }
        text
    }
}

/// For messages. Holes show as tokens, numbered in order of appearance.
impl fmt::Display for PartialText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut seen: Vec<DeferredField> = Vec::new();
        f.write_str(&self.fill(|field| {
            if !seen.contains(field) {
                seen.push(field.clone());
            }
            token(seen.iter().take_while(|other| *other != field).count())
        }))
    }
}

#[cfg(test)]
impl PartialText {
    /// `text` with a hole for each `<key>`.
    pub(super) fn example(text: &str) -> Self {
        let piece = |(number, text): (usize, &str)| match number % 2 {
            0 => Piece::Known(text.to_owned()),
            _ => Piece::Hole(DeferredField {
                object: ObjectId::new(0),
                path: Query(vec![crate::path::Step::Key(text.to_owned())]),
            }),
        };
        text.split(['<', '>']).enumerate().map(piece).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_keeps_its_number_in_a_message() {
        let text = PartialText::example(" <a>/<b>/<a>\n").trimmed();
        assert_eq!(text.to_string(), "${sink0}/${sink1}/${sink0}");
    }

    #[test]
    fn written_tokens_may_have_any_number() {
        let text = PartialText::example("http://h/<a>/x");
        assert!(text.is_written_as("http://h/${sink12}/x"));
        for other in ["http://h/${ref0}/x", "http://h/a/x", "http://h/${sink0}/xy"] {
            assert!(!text.is_written_as(other), "{other}");
        }
    }
}
