//! The edit that a help names, as data.

use std::ops::Range;

use serde_json::Value as Json;

/// Whether a fix guesses.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Safety {
    /// The mistake has only one meaning.
    Safe,
    /// Events might go somewhere else than the author meant.
    Unsafe,
}

impl Safety {
    pub(crate) fn safe_if(has_one_meaning: bool) -> Self {
        if has_one_meaning {
            Self::Safe
        } else {
            Self::Unsafe
        }
    }

    /// For putting `meant` in the place of `written`: only their letter case may differ.
    pub(crate) fn of_respelling(written: &str, meant: &str) -> Self {
        Self::safe_if(written.eq_ignore_ascii_case(meant))
    }
}

/// What to do to the fields of objects. A check says this, and knows nothing of their text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Remedy<Place> {
    pub(crate) safety: Safety,
    pub(crate) steps: Vec<(Place, Step)>,
}

/// What to do to one field.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Step {
    /// Writes `to` in the place of `from`, which is the field's text or a part of it.
    Substitute {
        from: String,
        to: String,
    },
    /// Makes a string of a number or a boolean, spelt as it is.
    Quote,
    Set(Json),
    /// Gives its map a new entry.
    Add(&'static str, Json),
    Remove,
    Reshape(Reshape),
    /// Replaces these bytes of its file.
    Splice(Vec<(Range<usize>, String)>),
}

impl Step {
    pub(crate) fn substitute(from: &str, to: &str) -> Self {
        Self::Substitute {
            from: from.to_owned(),
            to: to.to_owned(),
        }
    }

    pub(crate) fn rename(key: &str) -> Self {
        Self::Reshape(Reshape::Rename(key.to_owned()))
    }
}

/// Moves values, and leaves their text and comments as they are.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Reshape {
    /// Gives the field another key.
    Rename(String),
    /// Puts these entries of its map under a new key.
    Nest(Vec<String>, &'static str),
    /// Moves the field out of its map, to stand beside that.
    Lift,
    /// Makes a list of its map, with an item for each entry.
    Enlist,
    /// Makes one map of the maps in its list.
    Unlist,
    /// Makes an item of each entry of this item.
    Split,
}

/// The edits of files that would mend a finding.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fix {
    /// Whether it guesses.
    pub safety: Safety,
    /// In order, and none overlaps another.
    pub edits: Vec<TextEdit>,
}

/// New text for a part of a file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TextEdit {
    /// The file's name, as findings give it.
    pub file: String,
    /// The line and column of the first character to replace, both counted from 1.
    pub start: (usize, usize),
    /// Those of the first character to keep.
    pub end: (usize, usize),
    /// What goes between them.
    pub text: String,
}
