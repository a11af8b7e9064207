//! Turns the changes to one collection into byte-range splices.

use std::ops::Range;

use serde_json::Value as Json;

use super::edit::Change;
use super::emit::{Block, BlockValue, Flow};
use super::layout::removal_range;
use super::tree::{Entry, Kind, Node};
use super::{Excerpt, lines, scalar};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Splice {
    pub(crate) range: Range<usize>,
    pub(crate) text: String,
}

impl Splice {
    pub(crate) fn insert(at: usize, text: String) -> Self {
        Self {
            range: at..at,
            text,
        }
    }
}

/// The part `within` of `text` with the splices made, or nothing if they overlap or lie outside it.
pub(crate) fn apply_splices(
    text: &str,
    within: Range<usize>,
    splices: &mut Vec<Splice>,
) -> Option<String> {
    splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
    // An object that a list holds twice, through an alias, is planned twice.
    splices.dedup();
    let added: usize = splices.iter().map(|splice| splice.text.len()).sum();
    let mut out = String::with_capacity(within.len() + added);
    let mut copied = within.start;
    for splice in splices {
        out.push_str(text.get(copied..splice.range.start)?);
        out.push_str(&splice.text);
        copied = splice.range.end;
    }
    out.push_str(text.get(copied..within.end)?);
    Some(out)
}

/// How hard to try for good-looking output. Each step down is likelier to parse as intended.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fidelity {
    /// Write values on one line, and use no saved text.
    Plain,
    /// Use literal blocks.
    Styled,
    /// Also put back the saved text of entries.
    Saved,
    /// Also put back the saved spelling of values.
    Respelt,
}

pub(super) struct Splicer<'t> {
    pub(super) root: Node<'t>,
    pub(super) step: usize,
    pub(super) care: Fidelity,
    pub(super) splices: Vec<Splice>,
}

