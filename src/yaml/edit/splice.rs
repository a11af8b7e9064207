//! A change to a range of bytes.

use std::ops::Range;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Splice {
    pub(crate) range: Range<usize>,
    pub(crate) text: String,
}

impl Splice {
    pub(crate) fn insert(at: usize, text: String) -> Self {
        Self {
            range: at..at,
            text,
        }
    }
}

/// The part `within` of `text` with the splices made, or nothing if they overlap or lie outside it.
pub(crate) fn apply_splices(
    text: &str,
    within: Range<usize>,
    splices: &mut Vec<Splice>,
) -> Option<String> {
    spliced_with_indent(0, text, within, splices)
}

pub(super) fn put_in_order(splices: &mut Vec<Splice>) {
    splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
    // An object that a list holds twice, through an alias, is planned twice.
    splices.dedup();
}

/// Like [`apply_splices`], with spaces before the first line.
pub(super) fn spliced_with_indent(
    indent: usize,
    text: &str,
    within: Range<usize>,
    splices: &mut Vec<Splice>,
) -> Option<String> {
    put_in_order(splices);
    let added: usize = splices.iter().map(|splice| splice.text.len()).sum();
    let mut out = String::with_capacity(indent + within.len() + added);
    out.extend(std::iter::repeat_n(' ', indent));
    let mut copied = within.start;
    for splice in splices {
        out.push_str(text.get(copied..splice.range.start)?);
        out.push_str(&splice.text);
        copied = splice.range.end;
    }
    out.push_str(text.get(copied..within.end)?);
    Some(out)
}
