//! Reads a comment that has no space before it, as in `"x"#comment`.
//!
//! The YAML standard and our parser refuse that, and kubectl takes it. A first parse, with a space
//! before each `#` that might start one, tells which do. The second has spaces in their place, so
//! its spans hold for the real text.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::budget::NodeBudget;
use super::build::parse_range;
use crate::yaml::error::SyntaxError;
use crate::yaml::lines;
use crate::yaml::tree::{NodeKind, Nodes};

/// What such a comment can follow. After anything else, `#` is part of a plain scalar.
const TOKEN_ENDS: &[&str] = &[
    "\"", "'", "[", "]", "{", "}", ",", "|", "|-", "|+", ">", ">-", ">+",
];

pub(super) fn parse_with_unspaced(text: &str, budget: &NodeBudget) -> Result<Nodes, SyntaxError> {
    let comments = unspaced(text)?;
    let mut blanked = text.to_owned();
    for comment in &comments {
        blanked.replace_range(comment.clone(), &" ".repeat(comment.len()));
    }
    let mut nodes = budget.attempt(|allowance| parse_range(&blanked, 0..text.len(), allowance))?;
    nodes.comments.extend(comments);
    nodes.comments.sort_by_key(|comment| comment.start);
    Ok(nodes)
}

fn unspaced(text: &str) -> Result<Vec<Range<usize>>, SyntaxError> {
    let mut spaced = String::with_capacity(text.len());
    // Where the added spaces are. The limit on input keeps offsets within 32 bits.
    let mut spaces: Vec<u32> = Vec::new();
    for line in text.split_inclusive(['\n', '\r']) {
        let (key, rest) = line.split_at(plain_key_length(line));
        spaced.push_str(key);
        for part in rest.split_inclusive('#') {
            match part.strip_suffix('#') {
                Some(before) if TOKEN_ENDS.iter().any(|end| before.ends_with(end)) => {
                    spaces.push((spaced.len() + before.len()) as u32);
                    spaced.extend([before, " #"]);
                }
                _ => spaced.push_str(part),
            }
        }
    }
    let original = |at: usize| at - spaces.partition_point(|&space| (space as usize) < at);
    let parsed =
        NodeBudget::default().attempt(|allowance| parse_range(&spaced, 0..spaced.len(), allowance));
    let nodes = parsed.map_err(|mut error| {
        error.offset = original(error.offset);
        error
    })?;
    // In `a"#b` the `#` is text, and only our space made it a comment.
    let plain = nodes
        .nodes
        .iter()
        .filter(|node| node.kind == NodeKind::Plain);
    let plain_ends: FxHashSet<u32> = plain.map(|node| node.end).collect();
    let mut comments = Vec::new();
    for comment in &nodes.comments {
        let space = comment.start.saturating_sub(1) as u32;
        if spaces.binary_search(&space).is_ok() && !plain_ends.contains(&space) {
            let start = original(comment.start);
            comments.push(start..lines::line_end(text, start));
        }
    }
    Ok(comments)
}

/// Where the plain key that starts the line ends. A space in `a"#b: 1` would take its colon away.
fn plain_key_length(line: &str) -> usize {
    let content = line.trim_start_matches([' ', '-']);
    if content.starts_with(['"', '\'', '[', ']', '{', '}', ',', '|', '>', '&', '!', '#']) {
        return 0;
    }
    let ends_key = |&at: &usize| {
        line[at + 1..]
            .chars()
            .next()
            .is_none_or(char::is_whitespace)
    };
    line.match_indices(':')
        .map(|(at, _)| at)
        .find(ends_key)
        .unwrap_or(0)
}