impl Splicer<'_> {
    fn replace(&mut self, range: Range<usize>, text: String) {
        if self.root.text.get(range.clone()) != Some(&text) {
            self.splices.push(Splice { range, text });
        }
    }

    /// The style for a value in `map` that will end at `end`.
    fn block_style(&self, map: Node<'_>, end: usize, value: &Json) -> Block {
        // With no line break after it, a literal block loses its final newline.
        let loses_newline =
            end == map.text.len() && last_string(value).is_some_and(|text| text.ends_with('\n'));
        map.block_style(self.step, self.care > Fidelity::Plain && !loses_newline)
    }

    fn entry_text(&self, map: Node<'_>, end: usize, key: &str, value: &Json) -> String {
        if map.is_flow() {
            return map.flow_style(self.root, self.step).entry(key, value);
        }
        let mut style = self.block_style(map, end, value);
        // What follows on the line, such as a comment, would become part of a literal block.
        style.literals &= lines::line_end(map.text, end) == end;
        style.entry(key, value)
    }

    pub(super) fn change_item(&mut self, list: Node<'_>, item: Node<'_>, change: &Change) {
        let text = match change {
            Change::Respell(raw) => raw.clone(),
            Change::Set(Json::String(text)) => {
                scalar::inline(text, list.is_flow(), item.quote()).into_owned()
            }
            Change::Set(value) => Flow::YAML.value(value, item.quote()),
            _ => return,
        };
        let space = if item.kind() == Kind::Omitted && !text.is_empty() {
            " "
        } else {
            ""
        };
        self.replace(item.span(), format!("{space}{text}"));
    }

    pub(super) fn change_map(&mut self, map: Node<'_>, changes: &[(&str, &Change)]) {
        let entries: Vec<Entry<'_>> = map.own_entries().collect();
        let mut removed = vec![false; entries.len()];
        let mut added: Vec<(&str, &Json, Option<&Excerpt>)> = Vec::new();
        for &(key, change) in changes {
            let index = entries.iter().position(|entry| entry.name() == key);
            match (change, index) {
                (Change::Remove, Some(index)) => removed[index] = true,
                (Change::Set(value) | Change::Insert(value, _), Some(index)) => {
                    self.set(entries[index], value)
                }
                (Change::Respell(raw), Some(index)) => self.respell(entries[index], raw),
                (Change::Replace { key, value, saved }, Some(index)) => {
                    self.replace_entry(entries[index], key, value, saved.as_ref());
                }
                (Change::Set(value), None) => added.push((key, value, None)),
                (Change::Insert(value, saved), None) => added.push((key, value, Some(saved))),
                (Change::Replace { key, value, .. }, None) => added.push((key, value, None)),
                (Change::Remove | Change::Respell(_), None) => {}
            }
        }
        if !entries.is_empty() && removed.iter().all(|&gone| gone) {
            // The first entry's place is kept, for a new entry or for the empty map.
            removed[0] = false;
            match (!added.is_empty()).then(|| added.remove(0)) {
                Some((key, value, saved)) => self.replace_entry(entries[0], key, value, saved),
                None => self.replace(
                    entries[0].replaced_range(),
                    if map.is_flow() { "" } else { "{}" }.to_owned(),
                ),
            }
        }
        for index in (0..entries.len()).filter(|&index| removed[index]) {
            self.replace(removal_range(&entries, index, &removed), String::new());
        }
        for (number, (key, value, saved)) in added.into_iter().enumerate() {
            let saved = saved
                .filter(|_| self.care >= Fidelity::Saved)
                .and_then(|saved| saved.insertion(&entries, &removed));
            let splice = saved.unwrap_or_else(|| self.append(map, &entries, number, key, value));
            self.splices.push(splice);
        }
    }

    fn append(
        &self,
        map: Node<'_>,
        entries: &[Entry<'_>],
        number: usize,
        key: &str,
        value: &Json,
    ) -> Splice {
        if map.is_flow() {
            let style = map.flow_style(self.root, self.step);
            let separator = if entries.is_empty() && number == 0 {
                String::new()
            } else {
                style.separator()
            };
            let at = entries
                .last()
                .map_or(map.span().start + 1, |last| last.value.span().end);
            return Splice::insert(at, separator + &style.entry(key, value));
        }
        let new_line = map.block_style(self.step, false).new_line();
        match entries.last() {
            Some(last) if last.value.ends_open() => {
                let style = self.block_style(map, last.start(), value);
                Splice::insert(last.start(), style.entry(key, value) + &new_line)
            }
            last => {
                let at = last.map_or(map.span().end, |last| last.last_line_end());
                Splice::insert(at, new_line + &self.entry_text(map, at, key, value))
            }
        }
    }

    fn replace_entry(
        &mut self,
        entry: Entry<'_>,
        key: &str,
        value: &Json,
        saved: Option<&Excerpt>,
    ) {
        let range = entry.replaced_range();
        let text = match saved.filter(|_| self.care >= Fidelity::Saved) {
            Some(saved) => saved.replacement(entry.map),
            None => self.entry_text(entry.map, range.end, key, value),
        };
        self.replace(range, text);
    }

    fn set(&mut self, entry: Entry<'_>, value: &Json) {
        let old = entry.value;
        if entry.map.is_flow() {
            let text = entry
                .map
                .flow_style(self.root, self.step)
                .value(value, old.quote());
            let lead = match old.kind() {
                Kind::Omitted if entry.after_colon() == entry.key.span().end => ": ",
                Kind::Omitted => " ",
                _ => "",
            };
            return self.replace(old.span(), format!("{lead}{text}"));
        }
        let (head, below) = entry.head_and_below();
        let mut style = self.block_style(entry.map, below.end, value);
        if old.is_block() {
            // Keep the indent of the lines that are there, so that unchanged ones stay as they are.
            let first_line = entry.map.text[below.clone()]
                .split(['\n', '\r'])
                .find(|line| !line.trim().is_empty());
            let indent =
                first_line.map_or(0, |line| line.len() - line.trim_start_matches(' ').len());
            style.step = indent
                .checked_sub(style.column)
                .filter(|&step| step > 0)
                .unwrap_or(style.step);
        }
        let BlockValue {
            head: new_head,
            below: new_below,
        } = style.value(value, old.quote());
        if new_below.is_empty() && !old.is_block() && old.kind() != Kind::Omitted {
            // The spacing, anchor and tag before the value stay.
            return self.replace(old.span(), new_head.trim_start().to_owned());
        }
        if entry.map.text[head.clone()].trim_start() != new_head.trim_start() {
            self.replace(head, new_head);
        }
        self.replace_lines(below, &new_below);
    }

    /// Replaces lines that are each led by their break. Those at either end that stay keep theirs.
    fn replace_lines(&mut self, range: Range<usize>, new: &str) {
        let (old, new) = (
            lines::led_by_breaks(&self.root.text[range.clone()]),
            lines::led_by_breaks(new),
        );
        let is_same = |(a, b): &(&&str, &&str)| {
            a.trim_start_matches(['\r', '\n']) == b.trim_start_matches(['\r', '\n'])
        };
        let head = old.iter().zip(&new).take_while(is_same).count();
        let tail = old[head..]
            .iter()
            .rev()
            .zip(new[head..].iter().rev())
            .take_while(is_same)
            .count();
        let bytes = |lines: &[&str]| lines.iter().map(|line| line.len()).sum::<usize>();
        let changed =
            range.start + bytes(&old[..head])..range.end - bytes(&old[old.len() - tail..]);
        self.replace(changed, new[head..new.len() - tail].concat());
    }

    fn respell(&mut self, entry: Entry<'_>, raw: &str) {
        if entry.map.is_flow() {
            let start = if raw.is_empty() {
                entry.after_colon()
            } else {
                entry.value.span().start
            };
            return self.replace(start..entry.value.span().end, raw.to_owned());
        }
        let (head, below) = entry.head_and_below();
        let text = if raw.is_empty() || raw.starts_with(char::is_whitespace) {
            raw.to_owned()
        } else {
            format!(" {raw}")
        };
        if raw.trim_start().starts_with(['|', '>']) {
            // The saved text has its own header comment.
            return self.replace(head.start..below.end, text);
        }
        self.replace(head, text);
        self.replace(below, String::new());
    }
}

fn last_string(value: &Json) -> Option<&str> {
    match value {
        Json::Object(map) => last_string(map.values().next_back()?),
        Json::Array(items) => last_string(items.last()?),
        _ => value.as_str(),
    }
}
