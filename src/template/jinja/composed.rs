//! Text that a template puts together before it prints it.
//!
//! The engine's strings cannot carry a mark, so the parts of each such text are kept here, and are
//! found again by the text itself. Its values can then be escaped as if printed one by one.

use std::ops::Range;
use std::sync::Arc;

use minijinja::{Error, State, Value};
use rustc_hash::FxHashMap;

use crate::url::{self, Treatment};

/// Where a part of a text came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum FragmentRole {
    /// The template's own words, between the tags of a block or a macro.
    Words,
    /// A string that is written in an expression.
    Constant,
    /// A part of a value that `format` or `replace` has put other values into.
    Frame,
    Value(Treatment),
}

#[derive(Debug, Clone)]
pub(super) struct Fragment {
    pub(super) text: String,
    pub(super) role: FragmentRole,
}

impl Fragment {
    pub(super) fn new(text: impl Into<String>, role: FragmentRole) -> Self {
        Self {
            text: text.into(),
            role,
        }
    }

    pub(super) fn is_value(&self) -> bool {
        matches!(self.role, FragmentRole::Value(_))
    }
}

/// True for text that needs no escaping, and cannot change a URL's shape wherever it stands.
pub(super) fn is_inert(text: &str) -> bool {
    url::is_host_text(text) && text.bytes().any(|b| b != b'.')
}

#[derive(Debug, Clone, Default)]
pub(super) struct Composed(pub(super) Vec<Fragment>);

impl Composed {
    pub(super) fn of(text: impl Into<String>, role: FragmentRole) -> Self {
        Self(vec![Fragment::new(text, role)])
    }

    pub(super) fn text(&self) -> String {
        self.0.iter().map(|part| part.text.as_str()).collect()
    }

    pub(super) fn append(&mut self, more: Self) {
        let is_start = self.0.iter().all(|part| part.text.trim().is_empty());
        for mut part in more.0 {
            // Only a value that comes first may give a URL its shape.
            if part.role == FragmentRole::Frame && !is_start {
                part.role = FragmentRole::Value(Treatment::Escaped);
            }
            self.0.push(part);
        }
    }

    fn slice(&self, range: &Range<usize>) -> Self {
        let (mut parts, mut start) = (Vec::new(), 0);
        for part in &self.0 {
            let end = start + part.text.len();
            let (from, to) = (range.start.max(start), range.end.min(end));
            if from < to || (from == to && part.text.is_empty()) {
                parts.push(Fragment::new(
                    &part.text[from - start..to - start],
                    part.role,
                ));
            }
            start = end;
        }
        Self(parts)
    }

    /// True if, in the middle of a URL, its parts must be printed one by one: a block has written
    /// URL syntax around a value, or one part has opted out of escaping.
    pub(super) fn has_syntax_of_its_own(&self) -> bool {
        let words = || {
            self.0
                .iter()
                .filter(|part| part.role == FragmentRole::Words)
        };
        let has_syntax = words().any(|part| part.text.contains(['/', '?', '#', '&', '=']));
        let is_prose = words().any(|part| part.text.contains(char::is_whitespace));
        let has_safe_part = self
            .0
            .iter()
            .any(|part| part.role == FragmentRole::Value(Treatment::Safe));
        !is_prose && (has_safe_part || (has_syntax && self.0.iter().any(Fragment::is_value)))
    }

    /// Each part with the escaping that it needs. Where the text starts a URL, the strings that
    /// are written in the template give it its shape. Anywhere else they are values too.
    pub(super) fn treated(&self, starts_url: bool) -> Vec<(&str, Treatment)> {
        let mut parts = Vec::with_capacity(self.0.len());
        for (at, part) in self.0.iter().enumerate() {
            let treatment = match part.role {
                _ if part.text.is_empty() && self.is_affix(at) => continue,
                FragmentRole::Words => Treatment::Safe,
                FragmentRole::Constant | FragmentRole::Frame if starts_url => Treatment::Safe,
                FragmentRole::Value(Treatment::Untraceable) if !starts_url => Treatment::Escaped,
                FragmentRole::Constant | FragmentRole::Frame => Treatment::Escaped,
                FragmentRole::Value(treatment) => treatment,
            };
            parts.push((part.text.as_str(), treatment));
        }
        parts
    }

