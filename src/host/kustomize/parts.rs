//! What a kustomization is made of.

use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::manifest::Unread;
use crate::diagnostic::Location;
use crate::host::disk::Place;
use crate::host::flags::Flags;
use crate::host::gap::Gap;
use crate::host::helm::release::Release;
use crate::object::{File, Object, Source};

/// The other parts are named by their numbers in the [`Register`].
#[derive(Default)]
pub(crate) struct Kustomization {
    pub(crate) directory: Place,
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
    /// The names of the ConfigMaps and Secrets that it generates.
    pub(crate) generated: Vec<String>,
    /// Its own file, and those that its generators and replacements read.
    pub(crate) inputs: Vec<File>,
    /// What the copy is built without.
    pub(crate) left_out: Vec<Gap>,
    /// What the copy cannot be built without.
    pub(crate) obstacles: Vec<Gap>,
    /// A file that it reads outside its directory, which only Flux allows.
    pub(crate) reaches_outside: Option<Gap>,
    /// A plugin or a chart that it lists. Flux runs neither.
    pub(crate) needs_plugin: Option<Gap>,
    /// Its safe copy, but for the manifests.
    pub(crate) copy: Vec<File>,
}

/// A kustomization that has yet to be read.
pub(crate) struct Pending {
    pub(crate) directory: Place,
    pub(crate) file: Option<File>,
    pub(crate) addition: Option<Addition>,
}

/// What a deployer lays over a kustomization, or puts in the place of one.
#[derive(Default)]
pub(crate) struct Addition {
    /// Keys of a kustomization, as JSON. A list is appended to the file's own, and any other value wins.
    pub(crate) keys: String,
    /// Where the deployer says so.
    pub(crate) location: Option<Location>,
    /// Its objects are one more resource.
    pub(crate) release: Option<Release>,
    /// It runs as the last transformer.
    pub(crate) mapping: Option<MappingInFile>,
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

/// A mapping among the objects of a file.
#[derive(Clone)]
pub(crate) struct MappingInFile {
    pub(crate) source: Arc<Source>,
    pub(crate) position: usize,
    /// The arguments that it has as a transformer.
    pub(crate) flags: Flags,
}

impl MappingInFile {
    pub(crate) fn object(&self) -> Object<'_> {
        Object::all_of(&[&self.source]).swap_remove(self.position)
    }
}

/// What kustomizations can share. Each is read once, however many overlays reach it.
#[derive(Default)]
pub(crate) struct Register {
    pub(crate) directories: Numbered<String, Pending>,
    pub(crate) manifests: Numbered<String, Unread>,
    /// By the name of the file and the offset in it.
    pub(crate) mappings: Numbered<(String, usize), MappingInFile>,
    /// The real paths of the files that are listed other than as manifests.
    pub(crate) auxiliary: FxHashSet<String>,
}

impl Register {
    pub(crate) fn add_directory(&mut self, directory: &Place, file: File) -> usize {
        let pending = Pending {
            directory: directory.clone(),
            file: Some(file),
            addition: None,
        };
        self.directories.add(directory.real.clone(), pending)
    }
}

/// Items in the order in which they were first met.
pub(crate) struct Numbered<K, T> {
    /// Those that have not been taken yet.
    new: Vec<T>,
    count: usize,
    numbers: FxHashMap<K, usize>,
}

impl<K, T> Default for Numbered<K, T> {
    fn default() -> Self {
        Self {
            new: Vec::new(),
            count: 0,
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
        self.number(&key).unwrap_or_else(|| {
            self.numbers.insert(key, self.count);
            self.add_unshared(item)
        })
    }

    pub(crate) fn add_unshared(&mut self, item: T) -> usize {
        self.new.push(item);
        self.count += 1;
        self.count - 1
    }

    pub(crate) fn take_new(&mut self) -> Vec<T> {
        std::mem::take(&mut self.new)
    }
}

/// The names in the copy. All are our own, so none can be a URL or lead out of it.
pub(crate) fn directory_in_copy(number: usize) -> String {
    format!("copy-d{number}")
}

pub(crate) fn manifest_in_copy(number: usize) -> String {
    format!("copy-m{number}.yaml")
}
