//! Reads a comment that has no space before it, as in `"x"#comment`.
//!
//! The YAML standard and our parser refuse that, and kubectl takes it. So each one at which the
//! parser stops is replaced by spaces, which keeps the spans true for the real text.

use super::budget::NodeBudget;
use super::build::parse_range;
use crate::limits::MAX_REREAD_BYTES;
use crate::yaml::error::SyntaxError;
use crate::yaml::lines;
use crate::yaml::tree::Nodes;

pub(super) fn is_unspaced(text: &str, error: &SyntaxError) -> bool {
    let (before, rest) = text.split_at(error.offset);
    !error.is_over_limit()
        && rest.starts_with('#')
        && before.ends_with(|c: char| !c.is_whitespace())
}

pub(super) fn parse_with_unspaced(text: &str, budget: &NodeBudget) -> Result<Nodes, SyntaxError> {
    let (mut blanked, mut comments) = (text.to_owned(), Vec::new());
    let (mut start, mut reread) = (0, 0);
    loop {
        let parsed = NodeBudget::default()
            .attempt(|allowance| parse_range(&blanked, start..text.len(), allowance));
        let Some(error) = parsed.err().filter(|error| is_unspaced(&blanked, error)) else {
            break;
        };
        let comment = error.offset..lines::line_end(text, error.offset);
        reread += comment.start - start;
        if reread > MAX_REREAD_BYTES {
            let message = "too many comments here have no space before their `#`".to_owned();
            return Err(SyntaxError::over_limit(
                comment.start,
                message,
                "add the spaces",
            ));
        }
        // The documents before this one have no more of them.
        let passed = &text[start..comment.start];
        let marker = passed.rfind("\n---\n").or_else(|| passed.rfind("\n---\r"));
        start += marker.map_or(0, |at| at + 1);
        blanked.replace_range(comment.clone(), &" ".repeat(comment.len()));
        comments.push(comment);
    }
    let mut nodes = budget.attempt(|allowance| parse_range(&blanked, 0..text.len(), allowance))?;
    nodes.comments.extend(comments);
    nodes.comments.sort_by_key(|comment| comment.start);
    Ok(nodes)
}
