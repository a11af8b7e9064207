//! Lines and columns of a text whose lines may end in LF, CRLF or CR.

use std::ops::Range;

use crate::diagnostic::Position;
use crate::password;

/// How far to look for a line end before assuming LF. It keeps one-line JSON from going quadratic.
const EOL_SEARCH: usize = 4096;
const CHECKPOINT_BYTES: usize = 128;
/// How much of a long line is shown on each side of a finding.
const CONTEXT_BYTES: usize = 400;

pub(super) fn line_start(text: &str, offset: usize) -> usize {
    memchr::memrchr2(b'\n', b'\r', &text.as_bytes()[..offset]).map_or(0, |at| at + 1)
}

/// The end of the line, before its line break.
pub(super) fn line_end(text: &str, offset: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text.as_bytes()[offset..]).map_or(text.len(), |at| offset + at)
}

/// The line break that starts at `offset`, or nothing.
pub(super) fn break_at(text: &str, offset: usize) -> &'static str {
    match &text.as_bytes()[offset..] {
        [b'\r', b'\n', ..] => "\r\n",
        [b'\r', ..] => "\r",
        [b'\n', ..] => "\n",
        _ => "",
    }
}

/// The line break that ends at `offset`, or nothing.
pub(super) fn break_before(text: &str, offset: usize) -> &'static str {
    match &text.as_bytes()[..offset] {
        [.., b'\r', b'\n'] => "\r\n",
        [.., b'\r'] => "\r",
        [.., b'\n'] => "\n",
        _ => "",
    }
}

pub(super) fn next_line(text: &str, offset: usize) -> Option<usize> {
    let end = line_end(text, offset);
    (end < text.len()).then(|| end + break_at(text, end).len())
}

pub(super) fn previous_line(text: &str, offset: usize) -> Option<usize> {
    let start = line_start(text, offset);
    (start > 0).then(|| line_start(text, start - break_before(text, start).len()))
}

pub(super) fn is_blank_or_comment(text: &str, line: usize) -> bool {
    text[line..line_end(text, line)]
        .trim_start()
        .chars()
        .next()
        .is_none_or(|c| c == '#')
}

/// The start of the first line after `offset`'s that is not blank or a comment, else the text's end.
pub(super) fn next_content_line(text: &str, offset: usize) -> usize {
    let mut starts = std::iter::successors(next_line(text, offset), |&at| next_line(text, at));
    starts
        .find(|&line| !is_blank_or_comment(text, line))
        .unwrap_or(text.len())
}

/// Splits a text that starts with a line break into lines that each do.
pub(super) fn led_by_breaks(text: &str) -> Vec<&str> {
    let mut rest = text;
    let next = || {
        let (line, after) = rest.split_at(line_end(rest, break_at(rest, 0).len()));
        rest = after;
        Some(line).filter(|line| !line.is_empty())
    };
    std::iter::from_fn(next).collect()
}

pub(super) fn column(text: &str, offset: usize) -> usize {
    text[line_start(text, offset)..offset]
        .trim_start_matches('\u{feff}')
        .chars()
        .count()
}

pub(super) fn starts_line(text: &str, offset: usize) -> bool {
    let before = text[..offset].trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with(['\n', '\r'])
}

pub(super) fn count_breaks(text: &str) -> usize {
    text.bytes()
        .enumerate()
        .filter(|&(at, b)| b == b'\n' || (b == b'\r' && break_at(text, at) == "\r"))
        .count()
}

/// The line break of a text that has only one kind.
pub(super) fn only_break(text: &str) -> Option<&'static str> {
    let count = |needle: &str| memchr::memmem::find_iter(text.as_bytes(), needle).count();
    match (count("\r"), count("\n")) {
        (0, 0) => None,
        (0, _) => Some("\n"),
        (_, 0) => Some("\r"),
        (returns, feeds) => (returns == feeds && feeds == count("\r\n")).then_some("\r\n"),
    }
}

pub(super) fn with_breaks(text: &str, eol: &str) -> String {
    text.replace("\r\n", "\n").replace(['\r', '\n'], eol)
}

