//! Turns edits into byte-range splices.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::change::{Change, Edit};
use super::emit::{self, Block, BlockValue};
use super::excerpt::Excerpt;
use super::layout::removal_range;
use super::splice::Splice;
use crate::path::{Data, Segment};
use crate::yaml::lines;
use crate::yaml::scalar::Quote;
use crate::yaml::tree::{MapEntry, Node, NodeKind};
use crate::yaml::value::Value;

/// How hard to try for good-looking output. Each step down is likelier to parse as intended.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fidelity {
    /// Write values on one line, and use no saved text.
    Plain,
    /// Use literal blocks.
    Styled,
    /// Also put back the saved text of entries.
    Saved,
}

/// The splices that make `edits`. What is written out is taken from `expected`.
pub(super) fn splices<'t>(
    root: Node<'t>,
    edits: &'t [Edit],
    expected: Value<'t>,
    fidelity: Fidelity,
) -> Vec<Splice> {
    let mut splicer = Splicer {
        root,
        expected,
        step: root.indent_step(),
        fidelity,
        splices: Vec::new(),
    };
    let mut maps: BTreeMap<u32, Vec<(&str, &Edit)>> = BTreeMap::new();
    for edit in edits {
        let Some((last, parents)) = edit.path.0.split_last() else {
            continue;
        };
        match (last, root.written_at(parents)) {
            (Segment::Index(index), Some(list)) => splicer.change_item(list, *index, edit),
            (Segment::Key(key), Some(map)) if map.is_map() => {
                maps.entry(map.id).or_default().push((key, edit));
            }
            _ => {}
        }
    }
    // Where two maps end at one place, the inner one's new entries must come first.
    for (&id, edits) in maps.iter().rev() {
        splicer.change_map(root.with_id(id), edits);
    }
    splicer.splices
}

struct Splicer<'t> {
    root: Node<'t>,
    expected: Value<'t>,
    /// How far a nested value is indented.
    step: usize,
    fidelity: Fidelity,
    splices: Vec<Splice>,
}

/// An entry to write, and the text that it once had.
#[derive(Clone, Copy)]
struct NewEntry<'t> {
    key: &'t str,
    value: Value<'t>,
    saved: Option<&'t Excerpt>,
    /// The key that is to follow it.
    next: Option<&'t str>,
}

impl<'t> Splicer<'t> {
    fn replace(&mut self, range: Range<usize>, mut text: String) {
        if self.root.text.get(range.clone()) == Some(&text) {
            return;
        }
        // A comment that touches a plain scalar would become part of it.
        if self.is_before_comment(range.end) && text.ends_with(|c| !"\"']}|>- \r\n".contains(c)) {
            text.push(' ');
        }
        self.splices.push(Splice { range, text });
    }

    fn is_before_comment(&self, offset: usize) -> bool {
        self.root.text.as_bytes().get(offset) == Some(&b'#')
    }

    /// The style for a value in `map` that will end at `end`.
    fn block_style(&self, map: Node<'_>, end: usize, value: Value<'_>) -> Block {
        // With no line break after it, a literal block loses its final newline.
        let loses_newline =
            end == map.text.len() && last_string(value).is_some_and(|text| text.ends_with('\n'));
        map.block_style(self.step, self.fidelity > Fidelity::Plain && !loses_newline)
    }

    fn entry_text(&self, map: Node<'_>, end: usize, key: &str, value: Value<'_>) -> String {
        // Quotes let a comment that touches the value stay where it is.
        let quote = if self.is_before_comment(end) {
            Quote::Double
        } else {
            Quote::Least
        };
        if map.is_flow() {
            return map
                .flow_style(self.root, self.step)
                .quoted_entry(key, value, quote);
        }
        let mut style = self.block_style(map, end, value);
        // What follows on the line, such as a comment, would become part of a literal block.
        style.literals &= lines::line_end(map.text, end) == end;
        style.quoted_entry(key, value, quote)
    }

