//! Writes new values as YAML, in a style that suits the place where they go.

use std::borrow::Cow;

use serde_json::Value as Json;

use crate::path::{Data, Shape};
use crate::yaml::scalar::{self, Quote};
use crate::yaml::value::Value;

/// The habits of the text around a new block value.
#[derive(Debug, Clone, Copy)]
pub(super) struct Block {
    pub(super) eol: &'static str,
    /// The column of the value's key.
    pub(super) column: usize,
    /// How far a nested value is indented.
    pub(super) step: usize,
    /// Whether a string of several lines may be a literal block.
    pub(super) literals: bool,
}

/// A value after `key:`: what goes on the key's line, and the lines below, each led by its break.
#[derive(Default)]
pub(super) struct BlockValue {
    pub(super) head: String,
    pub(super) below: String,
}

impl Block {
    pub(super) fn new_line(self) -> String {
        let mut line = String::with_capacity(self.eol.len() + self.column);
        line.push_str(self.eol);
        line.extend(std::iter::repeat_n(' ', self.column));
        line
    }

    fn deeper(self, by: usize) -> Self {
        Self {
            column: self.column + by,
            ..self
        }
    }

    pub(super) fn entry(self, key: &str, value: Value<'_>) -> String {
        self.quoted_entry(key, value, Quote::Least)
    }

    pub(super) fn quoted_entry(self, key: &str, value: Value<'_>, quote: Quote) -> String {
        let BlockValue { head, below } = self.value(value, quote);
        let key = scalar::inline(key, false, Quote::Least);
        [&*key, ":", &head, &below].concat()
    }

    pub(super) fn value(self, value: Value<'_>, quote: Quote) -> BlockValue {
        let mut out = BlockValue::default();
        let inner = self.deeper(self.step);
        for (key, value) in value.entries() {
            out.below
                .extend([inner.new_line(), inner.entry(key, value)]);
        }
        for item in value.items() {
            out.below += &(self.new_line() + &self.item(item));
        }
        if !out.below.is_empty() {
            return out;
        }
        let text = value.as_str().unwrap_or_default();
        match scalar::literal_header(text) {
            Some(header) if self.literals => {
                out.head = format!(" {header}");
                let new_line = inner.new_line();
                for line in text.split_terminator('\n') {
                    out.below += if line.is_empty() { self.eol } else { &new_line };
                    out.below += line;
                }
            }
            _ => out.head = [" ", &one_line(value, false, quote)].concat(),
        }
        out
    }

    fn item(self, item: Value<'_>) -> String {
        let inner = self.deeper(2);
        let entries = item.entries().into_iter();
        let entries: Vec<String> = entries
            .map(|(key, value)| inner.entry(key, value))
            .collect();
        if entries.is_empty() {
            format!("- {}", Flow::YAML.value(item, Quote::Least))
        } else {
            format!("- {}", entries.join(&inner.new_line()))
        }
    }
}

/// The habits of the text around a new value in a flow collection.
#[derive(Debug, Clone, Copy)]
pub(super) struct Flow {
    /// Write what JSON readers take too.
    pub(super) json: bool,
    /// A space follows `:` and `,`.
    pub(super) spaced: bool,
    /// Set where each entry has a line of its own.
    pub(super) lines: Option<Block>,
}

impl Flow {
    pub(super) const YAML: Self = Self {
        json: false,
        spaced: true,
        lines: None,
    };

    pub(super) fn separator(self) -> String {
        match self.lines {
            Some(lines) => format!(",{}", lines.new_line()),
            None => if self.spaced { ", " } else { "," }.to_owned(),
        }
    }

    pub(super) fn entry(self, key: &str, value: Value<'_>) -> String {
        self.quoted_entry(key, value, Quote::Least)
    }

    pub(super) fn quoted_entry(self, key: &str, value: Value<'_>, quote: Quote) -> String {
        let mut out = String::new();
        self.write_entry(&mut out, key, value, quote);
        out
    }

    fn write_entry(self, out: &mut String, key: &str, value: Value<'_>, quote: Quote) {
        out.push_str(&scalar::inline(key, true, self.quote(Quote::Least)));
        out.push_str(if self.spaced { ": " } else { ":" });
        self.write(out, value, quote);
    }

    fn quote(self, preferred: Quote) -> Quote {
        if self.json { Quote::Double } else { preferred }
    }

    pub(super) fn value(self, value: Value<'_>, quote: Quote) -> String {
        let mut out = String::new();
        self.write(&mut out, value, quote);
        out
    }

    fn write(self, out: &mut String, value: Value<'_>, quote: Quote) {
        let (open, close) = match value.shape() {
            Shape::Map => ('{', '}'),
            Shape::List => ('[', ']'),
            Shape::Scalar => return out.push_str(&one_line(value, true, self.quote(quote))),
        };
        let inner = Self {
            lines: self.lines.map(|lines| lines.deeper(lines.step)),
            ..self
        };
        let margin = |style: Self| style.lines.map(Block::new_line).unwrap_or_default();
        let (first, separator) = (margin(inner), inner.separator());
        out.push(open);
        let start = out.len();
        let lead = |out: &mut String| {
            *out += if out.len() == start {
                &first
            } else {
                &separator
            }
        };
        for (key, value) in value.entries() {
            lead(out);
            inner.write_entry(out, key, value, Quote::Least);
        }
        for item in value.items() {
            lead(out);
            inner.write(out, item, Quote::Least);
        }
        if out.len() > start {
            out.push_str(&margin(self));
        }
        out.push(close);
    }
}

/// The value with no line break in it. `in_flow` says whether it stands inside brackets.
pub(super) fn one_line(value: Value<'_>, in_flow: bool, quote: Quote) -> Cow<'_, str> {
    if let Some(text) = value.as_given_string() {
        return scalar::inline(text, in_flow, quote);
    }
    // Readers disagree on what `no` or `0644` is, so only the author's spelling keeps its meaning.
    if value.as_node().is_some_and(|node| node.is_plain())
        && let Some(word) = value.as_str().filter(|text| scalar::is_word(text))
    {
        return Cow::Borrowed(word);
    }
    Cow::Owned(match value.scalar(false) {
        Some(Json::String(text)) => scalar::inline(&text, in_flow, quote).into_owned(),
        Some(other) => other.to_string(),
        None => Flow::YAML.value(value, quote),
    })
}

/// The value on one line.
pub(crate) fn flow(value: &Json) -> String {
    Flow::YAML.value(value.into(), Quote::Least)
}

/// Adds `key: value` at `column` of a text that we generate. A map or a list goes on one line.
pub(crate) fn inline_field(out: &mut String, column: usize, key: &str, value: &Json) {
    if let Some(text) = value.as_str().filter(|text| !text.contains('\n')) {
        let [key, text] = [key, text].map(|it| scalar::inline(it, false, Quote::Least));
        out.extend(std::iter::repeat_n(' ', column));
        return out.extend([&*key, ": ", &text, "\n"]);
    }
    let style = Block {
        eol: "\n",
        column,
        step: 2,
        literals: true,
    };
    let entry = if value.is_string() {
        style.entry(key, value.into())
    } else {
        format!("{key}: {}", flow(value))
    };
    out.extend([&style.new_line()[1..], &entry, "\n"]);
}
