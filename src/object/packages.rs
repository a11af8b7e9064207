//! Where each object is, when a run sees a package together with its subpackages.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{CONFIG_MAP, KPTFILE, Object, SINK_MAPPING, kptfile};
use crate::parallel;

const PACKAGE_PATH: &str = "internal.config.kubernetes.io/package-path";
const DEFAULT_NAMESPACE: &str = "defaultNamespace";

#[derive(Default)]
struct Package<'a> {
    parent: Option<usize>,
    has_mapping: bool,
    default_namespace: Option<String>,
    /// The `configPath` of its step.
    config_path: Option<&'a str>,
}

pub(crate) struct Packages<'a> {
    /// The run's own package is first.
    packages: Vec<Package<'a>>,
    of_object: Vec<usize>,
    root: &'a str,
    /// The objects come from files that we read, not from a host.
    on_disk: bool,
}

impl<'a> Packages<'a> {
    /// Reads the annotations that kpt adds.
    pub(crate) fn from_host(objects: &[Object<'a>]) -> Self {
        // `kpt fn render` names each item's package. `kpt fn eval` gives only paths from the root.
        let named = parallel::map(objects, |object| object.host_annotation(PACKAGE_PATH));
        let directory = |object: &Object<'a>| object.host_path().map_or("", parent_directory);
        let kptfiles: FxHashSet<&str> = objects
            .iter()
            .filter(|object| object.kind == KPTFILE)
            .map(directory)
            .collect();
        let has_subpackages = kptfiles.iter().any(|directory| !directory.is_empty());
        let by_path =
            |object| ancestors(directory(object)).find(|directory| kptfiles.contains(directory));
        let directories: Vec<&str> = objects
            .iter()
            .zip(named)
            .map(|(object, named)| {
                named
                    .or_else(|| has_subpackages.then(|| by_path(object)).flatten())
                    .unwrap_or_default()
            })
            .collect();
        let shortest = directories
            .iter()
            .copied()
            .min_by_key(|directory| directory.len())
            .unwrap_or_default();
        let holds_all = directories
            .iter()
            .all(|directory| ancestors(directory).any(|above| above == shortest));
        Self {
            on_disk: false,
            ..Self::on_disk(objects, &directories, if holds_all { shortest } else { "" })
        }
    }

    /// `directories` has each object's package, and `root` is the run's own.
    pub(crate) fn on_disk(objects: &[Object<'a>], directories: &[&str], root: &'a str) -> Self {
        let mut numbers: FxHashMap<&str, usize> = FxHashMap::from_iter([(root, 0)]);
        let of_object: Vec<usize> = directories
            .iter()
            .map(|directory| {
                let next = numbers.len();
                *numbers.entry(directory).or_insert(next)
            })
            .collect();
        let mut packages: Vec<Package<'a>> = std::iter::repeat_with(Package::default)
            .take(numbers.len())
            .collect();
        for (directory, &number) in numbers.iter().filter(|(_, number)| **number != 0) {
            packages[number].parent = ancestors(directory)
                .skip(1)
                .find_map(|above| numbers.get(above).copied());
        }
        // Kptfiles first, since they say which ConfigMap is a config.
        for kind in [KPTFILE, SINK_MAPPING, CONFIG_MAP] {
            for (object, &number) in objects
                .iter()
                .zip(&of_object)
                .filter(|(object, number)| **number != 0 && object.kind == kind)
            {
                packages[number].note(object);
            }
        }
        Self {
            packages,
            of_object,
            root,
            on_disk: true,
        }
    }

    pub(crate) fn is_in_root(&self, object: usize) -> bool {
        self.of_object[object] == 0
    }

    /// The directories between the run's own and the object's file. A stream does not tell.
    fn directories(&self, object: &Object<'a>) -> Option<Vec<&'a str>> {
        let below_root = |path: &'a str| path.strip_prefix(self.root).unwrap_or(path);
        let paths = match self.on_disk {
            true => ["", below_root(parent_directory(&object.source.name))],
            false => [
                object.host_annotation(PACKAGE_PATH).map_or("", below_root),
                parent_directory(object.host_path()?),
            ],
        };
        Some(
            paths
                .into_iter()
                .flat_map(|path| path.split(['/', '\\']))
                .filter(|name| !name.is_empty())
                .collect(),
        )
    }

    /// How many directories above the object's file this run started.
    pub(crate) fn depth(&self, object: &Object<'a>) -> Option<usize> {
        self.directories(object)
            .map(|directories| directories.len())
    }

    /// How many directories above the object's file a run must start to see `other` too.
    pub(crate) fn levels_between(&self, object: &Object<'a>, other: &Object<'a>) -> Option<usize> {
        let (ours, theirs) = (self.directories(object)?, self.directories(other)?);
        Some(ours.len() - ours.iter().zip(&theirs).take_while(|(a, b)| a == b).count())
    }

    fn owner(&self, object: usize) -> Option<&Package<'a>> {
        let lineage = std::iter::successors(Some(self.of_object[object]), |&package| {
            self.packages[package].parent
        });
        lineage
            .map(|package| &self.packages[package])
            .find(|package| package.has_mapping)
    }

    /// True if a subpackage with a mapping of its own has the object.
    pub(crate) fn is_owned_below(&self, object: usize) -> bool {
        self.owner(object).is_some()
    }

    /// The `defaultNamespace` of that subpackage.
    pub(crate) fn own_default_namespace(&self, object: usize) -> Option<&str> {
        self.owner(object)?.default_namespace.as_deref()
    }
}

impl<'a> Package<'a> {
    /// Takes from one of its objects what that says of its mapping. Settings outrank a SinkMapping.
    fn note(&mut self, object: &Object<'a>) {
        let under = |key| {
            object
                .node
                .get(key)?
                .get_str(DEFAULT_NAMESPACE)
                .map(str::to_owned)
        };
        if object.kind == KPTFILE {
            for step in kptfile::our_steps(object) {
                self.has_mapping |= step.is_configured();
                self.config_path = step.config_path();
                self.default_namespace = step.setting(DEFAULT_NAMESPACE);
            }
        } else if object.kind == SINK_MAPPING {
            self.has_mapping = true;
            self.default_namespace = self.default_namespace.take().or_else(|| under("spec"));
        } else if self.config_path.is_some_and(|path| {
            object
                .host_path()
                .unwrap_or(&object.source.name)
                .ends_with(path.trim_start_matches("./"))
        }) {
            self.default_namespace = under("data").or(self.default_namespace.take());
        }
    }
}

pub(crate) fn parent_directory(path: &str) -> &str {
    path.rsplit_once(['/', '\\'])
        .map_or("", |(directory, _)| directory)
}

/// The directory and those above it. The last is empty.
pub(crate) fn ancestors(directory: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(directory), |directory| {
        (!directory.is_empty()).then(|| parent_directory(directory))
    })
}
