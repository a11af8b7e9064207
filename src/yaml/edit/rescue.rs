//! Keeps the comments that a splice would take away with an entry.

use std::ops::Range;

use super::splice::Splice;
use crate::yaml::lines;

/// Each of `comments` that `splices` cut from `text`, and do not write anew, gets a line of its own there.
pub(crate) fn keep_comments(text: &str, splices: &mut [Splice], comments: &[Range<usize>]) {
    if comments.is_empty() {
        return;
    }
    let written: String = splices.iter().map(|splice| splice.text.as_str()).collect();
    for splice in splices {
        let Range { start, end } = splice.range;
        let from_here = &comments[comments.partition_point(|it| it.start < start)..];
        let cut = from_here.iter().take_while(|it| it.start < end);
        let lost = cut
            .map(|it| text[it.clone()].trim_end())
            .filter(|it| !written.contains(it));
        let eol = lines::eol_near(text, start);
        let first = text.len() - text[start..].trim_start().len();
        let line = &text[lines::line_start(text, first)..first];
        // No deeper than the first key that goes, or a block scalar above could take it in.
        let indent = " ".repeat(line.len() - line.trim_start_matches([' ', '-']).len());
        for comment in lost {
            splice.text += &if lines::line_end(text, end) == end {
                format!("{eol}{indent}{comment}")
            } else if lines::line_start(text, end) == end {
                format!("{indent}{comment}{eol}")
            } else {
                format!(" {comment}{eol}{}", " ".repeat(lines::column(text, end)))
            };
        }
    }
}