/// The line break to use for new lines near `offset`: the one before it, else the one after.
pub(super) fn eol_near(text: &str, offset: usize) -> &'static str {
    let bytes = text.as_bytes();
    let from = offset.saturating_sub(EOL_SEARCH);
    let before = memchr::memrchr2(b'\n', b'\r', &bytes[from..offset])
        .map(|at| break_before(text, from + at + 1));
    let ahead = &bytes[offset..bytes.len().min(offset + EOL_SEARCH)];
    let after = || memchr::memchr2(b'\n', b'\r', ahead).map(|at| break_at(text, offset + at));
    before.or_else(after).unwrap_or("\n")
}

/// Finds line and column numbers in bounded time, however long the text or its lines are.
#[derive(Debug)]
pub(crate) struct Lines {
    /// The line and column at every `CHECKPOINT_BYTES`.
    checkpoints: Vec<(usize, usize)>,
    passwords: Vec<Range<usize>>,
}

impl Lines {
    pub(crate) fn new(text: &str) -> Self {
        let mut at = (1, 1);
        let checkpoints = (0..=text.len() / CHECKPOINT_BYTES).map(|block| {
            let start = block * CHECKPOINT_BYTES;
            let here = at;
            at = advance(text, start..text.len().min(start + CHECKPOINT_BYTES), at);
            here
        });
        Self {
            checkpoints: checkpoints.collect(),
            passwords: password::spans(text),
        }
    }

    /// The byte at this line and column. It undoes [`Self::line_and_column`].
    pub(crate) fn offset(&self, text: &str, wanted: (usize, usize)) -> Option<usize> {
        let block = self.checkpoints.partition_point(|&it| it <= wanted);
        let block = block.checked_sub(1)?;
        let mut at = self.checkpoints[block];
        for offset in block * CHECKPOINT_BYTES..=text.len() {
            if at >= wanted && text.is_char_boundary(offset) {
                return (at == wanted).then_some(offset);
            }
            at = advance(text, offset..text.len().min(offset + 1), at);
        }
        None
    }

    pub(crate) fn line_and_column(&self, text: &str, offset: usize) -> (usize, usize) {
        let block = offset / CHECKPOINT_BYTES;
        advance(
            text,
            block * CHECKPOINT_BYTES..offset,
            self.checkpoints[block],
        )
    }

    /// The position of `span`, and which bytes of `text` it shows. It shows no password.
    pub(crate) fn position(&self, text: &str, span: Range<usize>) -> (Position, Range<usize>) {
        let start = floor_boundary(text, span.start);
        let (line, column) = self.line_and_column(text, start);
        let from = floor_boundary(text, start.saturating_sub(CONTEXT_BYTES));
        let window = &text[from..floor_boundary(text, start + CONTEXT_BYTES)];
        let shown = from + line_start(window, start - from)..from + line_end(window, start - from);
        let end = floor_boundary(text, span.end).clamp(start, shown.end);
        let up_to = |end| password::masked(text, shown.start..end, &self.passwords);
        let highlight = up_to(start).len()..up_to(end).len();
        (
            Position {
                line,
                column,
                text: up_to(shown.end),
                highlight,
            },
            shown,
        )
    }
}

/// The line and column after `range`, from those before it.
fn advance(
    text: &str,
    range: Range<usize>,
    (mut line, mut column): (usize, usize),
) -> (usize, usize) {
    let bytes = text.as_bytes();
    for at in range {
        match bytes[at] {
            b'\r' if bytes.get(at + 1) == Some(&b'\n') => {}
            b'\n' | b'\r' => (line, column) = (line + 1, 1),
            0x80..=0xbf => {}
            _ => column += 1,
        }
    }
    (line, column)
}

fn floor_boundary(text: &str, offset: usize) -> usize {
    (0..=offset.min(text.len()))
        .rev()
        .find(|&at| text.is_char_boundary(at))
        .unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_characters_and_every_kind_of_line_end() {
        let text = format!("{}a\r\nb\rc\néé: x\n", "#\n".repeat(1000));
        let at = text.find('x').unwrap();
        let (position, _) = Lines::new(&text).position(&text, at..at + 1);
        assert_eq!((position.line, position.column), (1004, 5));
        assert_eq!(&position.text[position.highlight], "x");
    }
}
