//! What a plain scalar means, and how to write a string so that every reader gets it back.

use std::borrow::Cow;

use serde_json::Value as Json;

pub(super) fn is_null(text: &str) -> bool {
    matches!(text, "" | "~" | "null" | "Null" | "NULL")
}

/// The value of a plain scalar. Where YAML 1.1 and 1.2 disagree (`no`, `010`), it stays text.
pub(super) fn typed(text: &str) -> Json {
    match text {
        "true" | "True" | "TRUE" => Json::Bool(true),
        "false" | "False" | "FALSE" => Json::Bool(false),
        _ if is_null(text) => Json::Null,
        _ => number(text).unwrap_or_else(|| Json::from(text)),
    }
}

fn number(text: &str) -> Option<Json> {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    match digits.as_bytes() {
        [b'0', b'x', ..] => i64::from_str_radix(text.strip_prefix("0x")?, 16)
            .ok()
            .map(Json::from),
        [b'0', b'o', ..] => i64::from_str_radix(text.strip_prefix("0o")?, 8)
            .ok()
            .map(Json::from),
        [b'0', b'0'..=b'9', ..] => None,
        // A float would lose digits of a very long integer, so that stays text.
        _ if digits.bytes().all(|b| b.is_ascii_digit()) => text
            .parse::<i64>()
            .map(Json::from)
            .or_else(|_| text.parse::<u64>().map(Json::from))
            .ok(),
        [b'0'..=b'9' | b'.', ..] => {
            serde_json::Number::from_f64(text.parse().ok()?).map(Json::Number)
        }
        _ => None,
    }
}

pub(super) fn is_boolean_only_in_1_1(text: &str) -> bool {
    const WORDS: [&str; 16] = [
        "y", "Y", "yes", "Yes", "YES", "n", "N", "no", "No", "NO", "on", "On", "ON", "off", "Off",
        "OFF",
    ];
    WORDS.contains(&text)
}

fn is_boolean_in_1_1(text: &str) -> bool {
    ["y", "n", "yes", "no", "on", "off", "true", "false"]
        .iter()
        .any(|word| word.eq_ignore_ascii_case(text))
}

/// True if a YAML 1.1 reader that wants a string gets different text from this plain scalar.
pub(crate) fn retyped_by_yaml_1_1(text: &str) -> bool {
    let survives = matches!(text, "true" | "false")
        || text.parse::<i64>().is_ok_and(|n| n.to_string() == text);
    !survives && (is_boolean_in_1_1(text) || number(text).is_some() || is_number_in_go(text))
}

/// Go's readers also take `010`, `1_000` and `0b11` for numbers.
pub(crate) fn is_number_in_go(text: &str) -> bool {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    if !unsigned.starts_with(|first: char| first.is_ascii_digit()) {
        return false;
    }
    let digits = unsigned.replace('_', "").to_ascii_lowercase();
    match digits.split_at_checked(2) {
        Some(("0b", rest)) => u64::from_str_radix(rest, 2).is_ok(),
        Some(("0o", rest)) => u64::from_str_radix(rest, 8).is_ok(),
        Some(("0x", rest)) => u64::from_str_radix(rest, 16).is_ok(),
        _ => digits.parse().is_ok_and(f64::is_finite),
    }
}

/// True for anything that some reader could take for a number, a date or a time.
fn looks_numeric(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
        && text
            .bytes()
            .all(|b| b.is_ascii_hexdigit() || b"+-._:xXoOtTzZ ".contains(&b))
}

fn needs_escape(c: char) -> bool {
    c.is_control()
        || matches!(
            c,
            '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
        )
}

/// True for text that is a plain scalar wherever it stands, of whatever type.
pub(super) fn is_word(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_alphanumeric())
        && text
            .bytes()
            .all(|b| b.is_ascii_alphanumeric() || b"+-._".contains(&b))
}

fn can_be_plain(text: &str, in_flow: bool) -> bool {
    let ends_scalar = |before: char, c: char| match c {
        'a'..='z' | '0'..='9' => false,
        ',' | ':' | '?' | '[' | ']' | '{' | '}' => in_flow,
        '#' => in_flow || before == ' ',
        ' ' => before == ':',
        _ => needs_escape(c),
    };
    let mut before = '\0';
    text.starts_with(|c: char| c.is_alphanumeric() || matches!(c, '$' | '/' | '_'))
        && !text.ends_with([' ', ':'])
        && !text
            .chars()
            .any(|c| ends_scalar(std::mem::replace(&mut before, c), c))
        && !is_null(text)
        && !is_boolean_in_1_1(text)
        && !looks_numeric(text)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Quote {
    /// None, if the text allows it.
    Least,
    Single,
    Double,
}

/// The string on one line.
pub(super) fn inline(text: &str, in_flow: bool, quote: Quote) -> Cow<'_, str> {
    if quote == Quote::Least && can_be_plain(text, in_flow) {
        return Cow::Borrowed(text);
    }
    let prefers_single = quote == Quote::Single || (quote == Quote::Least && text.contains('"'));
    if prefers_single && !text.contains(needs_escape) {
        return Cow::Owned(format!("'{}'", text.replace('\'', "''")));
    }
    // These escapes are also JSON's.
    let mut out = String::with_capacity(text.len() + 2);
    out.push('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            _ if needs_escape(c) => out.push_str(&format!("\\u{:04x}", u32::from(c))),
            _ => out.push(c),
        }
    }
    out.push('"');
    Cow::Owned(out)
}

/// The header of a literal block that holds the string, if it has several lines and fits in one.
pub(super) fn literal_header(text: &str) -> Option<&'static str> {
    let body = text.strip_suffix('\n');
    let lines = body.unwrap_or(text);
    let fits = text.contains('\n')
        && !lines.starts_with([' ', '\t', '\n'])
        && !lines
            .rsplit('\n')
            .next()
            .is_some_and(|last| last.trim().is_empty())
        && !lines.contains(|c| needs_escape(c) && c != '\n' && c != '\t');
    fits.then_some(if body.is_some() { "|" } else { "|-" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_that_yaml_1_1_retypes_are_quoted() {
        for text in [
            "no",
            "Y",
            "off",
            "010",
            "1e3",
            "0x1f",
            "1_000",
            "12:30",
            "2001-01-01",
            "~",
            "",
            "null",
        ] {
            assert_eq!(inline(text, false, Quote::Least), format!("\"{text}\""));
        }
        assert_eq!(
            inline("http://h/${sink0}", false, Quote::Least),
            "http://h/${sink0}"
        );
        assert_eq!(
            inline("http://h/${sink0}", true, Quote::Least),
            "\"http://h/${sink0}\""
        );
    }

    #[test]
    fn ambiguous_scalars_stay_text() {
        for text in [
            "no",
            "01234",
            "1_000",
            "123456789012345678901234567890",
            "inf",
            "-",
            ".",
        ] {
            assert_eq!(typed(text), Json::from(text));
        }
        assert_eq!(typed("-8"), Json::from(-8));
        assert_eq!(typed("1.5"), Json::from(1.5));
    }
}