    /// True if the part at `at` is next to a letter or a digit, so that a host is whole without it.
    fn is_affix(&self, at: usize) -> bool {
        let before = self.0[..at]
            .iter()
            .rev()
            .find_map(|part| part.text.chars().next_back());
        let after = self.0[at + 1..]
            .iter()
            .find_map(|part| part.text.chars().next());
        before.is_some_and(char::is_alphanumeric) || after.is_some_and(char::is_alphanumeric)
    }
}

/// The strings that are written in a template. They are known by their address, since a field
/// may hold the same text.
#[derive(Debug, Clone, Default)]
pub(crate) struct Constants(FxHashMap<usize, Arc<str>>);

pub(super) fn address_of(text: &str) -> usize {
    text.as_ptr().addr()
}

impl Constants {
    /// The value to compile into the template.
    pub(super) fn add(&mut self, text: &str) -> Value {
        let shared: Arc<str> = text.into();
        self.0.insert(address_of(&shared), Arc::clone(&shared));
        Value::from(shared)
    }

    pub(super) fn add_all(&mut self, other: &Self) {
        self.0.extend(other.0.clone());
    }
}

/// What one render has put together so far.
#[derive(Default)]
pub(super) struct Compositions {
    constants: Arc<Constants>,
    made: Vec<(String, Composed)>,
    /// What `urlencode` has given.
    encoded: Vec<String>,
}

impl Compositions {
    pub(super) fn new(constants: Arc<Constants>) -> Self {
        Self {
            constants,
            ..Self::default()
        }
    }

    pub(super) fn note_encoded(&mut self, text: &str) {
        self.encoded.push(text.to_owned());
    }

    pub(super) fn note(&mut self, state: &State, composed: Composed) -> Result<(), Error> {
        state.consume_fuel(composed.0.len() as u64 / 16)?;
        let text = composed.text();
        if !is_inert(&text) {
            self.made.push((text, composed));
        }
        Ok(())
    }

    /// How to escape `value` as a whole. `text` is how it prints.
    pub(super) fn treatment(&self, value: &Value, text: &str) -> Treatment {
        if value.is_safe() {
            Treatment::Safe
        } else if self.encoded.is_empty() {
            Treatment::Escaped
        } else if self.encoded.iter().any(|encoded| encoded == text) {
            Treatment::Encoded
        } else {
            Treatment::PartlyEncoded
        }
    }

    /// The parts of `value`, which prints as `text`.
    pub(super) fn parts_of(
        &self,
        state: &State,
        value: &Value,
        text: &str,
    ) -> Result<Composed, Error> {
        let is_constant = |text| self.constants.0.contains_key(&address_of(text));
        if !value.is_safe() && value.as_str().is_some_and(is_constant) {
            return Ok(Composed::of(text, FragmentRole::Constant));
        }
        let treatment = self.treatment(value, text);
        let is_whole = matches!(treatment, Treatment::Safe | Treatment::Encoded)
            || text.is_empty()
            || is_inert(text);
        if !is_whole && let Some(composed) = self.find(state, text)? {
            return Ok(composed);
        }
        Ok(Composed::of(text, FragmentRole::Value(treatment)))
    }

    /// The latest text that is `text`, or that it was cut from, as by `trim` or a slice.
    fn find(&self, state: &State, text: &str) -> Result<Option<Composed>, Error> {
        const BYTES_PER_FUEL: usize = 1024;
        let mut searched = 0;
        for (made, composed) in self.made.iter().rev() {
            searched += made.len() + 32;
            state.consume_fuel((searched / BYTES_PER_FUEL) as u64)?;
            searched %= BYTES_PER_FUEL;
            let Some(start) = made.find(text) else {
                continue;
            };
            let found = composed.slice(&(start..start + text.len()));
            // A value such as `/` is not the template's own just because its words hold one too.
            let is_mixed =
                |part: &Fragment| part.role == FragmentRole::Value(Treatment::Untraceable);
            let filled = found.0.iter().filter(|part| !part.text.is_empty()).count();
            if made == text || filled > 1 || found.0.iter().any(is_mixed) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }
}
