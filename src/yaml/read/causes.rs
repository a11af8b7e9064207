//! Puts the parser's errors in words that name the likely cause.

use granit_parser::{ErrorKind, ScanError};

use crate::limits::{MAX_COMMENT_LINES, MAX_NESTING};
use crate::yaml::error::SyntaxError;
use crate::yaml::lines;

const NO_BREAK_SPACE: char = '\u{a0}';

/// The parser's offsets start at `base`.
pub(super) fn explain(text: &str, base: usize, error: &ScanError) -> SyntaxError {
    let mut at = base + error.marker().byte_offset().unwrap_or(0);
    if !text.is_char_boundary(at) {
        at = base;
    }
    match error.kind() {
        ErrorKind::RecursionLimitExceeded => too_deep(at),
        ErrorKind::TooManyComments => SyntaxError::over_limit(
            at,
            format!("these comments are over the limit of {MAX_COMMENT_LINES} lines in a row"),
            "remove some",
        ),
        ErrorKind::ExpectedDocumentStart => SyntaxError::new(
            at,
            "a second document starts here",
            "put a line of `---` between documents",
        ),
        _ => common_mistake(text, at).unwrap_or_else(|| {
            let message = format!("the YAML does not parse: {}", error.info());
            SyntaxError::new(at, message, "correct the syntax here")
        }),
    }
}

pub(super) fn too_deep(offset: usize) -> SyntaxError {
    let message = format!("nesting is deeper than the limit of {MAX_NESTING}");
    SyntaxError::over_limit(offset, message, "flatten the document")
}

fn common_mistake(text: &str, at: usize) -> Option<SyntaxError> {
    let start = lines::line_start(text, at);
    let line = &text[start..];
    let indent = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
    if indent.contains('\t') {
        let message = "this line is indented with a tab";
        return Some(SyntaxError::new(at, message, "indent with spaces"));
    }
    // The parser takes such a line for a scalar, and may stop only at a later one.
    let starts = [Some(0), lines::previous_line(text, start), Some(start)];
    starts.into_iter().flatten().find_map(|it| pasted(text, it))
}

/// What comes along when the line at `start` is copied from a web page or another language.
fn pasted(text: &str, start: usize) -> Option<SyntaxError> {
    let line = &text[start..lines::line_end(text, start)];
    let content = line.trim_start_matches(' ');
    let at = start + line.len() - content.len();
    if line.starts_with("```") {
        let message = "this is a Markdown code fence";
        return Some(SyntaxError::new(at, message, "remove the line"));
    }
    if content.starts_with("//") && text.starts_with(['/', '{']) {
        let message = "neither YAML nor JSON has `//` comments";
        return Some(SyntaxError::new(at, message, "remove the comment"));
    }
    let (before, _) = content.split_once(NO_BREAK_SPACE)?;
    let is_separator = before.is_empty() || before.ends_with([':', '-']);
    let message = "this is a no-break space (U+00A0), which YAML reads as text";
    is_separator.then(|| SyntaxError::new(at + before.len(), message, "type a plain space"))
}