    /// What `edit` writes for `key`, unless it only removes or respells.
    fn new_entry(&self, key: &'t str, edit: &'t Edit) -> Option<NewEntry<'t>> {
        let (key, value, saved) = match &edit.change {
            Change::Set(value) | Change::SetBefore(value, _) => (key, value.into(), None),
            Change::Insert(value, saved) => (key, value.into(), Some(saved)),
            Change::Replace { key, value, saved } => (*key, value.into(), saved.as_ref()),
            Change::WriteOut => (key, self.expected.at(&edit.path)?, None),
            Change::Remove | Change::Respell(_) => return None,
        };
        let saved = saved.filter(|_| self.fidelity == Fidelity::Saved);
        let next = match &edit.change {
            Change::SetBefore(_, next) => Some(next.as_str()),
            _ => None,
        };
        Some(NewEntry {
            key,
            value,
            saved,
            next,
        })
    }

    fn change_item(&mut self, list: Node<'_>, index: usize, edit: &'t Edit) {
        let Some(item) = list.written_item(index) else {
            return;
        };
        let mut text = match (&edit.change, self.new_entry("", edit)) {
            (Change::Respell(raw), _) => list.with_own_breaks(raw),
            (_, Some(new)) => emit::one_line(new.value, list.is_flow(), item.quote()).into(),
            (_, None) => return,
        };
        if item.kind() == NodeKind::Omitted && !text.is_empty() {
            text.insert(0, ' ');
        }
        self.replace(item.span(), text);
    }

    fn change_map(&mut self, map: Node<'_>, edits: &[(&'t str, &'t Edit)]) {
        let entries: Vec<MapEntry<'_>> = map.own_entries().collect();
        let mut places = FxHashMap::default();
        for (index, entry) in entries.iter().enumerate() {
            places.entry(entry.name()).or_insert(index);
        }
        let mut removed = vec![false; entries.len()];
        let mut added = Vec::new();
        for &(key, edit) in edits {
            let new = self.new_entry(key, edit);
            let Some(&index) = places.get(key) else {
                added.extend(new);
                continue;
            };
            match (&edit.change, new) {
                (Change::Remove, _) => removed[index] = true,
                (Change::Respell(raw), _) => {
                    self.respell(entries[index], &map.with_own_breaks(raw))
                }
                (Change::Replace { .. }, Some(new)) => self.replace_entry(entries[index], new),
                (_, Some(new)) => self.set(entries[index], new.value),
                (_, None) => {}
            }
        }
        if !entries.is_empty() && removed.iter().all(|&gone| gone) {
            // The first entry's place is kept, for a new entry or for the empty map.
            removed[0] = false;
            if added.is_empty() {
                let empty = if map.is_flow() { "" } else { "{}" };
                self.replace(entries[0].replaced_range(), empty.to_owned());
            } else {
                self.replace_entry(entries[0], added.remove(0));
            }
        }
        for index in (0..entries.len()).filter(|&index| removed[index]) {
            self.replace(removal_range(&entries, index, &removed), String::new());
        }
        for (number, new) in added.into_iter().enumerate() {
            let saved = new
                .saved
                .and_then(|saved| saved.insertion(&entries, &removed));
            let next = new
                .next
                .and_then(|key| places.get(key))
                .filter(|_| !map.is_flow());
            let splice = saved.unwrap_or_else(|| match next {
                Some(&next) => self.insert_before(&entries[..=next], &removed, new),
                None => self.append(map, &entries, number, new.key, new.value),
            });
            self.splices.push(splice);
        }
    }

    /// Before the last of `entries`, which are in a block map, and above any comment on that.
    fn insert_before(
        &self,
        entries: &[MapEntry<'_>],
        removed: &[bool],
        new: NewEntry<'_>,
    ) -> Splice {
        let (next, above) = (entries[entries.len() - 1], &entries[..entries.len() - 1]);
        if removed[..above.len()].contains(&false) {
            return self.append(next.map, above, 0, new.key, new.value);
        }
        let style = next.map.block_style(self.step, false);
        Splice::insert(
            next.start(),
            style.entry(new.key, new.value) + &style.new_line(),
        )
    }

    fn append(
        &self,
        map: Node<'_>,
        entries: &[MapEntry<'_>],
        number: usize,
        key: &str,
        value: Value<'_>,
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

    fn replace_entry(&mut self, entry: MapEntry<'_>, new: NewEntry<'_>) {
        let range = entry.replaced_range();
        let mut text = match new.saved {
            Some(saved) => saved.replacement(entry.map),
            None => self.entry_text(entry.map, range.end, new.key, new.value),
        };
        // Two comments on one line would read as one.
        if entry.value.remark().is_some() && new.saved.is_some_and(Excerpt::ends_in_comment) {
            text += &entry.map.block_style(self.step, false).new_line();
        }
        self.replace(range, text);
    }

    fn set(&mut self, entry: MapEntry<'_>, value: Value<'_>) {
        if entry.map.is_flow() {
            self.set_in_flow(entry, value);
        } else {
            self.set_in_block(entry, value);
        }
    }

    fn set_in_flow(&mut self, entry: MapEntry<'_>, value: Value<'_>) {
        let old = entry.value;
        let text = entry
            .map
            .flow_style(self.root, self.step)
            .value(value, old.quote());
        let lead = match old.kind() {
            NodeKind::Omitted if entry.after_colon() == entry.key.span().end => ": ",
            NodeKind::Omitted => " ",
            _ => "",
        };
        self.replace(old.span(), format!("{lead}{text}"));
    }

    fn set_in_block(&mut self, entry: MapEntry<'_>, value: Value<'_>) {
        let old = entry.value;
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
        if new_below.is_empty() && !old.is_block() && old.kind() != NodeKind::Omitted {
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

    fn respell(&mut self, entry: MapEntry<'_>, raw: &str) {
        if entry.map.is_flow() {
            let start = if raw.is_empty() {
                entry.after_colon()
            } else {
                entry.value.span().start
            };
            return self.replace(start..entry.value.span().end, raw.to_owned());
        }
        let (head, below) = entry.head_and_below();
        let mut text = raw.to_owned();
        if !raw.is_empty() && !raw.starts_with(char::is_whitespace) {
            text.insert(0, ' ');
        }
        // A comment on the key's line stayed in the file, and may have been edited since. So the
        // copy of it in the saved text does not go back.
        let (first_line, lines_below) = text.split_at(lines::line_end(&text, 0));
        let is_below_key = lines::line_end(entry.map.text, head.start) < head.end;
        if let Some(header) = block_header(first_line) {
            self.replace(head, header.to_owned());
            self.replace(below, lines_below.to_owned());
        } else if is_below_key && lines::is_blank_or_comment(first_line, 0) {
            let start = lines::next_content_line(entry.map.text, head.start);
            let saved = &text[lines::next_content_line(&text, 0)..];
            self.replace(start..head.end, saved.to_owned());
            self.replace(below, String::new());
        } else {
            self.replace(head, text);
            self.replace(below, String::new());
        }
    }
}

/// `line` without its comment, if it opens a block scalar. An anchor or a tag may come first.
fn block_header(line: &str) -> Option<&str> {
    let header = line.split('#').next()?.trim_end();
    let mut words = header.split_whitespace();
    let indicator = words.find(|word| !word.starts_with(['&', '!']))?;
    indicator.starts_with(['|', '>']).then_some(header)
}

fn last_string(value: Value<'_>) -> Option<&str> {
    match value.children().pop() {
        Some((_, last)) => last_string(last),
        None => value.as_str(),
    }
}
