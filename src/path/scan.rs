//! Finds the quotes and brackets in the text of a path.

use crate::limits::MAX_PATH_NESTING;

/// The characters of `text` that are outside quotes, with their offsets.
pub(crate) fn unquoted(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut quote, mut escaped) = (None, false);
    text.char_indices().filter(move |&(_, c)| {
        match quote {
            Some(_) if escaped => escaped = false,
            Some(_) if c == '\\' => escaped = true,
            Some(open) if c == open => quote = None,
            Some(_) => {}
            None if c == '\'' || c == '"' => quote = Some(c),
            None => return true,
        }
        false
    })
}

/// The offset of the `]` that closes the `[` at the start of `text`.
pub(super) fn closing_bracket(text: &str) -> Result<usize, String> {
    let mut open = Vec::new();
    for (offset, c) in unquoted(text) {
        match c {
            '[' | '(' if open.len() == MAX_PATH_NESTING => {
                return Err(format!(
                    "its brackets nest deeper than the limit of {MAX_PATH_NESTING}"
                ));
            }
            '[' => open.push(']'),
            '(' => open.push(')'),
            ']' | ')' if open.pop() != Some(c) => break,
            ']' if open.is_empty() => return Ok(offset),
            _ => {}
        }
    }
    Err("its brackets or quotes do not pair up".to_owned())
}

/// What is inside `(…)`, if that one pair of parentheses spans the text.
pub(super) fn parenthesised(text: &str) -> Option<&str> {
    let inner = text.strip_prefix('(')?.strip_suffix(')')?;
    let mut depth = 0_usize;
    for (_, c) in unquoted(inner) {
        match c {
            '(' => depth += 1,
            ')' => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    Some(inner)
}

/// The value of a text that is one string, in either kind of quotes.
pub(super) fn quoted_key(text: &str) -> Option<String> {
    let Some(inner) = text.strip_prefix('\'') else {
        return serde_json::from_str(text).ok();
    };
    let mut json = String::from('"');
    let mut chars = inner.strip_suffix('\'')?.chars();
    while let Some(c) = chars.next() {
        match c {
            '\'' => return None,
            '"' => json.push_str("\\\""),
            '\\' => match chars.next()? {
                '\'' => json.push('\''),
                escaped => json.extend([c, escaped]),
            },
            _ => json.push(c),
        }
    }
    json.push('"');
    serde_json::from_str(&json).ok()
}

/// The parts of `text` between the separators that are outside quotes and parentheses.
pub(super) fn split_unquoted(text: &str, separator: char) -> Vec<&str> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    for (offset, c) in unquoted(text) {
        match c {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ if c == separator && depth == 0 => {
                parts.push(&text[start..offset]);
                start = offset + c.len_utf8();
            }
            _ => {}
        }
    }
    parts.push(&text[start..]);
    parts
}
