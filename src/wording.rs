//! Helps to word messages: "did you mean", lists of names, and values cut short.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use crate::password;

/// Longer names are compared by their start, which keeps the distance cheap.
const COMPARED_CHARS: usize = 256;
/// How many names a message lists.
pub(crate) const LISTED: usize = 16;

pub(crate) fn distance(a: &str, b: &str) -> usize {
    let fold = |name: &str| -> String {
        let start = name.chars().take(COMPARED_CHARS);
        start.flat_map(char::to_lowercase).collect()
    };
    strsim::osa_distance(&fold(a), &fold(b))
}

/// The candidate nearest to `word`, however far it is.
pub(crate) fn nearest<'a>(word: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    names
        .into_iter()
        .min_by_key(|name| (distance(word, name), *name))
}

/// Advice for an unknown `word`: the likely spelling, else the choices.
pub(crate) fn advice<'a>(word: &str, names: impl IntoIterator<Item = &'a str> + Clone) -> String {
    match nearest(word, names.clone()) {
        Some(name) if distance(word, name) <= name.len().div_ceil(3) => {
            format!("did you mean `{name}`?")
        }
        _ => format!(
            "use one of {}",
            list(names.into_iter().map(|name| format!("`{name}`")))
        ),
    }
}

/// True if one name is probably the other, misspelt. Names such as `sink-1` and `sink-2`, or
/// `broker-a` and `broker-b`, differ on purpose.
pub(crate) fn is_typo(a: &str, b: &str) -> bool {
    let stem = |name: &str| -> String {
        let words = name.split(['-', '.']).filter(|word| word.len() > 1);
        words
            .flat_map(str::chars)
            .filter(|c| !c.is_ascii_digit())
            .collect()
    };
    let shorter = a.len().min(b.len());
    let is_no_mark = |c: &char| !matches!(c, '-' | '.' | '_');
    let differ_only_in_marks = a
        .chars()
        .filter(is_no_mark)
        .eq(b.chars().filter(is_no_mark));
    if !differ_only_in_marks && a.chars().count().abs_diff(b.chars().count()) > 2 {
        return false;
    }
    match distance(a, b) {
        0 => a != b,
        _ if differ_only_in_marks => !a.ends_with(|c: char| c.is_ascii_digit()),
        _ if stem(a) == stem(b) || differ_by_a_word(a, b) => false,
        1 => shorter >= 4,
        2 => shorter >= 12,
        _ => false,
    }
}

/// The name that `word` misspells, unless another is as near.
pub(crate) fn only_typo<'a>(
    word: &str,
    names: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let near = names.into_iter().filter(|name| is_typo(word, name));
    let near: BTreeSet<(usize, &str)> = near.map(|name| (distance(word, name), name)).collect();
    let mut near = near.into_iter();
    let (least, name) = near.next()?;
    near.next()
        .is_none_or(|(next, _)| next > least)
        .then_some(name)
}

/// A typo that is unlikely to be another word. `node` for `mode` is none, and nor is `host` for `hosts`.
pub(crate) fn is_slip(a: &str, b: &str) -> bool {
    let letters = |word: &str| {
        let mut letters: Vec<char> = word
            .to_lowercase()
            .replace(['-', '_'], "")
            .chars()
            .collect();
        letters.sort_unstable();
        letters
    };
    let is_plural = a.strip_suffix('s') == Some(b) || b.strip_suffix('s') == Some(a);
    let is_long = a.len().min(b.len()) >= 6 && a.chars().next() == b.chars().next();
    is_typo(a, b) && !is_plural && (is_long || letters(a) == letters(b))
}

/// True if two close names differ in one word, and both spellings are likely to be real words:
/// `us` and `uk`, `east` and `west`, `encoder` and `decoder`.
fn differ_by_a_word(a: &str, b: &str) -> bool {
    let pairs = a.split(['-', '.']).zip(b.split(['-', '.']));
    let differing: Vec<(&str, &str)> = pairs.filter(|(a, b)| a != b).collect();
    let [(one, other)] = differing[..] else {
        return false;
    };
    if one.len() != other.len() {
        return false;
    }
    let replaced = one
        .bytes()
        .zip(other.bytes())
        .filter(|(a, b)| a != b)
        .count();
    match (replaced, distance(one, other)) {
        (1, _) => one.len() <= 3 || matches!((one, other), ("ping", "pong") | ("pong", "ping")),
        (_, 2) => one.len() < 8,
        _ => false,
    }
}

