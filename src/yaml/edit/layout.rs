//! Where the parts of a map entry are in the text, and how the map is styled.

use std::ops::Range;

use super::emit::{Block, Flow};
use crate::yaml::lines;
use crate::yaml::scalar::Quote;
use crate::yaml::tree::{MapEntry, Node, NodeKind};

const DEFAULT_STEP: usize = 2;

impl Node<'_> {
    /// True if the value is written on lines below its key.
    pub(super) fn is_block(self) -> bool {
        matches!(
            self.kind(),
            NodeKind::BlockMap | NodeKind::BlockList | NodeKind::BlockScalar
        )
    }

    pub(super) fn quote(self) -> Quote {
        match self.kind() {
            NodeKind::SingleQuoted => Quote::Single,
            NodeKind::DoubleQuoted => Quote::Double,
            _ => Quote::Least,
        }
    }

    pub(super) fn column(self) -> usize {
        lines::column(self.text, self.span().start)
    }

    /// Saved text, fit to go back into this node's file. Git or an editor may have converted the
    /// file's line ends since the text was saved. A text that mixes them stays as it was.
    pub(super) fn with_own_breaks(self, saved: &str) -> String {
        let only_break = || lines::only_break(self.text);
        match self.parsed.only_break.get_or_init(only_break) {
            Some(eol) if lines::only_break(saved).is_some() => lines::with_breaks(saved, eol),
            _ => saved.to_owned(),
        }
    }

    /// The lines of item `index` of a block list, with the last one's line break.
    pub(crate) fn item_lines(self, index: usize) -> Option<Range<usize>> {
        let mut dash = self.span().start;
        if let Some(previous) = index.checked_sub(1) {
            let after = self.written_item(previous)?.span().end;
            let mut starts = std::iter::successors(lines::next_line(self.text, after), |&at| {
                lines::next_line(self.text, at)
            });
            dash = starts.find(|&at| self.text[at..].trim_start_matches(' ').starts_with('-'))?;
        }
        let end = lines::next_line(self.text, self.written_item(index)?.span().end);
        Some(lines::line_start(self.text, dash)..end.unwrap_or(self.text.len()))
    }

    /// How far this node indents its first nested map.
    pub(super) fn indent_step(self) -> usize {
        let nested = |entry: &MapEntry<'_>| {
            entry.value.is_map()
                && entry
                    .value
                    .own_entries()
                    .next()
                    .is_some_and(MapEntry::starts_line)
        };
        let step = self
            .own_entries()
            .filter(|entry| entry.starts_line())
            .find(nested)
            .and_then(|entry| {
                entry
                    .value
                    .written_children()
                    .next()?
                    .column()
                    .checked_sub(entry.key.column())
            });
        step.filter(|&step| step > 0).unwrap_or(DEFAULT_STEP)
    }

    pub(super) fn block_style(self, step: usize, literals: bool) -> Block {
        let first = self.own_entries().next().map_or(self, |entry| entry.key);
        Block {
            eol: lines::eol_near(self.text, first.span().start),
            column: first.column(),
            step,
            literals,
        }
    }

    /// The style of a flow map. An empty one takes after `outer`.
    pub(super) fn flow_style(self, outer: Node<'_>, step: usize) -> Flow {
        let Some(first) = self.own_entries().next() else {
            let like_outer =
                outer.kind() == NodeKind::FlowMap && outer.own_entries().next().is_some();
            return if like_outer {
                Flow {
                    lines: None,
                    ..outer.flow_style(outer, step)
                }
            } else {
                Flow::YAML
            };
        };
        let json = first.key.kind() == NodeKind::DoubleQuoted;
        let spaced = !json || first.value.span().start > first.after_colon();
        Flow {
            json,
            spaced,
            lines: first.starts_line().then(|| self.block_style(step, false)),
        }
    }
}

impl MapEntry<'_> {
    pub(super) fn start(self) -> usize {
        self.key.span().start
    }

    pub(super) fn starts_line(self) -> bool {
        lines::starts_line(self.map.text, self.start())
    }

    pub(super) fn after_colon(self) -> usize {
        let end = self.key.span().end;
        let rest = self.map.text[end..].trim_start_matches([' ', '\t']);
        if rest.starts_with(':') {
            self.map.text.len() - rest.len() + 1
        } else {
            end
        }
    }

    /// In a block map, the end of the entry's last line. Comments below it that are indented
    /// deeper than its key are part of it.
    pub(super) fn last_line_end(self) -> usize {
        let text = self.map.text;
        let column = self.key.column();
        let mut end = lines::line_end(text, self.value.span().end);
        let mut at = end;
        while let Some(start) = lines::next_line(text, at) {
            at = lines::line_end(text, start);
            let content = text[start..at].trim_start_matches([' ', '\t']);
            if content.starts_with('#') && at - start - content.len() > column {
                end = at;
            } else if !content.is_empty() {
                break;
            }
        }
        end
    }

    /// What another entry replaces. A comment after a one-line value is not part of it.
    pub(super) fn replaced_range(self) -> Range<usize> {
        if self.value.is_block() {
            self.start()..self.last_line_end()
        } else {
            self.start()..self.value.span().end
        }
    }

    /// In a block map: the part of the value on the key's line, from the colon, and the lines below.
    pub(super) fn head_and_below(self) -> (Range<usize>, Range<usize>) {
        let (text, value) = (self.map.text, self.value.span());
        let head_end = match self.value.kind() {
            NodeKind::BlockScalar => {
                value.start
                    + self
                        .value
                        .source()
                        .find(|c: char| c.is_whitespace() || c == '#')
                        .unwrap_or(value.len())
            }
            NodeKind::BlockMap | NodeKind::BlockList => self.after_colon(),
            _ => value.end.max(self.after_colon()),
        };
        let line_end = lines::line_end(text, head_end);
        let below_end = if self.value.is_block() {
            lines::line_end(text, value.end.max(line_end))
        } else {
            line_end
        };
        (self.after_colon()..head_end, line_end..below_end)
    }
}

/// The bytes to cut to remove `entries[index]`, when all of `removed` go.
pub(super) fn removal_range(
    entries: &[MapEntry<'_>],
    index: usize,
    removed: &[bool],
) -> Range<usize> {
    let entry = entries[index];
    let text = entry.map.text;
    let up_to_next = || {
        entry.start()
            ..entries
                .get(index + 1)
                .map_or(entry.value.span().end, |next| next.start())
    };
    let leads = removed[..index].iter().all(|&gone| gone);
    if entry.map.is_flow() {
        let trails = removed[index + 1..].iter().all(|&gone| gone);
        return if trails && index > 0 {
            entries[index - 1].value.span().end..entry.value.span().end
        } else {
            up_to_next()
        };
    }
    let (start, end) = (
        lines::line_start(text, entry.start()),
        entry.last_line_end(),
    );
    if !leads {
        // Taking the break before, not after, keeps a missing final newline missing.
        start - lines::break_before(text, start).len()..end
    } else if entries[0].starts_line() {
        start..end + lines::break_at(text, end).len()
    } else {
        up_to_next()
    }
}
