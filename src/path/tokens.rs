//! The tokens of ajson, the JSONPath library of `kpt live apply`.
//!
//! It reads every step of a path as arithmetic before it looks for a key. So `a-b` passes, and
//! `a--b` and `queue-2eu` are malformed numbers. Each function here returns the text that follows
//! its token.

use super::scan::unquoted;

/// Each with how tightly it binds. Longer ones come first.
const OPERATORS: &[(&str, u8)] = &[
    ("**", 6),
    ("<<", 5),
    (">>", 5),
    ("&^", 5),
    ("==", 3),
    ("!=", 3),
    ("<=", 3),
    (">=", 3),
    ("=~", 3),
    ("&&", 2),
    ("||", 1),
    ("*", 5),
    ("/", 5),
    ("%", 5),
    ("&", 5),
    ("+", 4),
    ("-", 4),
    ("|", 4),
    ("^", 4),
    ("<", 3),
    (">", 3),
];

pub(super) const SPACES: [char; 4] = [' ', '\t', '\r', '\n'];

/// The operator that `text` starts with.
pub(super) fn operator(text: &str) -> Option<(&'static str, u8)> {
    let mut operators = OPERATORS.iter().copied();
    operators.find(|(symbol, _)| text.starts_with(symbol))
}

/// The range `A..=z` is ajson's. It takes in ``[\]^_` ``.
pub(super) fn is_name_char(c: char) -> bool {
    matches!(c, 'A'..='z' | '0'..='9')
}

/// A number is as in JSON, but one that has begun a fraction or an exponent must finish it.
pub(super) fn after_number(text: &str) -> Option<&str> {
    let text = text.strip_prefix('-').unwrap_or(text);
    let mut rest = text.strip_prefix('0').or_else(|| after_digits(text))?;
    if let Some(fraction) = rest.strip_prefix('.') {
        rest = after_digits(fraction)?;
    }
    if let Some(exponent) = rest.strip_prefix(['e', 'E']) {
        rest = after_digits(exponent.strip_prefix(['+', '-']).unwrap_or(exponent))?;
    }
    Some(rest)
}

fn after_digits(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    (rest.len() < text.len()).then_some(rest)
}

/// A string is as in JSON, in either kind of quotes. Only its own kind may be escaped.
pub(super) fn after_string(text: &str) -> Option<&str> {
    let mut chars = text.chars();
    let quote = chars.next()?;
    loop {
        let is_valid = match chars.next()? {
            c if c == quote => return Some(chars.as_str()),
            '\\' => match chars.next()? {
                'u' => (0..4).all(|_| chars.next().is_some_and(|c| c.is_ascii_hexdigit())),
                c => c == quote || "\\/bfnrt".contains(c),
            },
            c => c >= ' ',
        };
        if !is_valid {
            return None;
        }
    }
}

/// A path inside an expression. It starts with `@` or `$`, and a dash or a space ends it.
pub(super) fn after_path(text: &str) -> Option<&str> {
    let mut depth = 0_usize;
    for (offset, c) in unquoted(text) {
        match c {
            '[' | '(' => depth += 1,
            ']' | ')' if depth > 0 => depth -= 1,
            ']' | ')' => return Some(&text[offset..]),
            _ if depth > 0 || is_name_char(c) || ".@$?*".contains(c) => {}
            _ => return Some(&text[offset..]),
        }
    }
    (depth == 0).then_some("")
}

/// True if the applier can split this step of a path into tokens. Otherwise it refuses the path.
pub(super) fn is_readable(step: &str) -> bool {
    let mut rest = step.trim_start_matches(SPACES);
    let mut follows_operand = false;
    while !rest.is_empty() {
        let Some((after, is_operand)) = next_token(rest, follows_operand) else {
            return false;
        };
        rest = after.trim_start_matches(SPACES);
        follows_operand = is_operand;
    }
    true
}

/// The text after the first token, and whether that token ends an operand.
fn next_token(text: &str, follows_operand: bool) -> Option<(&str, bool)> {
    let first = text.chars().next()?;
    let after = match first {
        '-' | '+' if !follows_operand => after_number(text)?,
        _ if "*/%<>&|^+-=!".contains(first) => {
            return Some((&text[operator(text)?.0.len()..], false));
        }
        '(' => return Some((&text[1..], false)),
        '0'..='9' => after_number(text)?,
        '\'' | '"' => after_string(text)?,
        '@' | '$' => after_path(text)?,
        _ if is_name_char(first) => text.trim_start_matches(is_name_char),
        _ => &text[first.len_utf8()..],
    };
    Some((after, true))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_must_pass_for_arithmetic() {
        for key in [
            "a-b", "a2eu", "a-2", "a-2e5", "a--1", "a-", "a/b", "01", "-1", "é b",
        ] {
            assert!(is_readable(key), "{key}");
        }
        for key in [
            "a--b", "a-2eu", "a-1E", "2e", "-a", "+1", "a=b", "a!", "it's",
        ] {
            assert!(!is_readable(key), "{key}");
        }
    }
}
