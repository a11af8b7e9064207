//! What a kustomization is made of.

use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::manifest::Unread;
use crate::diagnostic::Location;
use crate::host::disk::Place;
use crate::host::flags::Flags;
use crate::host::flow;
use crate::host::gap::Gap;
use crate::host::helm::release::Release;
use crate::object::{File, Object, Source};

/// The copy of each kustomization with patches lists this file, which is empty at first.
pub(super) const STAND_INS: &str = "copy-remote.yaml";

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

impl Kustomization {
    /// False if neither it nor a builtin plugin that it lists has one of these keys.
    pub(crate) fn has_any_key(&self, keys: &[&str]) -> bool {
        let has = |key: &&str| {
            self.copy
                .iter()
                .any(|it| it.text().contains(&flow::string(key)))
        };
        keys.iter().any(has)
    }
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

    /// The names in the copy are all our own, so none can be a URL or lead out of it.
    pub(crate) fn directory_in_copy(&self, number: usize) -> String {
        format!("copy-d{}", self.directories.label(number))
    }

    pub(crate) fn manifest_in_copy(&self, number: usize) -> String {
        format!("copy-m{}.yaml", self.manifests.label(number))
    }
}

/// A part of a safe copy. A number would change with every other overlay, and the copy with it, so
/// that no cached build would fit. Its label there comes from its own name instead.
pub(crate) trait Labelled {
    fn name(&self) -> impl Hash;
}

impl Labelled for Pending {
    fn name(&self) -> impl Hash {
        let addition = self.addition.as_ref();
        let release = addition.and_then(|it| it.release.as_ref());
        (
            &self.directory.name,
            addition.map(|it| &it.keys),
            release.map(name_of_release),
        )
    }
}

impl Labelled for Unread {
    fn name(&self) -> impl Hash {
        match self {
            Self::File(place, _) => Ok(&place.name),
            Self::Chart(release) => Err(name_of_release(release)),
        }
    }
}

impl Labelled for MappingInFile {
    fn name(&self) -> impl Hash {
        (&self.source.name, self.position)
    }
}

fn name_of_release(release: &Release) -> impl Hash {
    (
        &release.chart.directory.name,
        &release.name,
        &release.namespace,
    )
}

/// Items in the order in which they were first met.
pub(crate) struct Numbered<K, T> {
    /// Those that have not been taken yet.
    new: Vec<T>,
    numbers: FxHashMap<K, usize>,
    /// One for each item: the hash of its name, and how many earlier items have that hash.
    labels: Vec<String>,
    by_hash: FxHashMap<u64, Vec<usize>>,
}

impl<K, T> Default for Numbered<K, T> {
    fn default() -> Self {
        Self {
            new: Vec::new(),
            numbers: FxHashMap::default(),
            labels: Vec::new(),
            by_hash: FxHashMap::default(),
        }
    }
}

impl<K: Hash + Eq, T: Labelled> Numbered<K, T> {
    pub(crate) fn number(&self, key: &K) -> Option<usize> {
        self.numbers.get(key).copied()
    }

    /// Gives the item's number. If the key is known, the first item stays.
    pub(crate) fn add(&mut self, key: K, item: T) -> usize {
        self.number(&key).unwrap_or_else(|| {
            self.numbers.insert(key, self.labels.len());
            self.add_unshared(item)
        })
    }

    pub(crate) fn add_unshared(&mut self, item: T) -> usize {
        let (number, hash) = (self.labels.len(), FxBuildHasher.hash_one(item.name()));
        let namesakes = self.by_hash.entry(hash).or_default();
        self.labels.push(format!("{hash}x{}", namesakes.len()));
        namesakes.push(number);
        self.new.push(item);
        number
    }

    pub(crate) fn label(&self, number: usize) -> &str {
        &self.labels[number]
    }

    /// The number of the item with this label.
    pub(crate) fn labelled(&self, label: &str) -> Option<usize> {
        let (hash, place) = label.split_once('x')?;
        let namesakes = self.by_hash.get(&hash.parse().ok()?)?;
        namesakes.get(place.parse::<usize>().ok()?).copied()
    }

    pub(crate) fn take_new(&mut self) -> Vec<T> {
        std::mem::take(&mut self.new)
    }
}
