//! Finds the passwords of URLs in any text, so that nothing shows them.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::Regex;

const MASK: &str = "***";

/// Each captures a password. A URL that a finding quotes is often malformed, so Go's is not the only form.
const FORMS: [&str; 3] = [
    // As Go reads it. JSON may escape the slashes.
    r"/\\?/[^/?#:\[]*:([^/?#]+)@",
    // With a bare `/`, `?` or `#` in it, so that what Go takes for the port is no number.
    r"//[^/?#:\[@]*:(\d*[^\d/?#][^@]*)@",
    // With no scheme.
    r"^'?[\w.%-]+:([^/?#]+)@",
];

/// `text`, with `***` for the password of each URL in it.
pub(crate) fn hide(text: &str) -> Cow<'_, str> {
    match spans(text) {
        spans if spans.is_empty() => Cow::Borrowed(text),
        spans => Cow::Owned(masked(text, 0..text.len(), &spans)),
    }
}

/// The bytes of `text` that are passwords, in order.
pub(crate) fn spans(text: &str) -> Vec<Range<usize>> {
    static PATTERN: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(&FORMS.join("|")).ok());
    let ends_word = |c: char| c.is_ascii_whitespace() || c == '"' || c == '`';
    let (mut spans, mut end) = (Vec::new(), 0);
    while let Some(at) = text[end..].find('@').map(|at| end + at) {
        let start = text[..at].rfind(ends_word).map_or(0, |before| before + 1);
        end = text[at..].find(ends_word).map_or(text.len(), |to| at + to);
        let word = &text[start..end];
        for found in PATTERN.iter().flat_map(|it| it.captures_iter(word)) {
            if let Some(password) = found.iter().skip(1).flatten().next()
                && !is_variable(password.as_str())
                // The tag of an image, before its digest.
                && !word[password.end()..].starts_with("@sha256:")
            {
                spans.push(start + password.start()..start + password.end());
            }
        }
    }
    spans
}

/// The part `shown` of `text`, with `***` for what it has of `spans`.
pub(crate) fn masked(text: &str, shown: Range<usize>, spans: &[Range<usize>]) -> String {
    let from_here = &spans[spans.partition_point(|span| span.end <= shown.start)..];
    let (mut result, mut at) = (String::new(), shown.start);
    for span in from_here.iter().take_while(|span| span.start < shown.end) {
        result.push_str(&text[at..span.start.max(at)]);
        result.push_str(MASK);
        at = span.end.min(shown.end);
    }
    result + &text[at..shown.end]
}

fn is_variable(text: &str) -> bool {
    let is_between = |open, close| text.starts_with(open) && text.ends_with(close);
    is_between("${", '}') || is_between("$(", ')')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_is_hidden_in_every_form() {
        for (form, password) in [
            ("uri: http://me:PW@h/a@b", "pä@ss:'1"),
            ("`//:PW@h` and 'amqp://me@corp:PW@h:1'", "1234"),
            ("--to=http://me:PW@h,http://you:PW@i", "x"),
            (r#"{"uri":"http:\/\/me:PW@h"}"#, "x"),
            ("http://me:PW@h", "1a/b#c?"),
            ("uri: me:PW@h/run", "x"),
        ] {
            let text = form.replace("PW", password);
            assert_eq!(hide(&text), form.replace("PW", MASK));
        }
    }

    #[test]
    fn other_colons_and_at_signs_stay() {
        for text in [
            "https://h:8443/@team/a:run?notify=ops@example.com",
            "http://h/a:b@c http://me@h:80 http://[::1]:80/@a",
            r#"{"a":"http://h:80","b":"me@h"}"#,
            "image: nginx:1.27@sha256:00",
            "db://me:$(PASSWORD)@h db://me:${sink0}@h",
        ] {
            assert_eq!(hide(text), text);
        }
    }

    #[test]
    fn a_cut_through_a_password_shows_none_of_it() {
        let text = "http://me:secret@h";
        assert_eq!(masked(text, 0..13, &spans(text)), "http://me:***");
        assert_eq!(masked(text, 13..18, &spans(text)), "***@h");
    }
}
