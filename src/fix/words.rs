//! Finds the words to replace in a text that a build may have added to.

use std::ops::Range;

/// The fewest whole words of `written` to replace, and their new text, so that `from` becomes `to`.
///
/// A build may have put a prefix before a name, or a namespace into a URL. Then what differs must
/// be written just once.
pub(super) fn to_replace<'t>(
    written: &str,
    from: &'t str,
    to: &'t str,
) -> Option<(Range<usize>, &'t str)> {
    let in_word = |c: char| c.is_alphanumeric();
    let (differing, new) = difference(from, to, in_word);
    let start = match places(written, from).next() {
        Some(start) => start + differing.start,
        None => {
            let (segments, _) = difference(from, to, |c| c != '/');
            let in_segments = only_place(written, &from[segments.clone()]);
            let in_segments = in_segments.map(|it| it + differing.start - segments.start);
            in_segments.or_else(|| only_place(written, &from[differing.clone()]))?
        }
    };
    Some((start..start + differing.len(), new))
}

/// Where `words` stand by themselves.
fn places<'t>(text: &'t str, words: &'t str) -> impl Iterator<Item = usize> + 't {
    let starts = text.match_indices(words).map(|(at, _)| at);
    starts.filter(move |&at| {
        !text[..at].ends_with(char::is_alphanumeric)
            && !text[at + words.len()..].starts_with(char::is_alphanumeric)
    })
}

fn only_place(text: &str, words: &str) -> Option<usize> {
    let mut all = places(text, words);
    all.next().filter(|_| all.next().is_none())
}

/// The part of `from` that `to` has otherwise, widened to whole words, and what `to` has there.
fn difference<'t>(from: &str, to: &'t str, in_word: fn(char) -> bool) -> (Range<usize>, &'t str) {
    let shared = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
        let same = pairs.take_while(|(a, b)| a == b);
        same.map(|(it, _)| it.len_utf8()).sum()
    };
    let head = shared(&mut from.chars().zip(to.chars()));
    let tail = shared(&mut from[head..].chars().rev().zip(to[head..].chars().rev()));
    let head = from[..head].trim_end_matches(in_word).len();
    let tail = from[from.len() - tail..].trim_start_matches(in_word).len();
    (head..from.len() - tail, &to[head..to.len() - tail])
}

#[cfg(test)]
mod tests {
    use super::to_replace;

    fn replaced(written: &str, from: &str, to: &str) -> Option<String> {
        let (range, new) = to_replace(written, from, to)?;
        Some([&written[..range.start], new, &written[range.end..]].concat())
    }

    #[test]
    fn only_what_differs_need_be_written() {
        for (written, from, to, want) in [
            ("'ordres'", "ordres", "orders", "'orders'"),
            ("ordres", "dev-ordres", "dev-orders", "orders"),
            ("____-ordres", "x-ordres", "x-orders", "____-orders"),
            (
                "http://a/x?a",
                "http://a/x",
                "http://a:81/x",
                "http://a:81/x?a",
            ),
            (
                "http://u:p@b.b/b",
                "http://b.b/b",
                "http://k-b.b/b",
                "http://u:p@k-b.b/b",
            ),
            ("cafés", "cafés", "cafès", "cafès"),
        ] {
            assert_eq!(replaced(written, from, to).as_deref(), Some(want));
        }
    }

    #[test]
    fn a_word_that_is_absent_or_written_twice_has_no_place() {
        assert_eq!(replaced("ordress", "ordres", "orders"), None);
        assert_eq!(replaced("a-b-b", "x-b", "x-c"), None);
    }
}
