//! Writes values as YAML in random styles.

use fastrand::Rng;
use serde_json::{Map, Value as Json};

pub struct Writer<'r> {
    rng: &'r mut Rng,
    step: usize,
    uses_anchors: bool,
    anchors: Vec<Json>,
    comments: usize,
}

impl<'r> Writer<'r> {
    /// One document, ending in a line break.
    pub fn document(rng: &'r mut Rng, value: &Json) -> String {
        let mut writer = Self {
            step: [2, 2, 3, 4][rng.usize(..4)],
            uses_anchors: rng.u8(..3) == 0,
            anchors: Vec::new(),
            comments: 0,
            rng,
        };
        match writer.rng.u8(..10) {
            0 => format!("{value}\n"),
            1 => format!("{value:#}\n"),
            2 => format!("{}\n", writer.flow(value)),
            _ => writer.entries(value.as_object().unwrap(), 0),
        }
    }

    fn one_in(&mut self, count: u8) -> bool {
        self.rng.u8(..count) == 0
    }

    fn scalar(&mut self, value: &Json, in_flow: bool) -> String {
        let Some(text) = value.as_str() else {
            return value.to_string();
        };
        let is_plain =
            |c: char| c.is_alphanumeric() || "./-".contains(c) || (!in_flow && ":?=".contains(c));
        let can_be_plain = text.starts_with(|c: char| c.is_alphabetic() || c == '/')
            && text.chars().all(is_plain)
            && text != "no";
        match self.rng.u8(..8) {
            0 if !text.contains('\n') => format!("'{}'", text.replace('\'', "''")),
            2.. if can_be_plain => text.to_owned(),
            _ => value.to_string(),
        }
    }

    fn flow(&mut self, value: &Json) -> String {
        let (pad, comma) = [("", ", "), (" ", ", "), ("", ","), ("", " , ")][self.rng.usize(..4)];
        match value {
            Json::Object(map) => {
                let entries: Vec<String> = map
                    .iter()
                    .map(|(key, value)| {
                        format!(
                            "{}: {}",
                            self.scalar(&key.as_str().into(), true),
                            self.flow(value)
                        )
                    })
                    .collect();
                format!("{{{pad}{}{pad}}}", entries.join(comma))
            }
            Json::Array(items) => {
                format!(
                    "[{}]",
                    items
                        .iter()
                        .map(|item| self.flow(item))
                        .collect::<Vec<_>>()
                        .join(comma)
                )
            }
            _ => self.scalar(value, true),
        }
    }

    fn comment(&mut self) -> String {
        self.comments += 1;
        format!("# note é{}", self.comments)
    }

    fn line_end(&mut self) -> String {
        match self.rng.u8(..12) {
            0 => format!(" {}\n", self.comment()),
            1 => "  \n".to_owned(),
            _ => "\n".to_owned(),
        }
    }

    fn entries(&mut self, map: &Map<String, Json>, indent: usize) -> String {
        let mut out = String::new();
        for (key, value) in map {
            if !out.is_empty() && self.one_in(14) {
                out.push('\n');
            }
            if self.one_in(12) {
                out += &format!(
                    "{:1$}{2}\n",
                    "",
                    if self.one_in(4) { 0 } else { indent },
                    self.comment()
                );
            }
            out += &format!(
                "{:indent$}{}:{}",
                "",
                self.scalar(&key.as_str().into(), false),
                self.value(value, indent)
            );
        }
        out
    }

    /// What follows `key:`.
    fn value(&mut self, value: &Json, indent: usize) -> String {
        let is_full_map = value.as_object().is_some_and(|map| !map.is_empty());
        if let Some(anchor) = self.anchors.iter().position(|anchored| anchored == value) {
            return match self.one_in(3) {
                true => format!("\n{:1$}<<: *a{anchor}\n", "", indent + self.step),
                false => format!(" *a{anchor}{}", self.line_end()),
            };
        }
        let text = match value {
            Json::Null if self.one_in(2) => self.line_end(),
            Json::String(text) if text.ends_with('\n') && !self.one_in(4) => {
                format!(
                    " |\n{}",
                    text.lines()
                        .map(|line| format!("{:1$}{line}\n", "", indent + self.step))
                        .collect::<String>()
                )
            }
            Json::Object(map) if is_full_map && !self.one_in(5) => {
                self.line_end() + &self.entries(map, indent + self.step)
            }
            Json::Array(items) if !items.is_empty() && !self.one_in(5) => {
                let indent = if self.one_in(2) {
                    indent
                } else {
                    indent + self.step
                };
                self.line_end()
                    + &items
                        .iter()
                        .map(|item| self.item(item, indent))
                        .collect::<String>()
            }
            Json::Object(_) | Json::Array(_) => format!(" {}{}", self.flow(value), self.line_end()),
            _ => format!(" {}{}", self.scalar(value, false), self.line_end()),
        };
        if !is_full_map || !self.uses_anchors {
            return text;
        }
        self.anchors.push(value.clone());
        format!(" &a{}{text}", self.anchors.len() - 1)
    }

    fn item(&mut self, item: &Json, indent: usize) -> String {
        let Some(map) = item.as_object().filter(|_| !self.one_in(5)) else {
            return format!("{:indent$}- {}{}", "", self.flow(item), self.line_end());
        };
        let entries = self.entries(map, indent + 2);
        match entries.trim_start() {
            first if first.starts_with('#') || self.one_in(8) => {
                format!("{:indent$}-\n{entries}", "")
            }
            first => format!("{:indent$}- {first}", ""),
        }
    }
}

/// Joins documents into a file, with the marks and line ends that files really have.
pub fn file(rng: &mut Rng, documents: &[String]) -> String {
    let mut text = [
        "",
        "",
        "---\n",
        "%YAML 1.2\n---\n",
        "# header\n\n",
        "\u{feff}",
    ][rng.usize(..6)]
    .to_owned();
    for (number, document) in documents.iter().enumerate() {
        let between = [
            "---\n",
            "---\n",
            "...\n---\n",
            "---\n---\n",
            "---\n# nothing here\n---\n",
            "\n--- # next\n",
        ][rng.usize(..6)];
        text.extend([if number == 0 { "" } else { between }, document]);
    }
    // A block scalar's value depends on its last line break.
    if rng.u8(..4) == 0 && !documents.last().unwrap().contains('|') {
        text.pop();
    }
    match rng.u8(..6) {
        0 => text.replace('\n', "\r\n"),
        1 => text
            .split_inclusive('\n')
            .map(|line| {
                if rng.bool() {
                    line.replace('\n', "\r\n")
                } else {
                    line.to_owned()
                }
            })
            .collect(),
        _ => text,
    }
}