/// How many names to try on each side of a name's place in a sorted list.
const NEIGHBOURS: usize = 4;
/// With no more names than this, all of them are tried.
const FEW: usize = 64;

/// A name, and what orders it among its namesakes.
type SortKey<'n> = (&'n str, Option<&'n str>);

/// Finds the items whose names may be near a wrong one, in logarithmic time. A typo leaves a name's
/// start or its end as it was, so the right name sorts close to it forwards or backwards.
pub(crate) struct NearNames<T> {
    forwards: Vec<T>,
    /// Empty if there are few.
    backwards: Vec<T>,
}

impl<T: Clone> NearNames<T> {
    pub(crate) fn new<'n>(mut items: Vec<T>, key: impl Fn(&T) -> SortKey<'n>) -> Self {
        let mut backwards = Vec::new();
        if items.len() > FEW {
            backwards.clone_from(&items);
            backwards.sort_by(|a, b| compare(key(a), key(b), true));
            items.sort_by(|a, b| compare(key(a), key(b), false));
        }
        Self {
            forwards: items,
            backwards,
        }
    }

    pub(crate) fn all(&self) -> &[T] {
        &self.forwards
    }

    pub(crate) fn around<'n>(
        &self,
        wanted: SortKey<'_>,
        key: impl Fn(&T) -> SortKey<'n>,
    ) -> Vec<T> {
        if self.backwards.is_empty() {
            return self.forwards.clone();
        }
        let mut near = Vec::new();
        for (items, is_backwards) in [(&self.forwards, false), (&self.backwards, true)] {
            let at = items.partition_point(|it| compare(key(it), wanted, is_backwards).is_lt());
            let end = items.len().min(at + NEIGHBOURS);
            let window = &items[at.saturating_sub(NEIGHBOURS)..end];
            near.extend_from_slice(window);
            // A name at its edge may go on in many more namespaces, of which the wanted one counts.
            for edge in [window.first(), window.last()].into_iter().flatten() {
                let there = (key(edge).0, wanted.1);
                let found = items.binary_search_by(|it| compare(key(it), there, is_backwards));
                near.extend(found.ok().map(|at| items[at].clone()));
            }
        }
        near
    }
}

fn compare(a: SortKey<'_>, b: SortKey<'_>, is_backwards: bool) -> Ordering {
    let [one, other] = [a.0, b.0].map(|name| name.bytes().map(|it| it.to_ascii_lowercase()));
    let by_name = match is_backwards {
        true => one.rev().cmp(other.rev()),
        false => one.cmp(other),
    };
    by_name.then_with(|| a.1.cmp(&b.1))
}

/// Joins names for a message, and cuts a long list short.
pub(crate) fn list(names: impl IntoIterator<Item = String>) -> String {
    let mut names = names.into_iter();
    let mut shown: Vec<String> = names.by_ref().take(LISTED).collect();
    if names.next().is_some() {
        shown.push("…".to_owned());
    }
    shown.join(", ")
}

/// Shortens a value for a message. Its passwords go first, since a part of one cannot be recognised.
pub(crate) fn clip(text: &str) -> String {
    const SHOWN: usize = 200;
    let text = password::hide(text);
    match text.char_indices().nth(SHOWN) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_of_the_hand_is_a_typo() {
        for (a, b) in [
            ("invoces", "invoices"),
            ("audit-lgo", "audit-log"),
            ("Audit", "audit"),
            ("audit-sinc", "audit-sink"),
            ("auditlog", "audit-log"),
        ] {
            assert!(is_typo(a, b), "{a}");
        }
    }

    #[test]
    fn another_word_is_no_slip() {
        for (a, b) in [("naem", "name"), ("enable", "enabled"), ("Port", "port")] {
            assert!(is_slip(a, b), "{a}");
        }
        for (a, b) in [
            ("node", "mode"),
            ("header", "headers"),
            ("path", "patch"),
            ("weight", "height"),
        ] {
            assert!(!is_slip(a, b), "{a}");
        }
    }

    #[test]
    fn members_of_a_series_are_not() {
        for (a, b) in [
            ("sink-1", "sink-2"),
            ("audit-us", "audit-uk"),
            ("invoices-east", "invoices-west"),
            ("video-encoder", "video-decoder"),
            ("ping-service", "pong-service"),
        ] {
            assert!(!is_typo(a, b), "{a}");
        }
    }
}
