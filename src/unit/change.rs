//! A file's new content, and a form of it that is safe to show.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::object::{may_hold_secret, overlaps_any, secret_spans};
use crate::password;
use crate::yaml::{Encoding, Tree};

/// A file whose content is to be replaced.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    /// The name that it was given by.
    pub name: String,
    /// Its text as it was read.
    pub old_text: String,
    /// Its new text.
    pub new_text: String,
    pub(crate) encoding: Encoding,
}

impl Change {
    /// The content that was read.
    pub fn old_bytes(&self) -> Vec<u8> {
        self.encoding.encode(self.old_text.clone())
    }

    /// The new content, in the file's own encoding.
    pub fn new_bytes(&self) -> Vec<u8> {
        self.encoding.encode(self.new_text.clone())
    }

    /// What each line starts with that [`Self::without_secrets`] has replaced.
    pub const HIDDEN_LINE: &str = "# (hidden: Secret data";

    /// This change for showing, not for writing: each line that holds a Secret's value or a password is replaced.
    /// Lines that were equal still are, so a diff of the two texts has the same shape.
    #[must_use]
    pub fn without_secrets(&self) -> Self {
        let mut numbers = FxHashMap::default();
        Self {
            name: self.name.clone(),
            old_text: hidden(&self.old_text, &mut numbers),
            new_text: hidden(&self.new_text, &mut numbers),
            encoding: self.encoding,
        }
    }
}

/// `numbers` tells the hidden lines apart.
fn hidden<'t>(text: &'t str, numbers: &mut FxHashMap<&'t str, usize>) -> String {
    let passwords = password::spans(text);
    let secrets = match may_hold_secret(text).then(|| Tree::parse(text.to_owned())) {
        None => Vec::new(),
        Some(Ok(tree)) => secret_spans(&tree),
        Some(Err(_)) => Vec::from([Range {
            start: 0,
            end: text.len(),
        }]),
    };
    let (mut shown, mut start) = (String::new(), 0);
    for line in text.split_inclusive(['\n', '\r']) {
        let content = line.trim_end_matches(['\n', '\r']);
        let span = start..start + content.len();
        if !span.is_empty() && (overlaps_any(&secrets, &span) || overlaps_any(&passwords, &span)) {
            let next = numbers.len() + 1;
            let number = numbers.entry(content).or_insert(next);
            shown.push_str(&format!("{} {number})", Change::HIDDEN_LINE));
            shown.push_str(&line[content.len()..]);
        } else {
            shown.push_str(line);
        }
        start += line.len();
    }
    shown
}
