//! Which package each object is in, when a run sees a package together with its subpackages.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{KPTFILE, Object, SINK_MAPPING, kptfile};
use crate::parallel;

#[derive(Default)]
struct Package<'a> {
    parent: Option<usize>,
    depth: usize,
    has_mapping: bool,
    default_namespace: Option<&'a str>,
}

pub(crate) struct Packages<'a> {
    /// The run's own package is first.
    packages: Vec<Package<'a>>,
    of_object: Vec<usize>,
}

impl<'a> Packages<'a> {
    /// Reads the annotations that kpt adds.
    pub(crate) fn from_host(objects: &[Object<'a>]) -> Self {
        // `kpt fn render` names each item's package. `kpt fn eval` gives only paths from the root.
        let named = parallel::map(objects, |object| {
            object.host_annotation("internal.config.kubernetes.io/package-path")
        });
        let directory = |object: &Object<'a>| object.host_path().map_or("", parent_directory);
        let kptfiles: FxHashSet<&str> =
            objects.iter().filter(|object| object.kind == KPTFILE).map(directory).collect();
        let has_subpackages = kptfiles.iter().any(|directory| !directory.is_empty());
        let by_path = |object| ancestors(directory(object)).find(|directory| kptfiles.contains(directory));
        let directories: Vec<&str> = objects
            .iter()
            .zip(named)
            .map(|(object, named)| {
                named.or_else(|| has_subpackages.then(|| by_path(object)).flatten()).unwrap_or_default()
            })
            .collect();
        let shortest =
            directories.iter().copied().min_by_key(|directory| directory.len()).unwrap_or_default();
        let holds_all = directories
            .iter()
            .all(|directory| *directory == shortest || ancestors(directory).any(|above| above == shortest));
        Self::new(objects, &directories, if holds_all { shortest } else { "" })
    }

    /// `directories` has each object's package, and `root` is the run's own.
    pub(crate) fn new(objects: &[Object<'a>], directories: &[&str], root: &str) -> Self {
        let mut numbers: FxHashMap<&str, usize> = FxHashMap::from_iter([(root, 0)]);
        let of_object: Vec<usize> = directories
            .iter()
            .map(|directory| {
                let next = numbers.len();
                *numbers.entry(directory).or_insert(next)
            })
            .collect();
        let mut packages: Vec<Package<'a>> =
            std::iter::repeat_with(Package::default).take(numbers.len()).collect();
        for (directory, &number) in numbers.iter().filter(|(_, number)| **number != 0) {
            let above = ancestors(directory).skip(1).filter_map(|directory| numbers.get(directory).copied());
            let between: Vec<usize> = above.filter(|&other| other != 0 && other != number).collect();
            packages[number].parent = Some(between.first().copied().unwrap_or(0));
            packages[number].depth = between.len() + 1;
        }
        for (object, &number) in objects.iter().zip(&of_object).filter(|(_, number)| **number != 0) {
            packages[number].note_mapping(object);
        }
        Self { packages, of_object }
    }

    pub(crate) fn is_in_root(&self, object: usize) -> bool {
        self.of_object[object] == 0
    }

    /// How many packages above the object's own this run started.
    pub(crate) fn depth(&self, object: usize) -> usize {
        self.packages[self.of_object[object]].depth
    }

    fn lineage(&self, object: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(self.of_object[object]), |&package| self.packages[package].parent)
    }

    /// How many packages above the object's own a run must start to see `other` too.
    pub(crate) fn levels_to(&self, object: usize, other: usize) -> usize {
        self.lineage(object)
            .position(|package| self.lineage(other).any(|theirs| theirs == package))
            .unwrap_or_default()
    }

    fn owner(&self, object: usize) -> Option<&Package<'a>> {
        self.lineage(object).map(|package| &self.packages[package]).find(|package| package.has_mapping)
    }

    /// True if a subpackage with a mapping of its own has the object.
    pub(crate) fn is_owned_below(&self, object: usize) -> bool {
        self.owner(object).is_some()
    }

    /// The `defaultNamespace` of that subpackage.
    pub(crate) fn own_default_namespace(&self, object: usize) -> Option<&'a str> {
        self.owner(object)?.default_namespace
    }
}

impl<'a> Package<'a> {
    fn note_mapping(&mut self, object: &Object<'a>) {
        if object.kind == SINK_MAPPING {
            self.has_mapping = true;
            let namespace = object.node.get("spec").and_then(|spec| spec.get_str("defaultNamespace"));
            self.default_namespace = self.default_namespace.or(namespace);
        } else if object.kind == KPTFILE {
            for step in kptfile::our_steps(object) {
                self.has_mapping |= step.has_config();
                let namespace = step.config_map().and_then(|map| map.get_str("defaultNamespace"));
                self.default_namespace = namespace.or(self.default_namespace);
            }
        }
    }
}

pub(crate) fn parent_directory(path: &str) -> &str {
    path.rsplit_once(['/', '\\']).map_or("", |(directory, _)| directory)
}

/// The directory and those above it. The last is empty.
pub(crate) fn ancestors(directory: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(directory), |directory| {
        (!directory.is_empty()).then(|| parent_directory(directory))
    })
}
