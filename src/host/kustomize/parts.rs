//! What a kustomization is made of.

use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::disk::Place;
use crate::diagnostic::Location;
use crate::object::{File, Object, Source};

/// The other parts are named by their numbers in the [`Register`].
#[derive(Default)]
pub(crate) struct Kustomization {
    pub(crate) is_component: bool,
    pub(crate) namespace: Option<String>,
    pub(crate) chart_namespaces: Vec<String>,
    /// The start of its file.
    pub(crate) location: Option<Location>,
    /// Its bases and components.
    pub(crate) includes: Vec<usize>,
    /// The directories that hold the configs of its plugins.
    pub(crate) plugin_directories: Vec<usize>,
    pub(crate) manifests: Vec<usize>,
    /// Those that it lists as transformers.
    pub(crate) mappings: Vec<usize>,
    pub(crate) patches: Vec<Patch>,
    /// Its own file, and those that its generators and replacements read.
    pub(crate) inputs: Vec<File>,
    /// What the copy is built without.
    pub(crate) left_out: Vec<Gap>,
    /// What the copy cannot be built without.
    pub(crate) obstacles: Vec<Gap>,
    /// Its safe copy, but for the manifests.
    pub(crate) copy: Vec<File>,
}

/// Something that the copy lacks.
#[derive(Clone)]
pub(crate) struct Gap {
    pub(crate) reason: String,
    pub(crate) location: Option<Location>,
}

pub(crate) struct Patch {
    pub(crate) source: Source,
    /// Where it is, if the lines of `source` are not those of a file.
    pub(crate) location: Option<Location>,
    pub(crate) target: Option<PatchTarget>,
}

/// Each is a regular expression.
pub(crate) struct PatchTarget {
    pub(crate) kind: Option<String>,
    pub(crate) name: Option<String>,
}

/// An object of a file.
#[derive(Clone)]
pub(crate) struct MappingInFile {
    pub(crate) source: Arc<Source>,
    pub(crate) position: usize,
}

impl MappingInFile {
    pub(crate) fn object(&self) -> Object<'_> {
        Object::all_of(&[&self.source]).swap_remove(self.position)
    }
}

/// What kustomizations can share. Each is read once, however many overlays reach it.
#[derive(Default)]
pub(crate) struct Register {
    /// Directories with their kustomization files.
    pub(crate) directories: Numbered<String, (Place, File)>,
    pub(crate) manifests: Numbered<String, (Place, File)>,
    /// By the name of the file and the offset in it.
    pub(crate) mappings: Numbered<(String, usize), MappingInFile>,
    /// The real paths of the files that are listed other than as manifests.
    pub(crate) auxiliary: FxHashSet<String>,
}

/// Items in the order in which they were first met.
pub(crate) struct Numbered<K, T> {
    pub(crate) items: Vec<T>,
    numbers: FxHashMap<K, usize>,
}

impl<K, T> Default for Numbered<K, T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            numbers: FxHashMap::default(),
        }
    }
}

impl<K: Hash + Eq, T> Numbered<K, T> {
    pub(crate) fn number(&self, key: &K) -> Option<usize> {
        self.numbers.get(key).copied()
    }

    /// Gives the item's number. If the key is known, the first item stays.
    pub(crate) fn add(&mut self, key: K, item: T) -> usize {
        *self.numbers.entry(key).or_insert_with(|| {
            self.items.push(item);
            self.items.len() - 1
        })
    }
}

/// The names in the copy. All are our own, so none can be a URL or lead out of it.
pub(crate) fn directory_in_copy(number: usize) -> String {
    format!("copy-d{number}")
}

pub(crate) fn manifest_in_copy(number: usize) -> String {
    format!("copy-m{number}.yaml")
}
