//! Splices that take whole documents and list items out of a text. The caller checks the result.

use std::ops::Range;

use super::splice::Splice;
use crate::yaml::lines;
use crate::yaml::tree::Node;

fn cut(range: Range<usize>) -> Splice {
    Splice {
        range,
        text: String::new(),
    }
}

fn is_marker(text: &str, line: usize, marker: &str) -> bool {
    let rest = text[line..].strip_prefix(marker);
    rest.is_some_and(|rest| rest.chars().next().is_none_or(char::is_whitespace))
}

fn after_line(text: &str, offset: usize) -> usize {
    lines::next_line(text, offset).unwrap_or(text.len())
}

/// The document goes with its own markers, and with the comments between them.
pub(crate) fn omit_document(document: Node<'_>) -> Splice {
    let text = document.text;
    let mut start = lines::line_start(text, document.span().start);
    while !is_marker(text, start, "---")
        && let Some(above) =
            lines::previous_line(text, start).filter(|&line| !is_marker(text, line, "..."))
    {
        start = above;
    }
    let mut end = after_line(text, document.span().start);
    while end < text.len() && !is_marker(text, end, "---") && !is_marker(text, end, "...") {
        end = after_line(text, end);
    }
    // After a `---` the end marker stays, since it may now part the documents above and below.
    if is_marker(text, end, "...") && (start == 0 || !is_marker(text, start, "---")) {
        end = after_line(text, end);
    }
    cut(start..end)
}

/// At least one item must stay.
pub(crate) fn omit_items(list: Node<'_>, goes: impl Fn(Node<'_>) -> bool) -> Vec<Splice> {
    let items: Vec<Node<'_>> = list.items().collect();
    let going = items.iter().enumerate().filter(|(_, item)| goes(**item));
    if !list.is_flow() {
        return going.map(|(_, item)| cut(lines_of_item(*item))).collect();
    }
    // An item takes the comma after it along, unless no item stays after it.
    let last_kept = items
        .iter()
        .rposition(|item| !goes(*item))
        .unwrap_or_default();
    let with_comma = |(place, item): (usize, &Node<'_>)| {
        if place < last_kept {
            cut(item.span().start..items[place + 1].span().start)
        } else {
            cut(items[place.saturating_sub(1)].span().end..item.span().end)
        }
    };
    going.map(with_comma).collect()
}

fn lines_of_item(item: Node<'_>) -> Range<usize> {
    let text = item.text;
    let mut start = lines::line_start(text, item.span().start);
    while !text[start..].trim_start_matches(' ').starts_with('-')
        && let Some(above) = lines::previous_line(text, start)
    {
        start = above;
    }
    start..after_line(text, item.span().end.saturating_sub(1))
}
