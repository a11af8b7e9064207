//! A map entry that was cut out of a file, kept so that it can be put back byte for byte.

use serde_json::Value as Json;

use super::emit::Flow;
use super::layout::removal_range;
use super::splice::Splice;
use crate::path::FieldPath;
use crate::yaml::lines;
use crate::yaml::scalar::Quote;
use crate::yaml::tree::{MapEntry, Node, NodeKind, Tree};
use crate::yaml::value::IsText;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Excerpt {
    /// The entry, with no indent and with LF line ends, so that it survives reformatting.
    pub(crate) text: String,
    /// The very bytes that were cut, where `text` would not give them back.
    pub(crate) exact: Option<String>,
    /// Its place among the entries, if nothing took its place.
    pub(crate) index: Option<usize>,
    /// How many lines lay between it and the entry before (for the first: the entry after).
    pub(crate) gap: usize,
}

impl Excerpt {
    /// The entry `key` of `map`, which another entry is about to replace.
    pub(crate) fn replaced(map: Node<'_>, key: &str) -> Option<Self> {
        let entry = map.entry(key)?;
        let cut = &map.text[entry.replaced_range()];
        let mut excerpt = Self {
            text: portable(cut, entry.map),
            ..Self::default()
        };
        excerpt.exact = (localized(&excerpt.text, entry.map) != cut).then(|| cut.to_owned());
        Some(excerpt)
    }

    /// The entry `key` of `map`, which is about to be removed.
    pub(crate) fn removed(map: Node<'_>, key: &str) -> Option<Self> {
        let entry = map.entry(key)?;
        let (map, text) = (entry.map, map.text);
        let entries: Vec<MapEntry<'_>> = map.own_entries().collect();
        let removed: Vec<bool> = entries
            .iter()
            .map(|other| other.key.id == entry.key.id)
            .collect();
        let index = removed.iter().position(|&gone| gone)?;
        let range = removal_range(&entries, index, &removed);
        let end = if map.is_flow() {
            entry.value.span().end
        } else {
            entry.last_line_end()
        };
        let between = match index {
            _ if map.is_flow() => "",
            0 => &text[range.end..entries.get(1)?.start()],
            _ => text.get(entries[index - 1].last_line_end()..range.start)?,
        };
        let mut excerpt = Self {
            text: portable(&text[entry.start()..end], map),
            exact: None,
            index: Some(index),
            gap: lines::count_breaks(between),
        };
        let is_last = index + 1 == entries.len();
        let cut = &text[range];
        excerpt.exact = (framed(&localized(&excerpt.text, map), map, index, is_last) != cut)
            .then(|| cut.to_owned());
        Some(excerpt)
    }

    /// The entry's value, at `path`. Its aliases are looked up among the anchors of `object`, if one is given.
    pub(crate) fn value_at(
        &self,
        object: Option<Node<'_>>,
        path: &FieldPath,
        is_text: IsText,
    ) -> Option<Json> {
        let mut text = String::new();
        if let Some(object) = object {
            for anchor in object.anchors() {
                if self.text.contains(&format!("*{}", anchor.name)) {
                    let value = Flow::YAML.value(object.with_id(anchor.node).into(), Quote::Least);
                    text.push_str(&format!("- &{} {value}\n", anchor.name));
                }
            }
        }
        // Braces let it parse whether it came from a block map or from a flow map.
        let as_block = format!("{text}- {}\n", self.text.replace('\n', "\n  "));
        text.push_str(&format!("- {{{}\n  }}\n", self.text));
        let last_value = |text: &str| {
            let tree = Tree::parse_unambiguous(text).ok()?;
            let (_, value) = *tree.documents().next()?.items().last()?.entries().first()?;
            Some(value.to_json_at(path, is_text))
        };
        last_value(&as_block).or_else(|| last_value(&text))
    }

    pub(super) fn ends_in_comment(&self) -> bool {
        let tree = Tree::parse_unambiguous(&self.text).ok();
        tree.is_some_and(|tree| {
            tree.comments()
                .last()
                .is_some_and(|last| last.end >= self.text.len())
        })
    }

