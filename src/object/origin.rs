//! What a host knows of an object beyond its text.

use std::sync::Arc;

use super::identity::Key;
use super::source::Source;
use crate::diagnostic::{Anchor, Location, ObjectId};
use crate::path::FieldPath;

#[derive(Clone, Default)]
pub(crate) struct Origin<'a> {
    pub(crate) whereabouts: Whereabouts<'a>,
    pub(crate) renames: Renames<'a>,
    pub(crate) owner: Owner,
    /// The `defaultNamespace` of the subpackage that owns it.
    pub(crate) default_namespace: Option<Arc<str>>,
    /// Where its file is, seen from the run's own directory. A stream does not tell.
    pub(crate) directory: Option<Directory<'a>>,
    /// The host gives it to functions, but its applier does not read that file.
    pub(crate) is_in_unapplied_file: bool,
}

/// Where a finding about the object sends the user.
#[derive(Clone, Copy, Default)]
pub(crate) enum Whereabouts<'a> {
    /// To a line of the text that we parsed.
    #[default]
    InSource,
    /// To the object at this position of a file as it was read, before an earlier pass shifted its lines.
    Rewritten(&'a Source, usize),
    /// To a file that a host read it from. The lines that we see are not that file's.
    InFile {
        path: &'a str,
        document: Option<usize>,
    },
    /// To one of the files that a host built it from.
    Built(&'a dyn Authorship),
    Unknown,
}

/// Knows what the objects of a package were built from.
pub(crate) trait Authorship: Sync {
    /// The place that gave the field its value, and `word` in it if that is not empty.
    fn locate(&self, object: ObjectId, field: &FieldPath, word: &str) -> Option<Location>;

    /// The field's text in the object's manifest, unless a patch has set it since.
    fn written_text(&self, object: ObjectId, field: &FieldPath) -> Option<&str>;

    /// Another place that had a hand in the field, for a finding that points at `first`.
    fn second_place(&self, object: ObjectId, field: &FieldPath, first: &Location) -> Anchor;

    /// The name and the content of each text that the objects are written in.
    fn texts(&self) -> Vec<(&str, &[u8])>;

    /// A place in each document that has a hand in the object: its own, and the patches that name it.
    fn documents(&self, object: ObjectId) -> Vec<Location> {
        Vec::from_iter(self.locate(object, &FieldPath::of(&["kind"]), ""))
    }

    /// The place that deletes this object from the build.
    fn deletion(&self, _object: Key<'_>) -> Anchor {
        Anchor::Nowhere
    }
}

/// Whose mapping decides the object's Destinations.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Owner {
    /// It is no part of a package: it is a config, or observed state.
    #[default]
    Nobody,
    ThisPackage,
    /// It is in a subpackage that has no mapping, so this run decides.
    BareSubpackage,
    /// It is in a subpackage with a mapping of its own, which has run already.
    MappedSubpackage,
}

/// What a host has done to the object's name and namespace, or will do.
#[derive(Debug, Clone, Default)]
pub(crate) struct Renames<'a> {
    /// Oldest first.
    pub(crate) earlier: Vec<EarlierName<'a>>,
    /// The prefixes and the suffixes that it got. Objects that were renamed together have equal ones.
    pub(crate) affixes: [Option<&'a str>; 2],
    /// A hash will be added to its name after we have run.
    pub(crate) awaits_hash_suffix: bool,
    pub(crate) following: Following<'a>,
}

/// Whether the object's links follow a rename before it is applied.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) enum Following<'a> {
    /// What this run writes is what gets applied.
    #[default]
    InThisRun,
    /// The host's build does not run the function.
    Never,
    /// The host's build runs it, and may rename more after that.
    Until(&'a Sighting),
}

/// An object as the function last sees it in a host's build.
#[derive(Debug)]
pub(crate) struct Sighting {
    pub(crate) name: String,
    pub(crate) namespace: Option<String>,
    pub(crate) earlier_names: Vec<String>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct EarlierName<'a> {
    pub(crate) name: &'a str,
    pub(crate) namespace: Option<&'a str>,
}

/// A relative directory in two parts: a package, and a directory in it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Directory<'a>(pub(crate) [&'a str; 2]);

impl<'a> Directory<'a> {
    fn names(self) -> impl Iterator<Item = &'a str> {
        let names = self.0.into_iter().flat_map(|path| path.split(['/', '\\']));
        names.filter(|name| !name.is_empty())
    }

    /// How many directories above this one the run started.
    pub(crate) fn depth(self) -> usize {
        self.names().count()
    }

    /// How many directories above this one a run must start to see `other` too.
    pub(crate) fn levels_to(self, other: Self) -> usize {
        let shared = self.names().zip(other.names()).take_while(|(a, b)| a == b);
        self.depth() - shared.count()
    }
}
