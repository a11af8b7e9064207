//! Writes new values as YAML, in a style that suits the place where they go.

use serde_json::Value as Json;

use super::scalar::{self, Quote};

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
        format!("{}{:2$}", self.eol, "", self.column)
    }

    fn deeper(self, by: usize) -> Self {
        Self {
            column: self.column + by,
            ..self
        }
    }

    pub(super) fn entry(self, key: &str, value: &Json) -> String {
        let BlockValue { head, below } = self.value(value, Quote::Least);
        format!("{}:{head}{below}", scalar::inline(key, false, Quote::Least))
    }

    pub(super) fn value(self, value: &Json, quote: Quote) -> BlockValue {
        let mut out = BlockValue::default();
        let inner = self.deeper(self.step);
        match value {
            Json::Object(map) if !map.is_empty() => {
                out.below = map
                    .iter()
                    .map(|(key, value)| inner.new_line() + &inner.entry(key, value))
                    .collect();
            }
            Json::Array(items) if !items.is_empty() => {
                out.below = items
                    .iter()
                    .map(|item| self.new_line() + &self.item(item))
                    .collect();
            }
            Json::String(text) => match scalar::literal_header(text).filter(|_| self.literals) {
                Some(header) => {
                    out.head = format!(" {header}");
                    let new_line = inner.new_line();
                    for line in text.split_terminator('\n') {
                        out.below
                            .extend([if line.is_empty() { self.eol } else { &new_line }, line]);
                    }
                }
                None => out.head = format!(" {}", scalar::inline(text, false, quote)),
            },
            _ => out.head = format!(" {value}"),
        }
        out
    }

    fn item(self, item: &Json) -> String {
        let inner = self.deeper(2);
        match item {
            Json::Object(map) if !map.is_empty() => {
                let entries: Vec<String> = map
                    .iter()
                    .map(|(key, value)| inner.entry(key, value))
                    .collect();
                format!("- {}", entries.join(&inner.new_line()))
            }
            _ => format!("- {}", flow(item)),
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

    pub(super) fn entry(self, key: &str, value: &Json) -> String {
        let space = if self.spaced { " " } else { "" };
        format!(
            "{}:{space}{}",
            self.string(key, Quote::Least),
            self.value(value, Quote::Least)
        )
    }

    fn string(self, text: &str, quote: Quote) -> String {
        scalar::inline(text, true, if self.json { Quote::Double } else { quote }).into_owned()
    }

    pub(super) fn value(self, value: &Json, quote: Quote) -> String {
        let inner = Self {
            lines: self.lines.map(|lines| lines.deeper(lines.step)),
            ..self
        };
        let (open, close, children): (char, char, Vec<String>) = match value {
            Json::Object(map) => (
                '{',
                '}',
                map.iter()
                    .map(|(key, value)| inner.entry(key, value))
                    .collect(),
            ),
            Json::Array(items) => (
                '[',
                ']',
                items
                    .iter()
                    .map(|item| inner.value(item, Quote::Least))
                    .collect(),
            ),
            Json::String(text) => return self.string(text, quote),
            _ => return value.to_string(),
        };
        let margin = |style: Self| {
            style
                .lines
                .filter(|_| !children.is_empty())
                .map(Block::new_line)
                .unwrap_or_default()
        };
        format!(
            "{open}{}{}{}{close}",
            margin(inner),
            children.join(&inner.separator()),
            margin(self)
        )
    }
}

/// The value on one line.
pub(crate) fn flow(value: &Json) -> String {
    Flow::YAML.value(value, Quote::Least)
}

/// Adds `key: value` at `column` of a text that we generate. A map or a list goes on one line.
pub(crate) fn inline_field(out: &mut String, column: usize, key: &str, value: &Json) {
    let style = Block {
        eol: "\n",
        column,
        step: 2,
        literals: true,
    };
    let entry = if value.is_string() {
        style.entry(key, value)
    } else {
        format!("{key}: {}", flow(value))
    };
    out.extend([&style.new_line()[1..], &entry, "\n"]);
}
