//! Finds the comments of a template, which no YAML parser reads.

use std::ops::Range;

/// Stands for each byte of an action, but for line breaks.
pub(super) const ACTION: char = '\u{1}';

/// `masked` has [`ACTION`] for its actions.
pub(super) fn comments(masked: &str) -> Vec<Range<usize>> {
    let (mut found, mut start) = (Vec::new(), 0);
    // The column of the key whose block scalar is open, and the quote that is.
    let (mut block, mut quote) = (None, None);
    for line in masked.split(['\n', '\r']) {
        let range = start..start + line.len();
        start = range.end + 1;
        let indent = line.len() - line.trim_start().len();
        if line.starts_with("---") {
            quote = None;
        } else if is_blank(line) || block.is_some_and(|column| indent > column) {
            continue;
        }
        let comment = comment_in(line, &mut quote);
        found.extend(comment.map(|at| range.start + at..range.end));
        block = opens_block(&line[..comment.unwrap_or(line.len())]).filter(|_| quote.is_none());
    }
    found
}

/// True if the line has nothing but actions.
pub(super) fn is_blank(line: &str) -> bool {
    line.chars().all(|c| c == ACTION || c.is_whitespace())
}

fn comment_in(line: &str, quote: &mut Option<char>) -> Option<usize> {
    let (mut starts_value, mut after_space, mut is_escaped) = (true, true, false);
    for (at, c) in line.char_indices() {
        match (*quote, c) {
            _ if is_escaped => is_escaped = false,
            (Some('"'), '\\') => is_escaped = true,
            (Some('\''), '\'') if line[at + 1..].starts_with('\'') => is_escaped = true,
            (Some(open), _) if open == c => *quote = None,
            (None, '#') if after_space => return Some(at),
            (None, '"' | '\'') if starts_value => *quote = Some(c),
            _ => {}
        }
        after_space = c.is_whitespace();
        starts_value = ":[{,".contains(c) || (starts_value && (after_space || c == '-'));
    }
    None
}

/// The column beyond which the lines of the block scalar are, if `content` ends with its header.
fn opens_block(content: &str) -> Option<usize> {
    let is_indicator = |c: char| c == ACTION || c.is_ascii_digit() || " +-".contains(c);
    let head = content.trim_end_matches(is_indicator);
    let head = head.strip_suffix(['|', '>'])?.strip_suffix(' ')?.trim_end();
    let key = head.trim_start_matches([' ', '-']);
    match key {
        "" => head.rfind('-'),
        _ => key.ends_with(':').then_some(head.len() - key.len()),
    }
}