    /// The text that takes the place of another entry of `map`.
    pub(super) fn replacement(&self, map: Node<'_>) -> String {
        let usual = localized(&self.text, map);
        match self.index {
            None => self.exact_or(usual, map),
            Some(_) => usual,
        }
    }

    fn exact_or(&self, usual: String, map: Node<'_>) -> String {
        let Some(exact) = &self.exact else {
            return usual;
        };
        let converted = map.with_own_breaks(exact);
        // Bytes that were saved for their line ends alone differed from the file's from the start.
        if converted == usual {
            exact.clone()
        } else {
            converted
        }
    }

    /// Puts the entry back among `entries`, of which all but `removed` stay.
    pub(super) fn insertion(&self, entries: &[MapEntry<'_>], removed: &[bool]) -> Option<Splice> {
        let staying: Vec<MapEntry<'_>> = entries
            .iter()
            .zip(removed)
            .filter(|(_, gone)| !**gone)
            .map(|(entry, _)| *entry)
            .collect();
        let (first, index) = (staying.first()?, self.index.unwrap_or(0).min(staying.len()));
        let (map, text) = (first.map, first.map.text);
        let at = if map.is_flow() {
            staying
                .get(index)
                .map_or_else(|| staying[index - 1].value.span().end, |next| next.start())
        } else if index > 0 {
            let down = |at: usize| Some(lines::line_end(text, lines::next_line(text, at)?));
            (0..self.gap).try_fold(staying[index - 1].last_line_end(), |at, _| down(at))?
        } else if first.starts_line() {
            (0..self.gap).try_fold(lines::line_start(text, first.start()), |at, _| {
                lines::previous_line(text, at)
            })?
        } else {
            first.start()
        };
        let is_last = index == staying.len();
        let usual = framed(&localized(&self.text, map), map, index, is_last);
        // The bytes of an entry that was replaced have no separator.
        let text = match self.index {
            Some(_) => self.exact_or(usual, map),
            None => usual,
        };
        Some(Splice::insert(at, text))
    }
}

/// The line break and the indent that the entries of `map` have.
fn margin(map: Node<'_>) -> (&'static str, usize) {
    let first = map.written_children().next().unwrap_or(map).span().start;
    let has_column = map.kind() == NodeKind::BlockMap || lines::starts_line(map.text, first);
    // Comments and blank lines above the first entry change when that is cut. What is above them does not.
    let mut top = first;
    while lines::starts_line(map.text, first)
        && let Some(above) = lines::previous_line(map.text, top)
            .filter(|&above| lines::is_blank_or_comment(map.text, above))
    {
        top = above;
    }
    (
        lines::eol_near(map.text, top),
        if has_column {
            lines::column(map.text, first)
        } else {
            0
        },
    )
}

fn portable(cut: &str, map: Node<'_>) -> String {
    let (_, column) = margin(map);
    let text = lines::with_breaks(cut, "\n");
    let dedented = text
        .split('\n')
        .map(|line| &line[line.bytes().take(column).take_while(|&b| b == b' ').count()..]);
    dedented.collect::<Vec<_>>().join("\n")
}

fn localized(text: &str, map: Node<'_>) -> String {
    let (eol, column) = margin(map);
    let indented = text.split('\n').enumerate().map(|(number, line)| {
        let indent = if number == 0 || line.is_empty() {
            0
        } else {
            column
        };
        " ".repeat(indent) + line
    });
    indented.collect::<Vec<_>>().join(eol)
}

/// The entry with the separator that removing it from place `index` takes away.
fn framed(entry: &str, map: Node<'_>, index: usize, is_last: bool) -> String {
    if map.is_flow() {
        let separator = map.flow_style(map, 0).separator();
        return if is_last {
            format!("{separator}{entry}")
        } else {
            format!("{entry}{separator}")
        };
    }
    let (eol, column) = margin(map);
    let indent = " ".repeat(column);
    if index > 0 {
        format!("{eol}{indent}{entry}")
    } else if map.own_entries().next().is_some_and(MapEntry::starts_line) {
        format!("{indent}{entry}{eol}")
    } else {
        format!("{entry}{eol}{indent}")
    }
}
