//! Works out which package owns each object, when a run sees a package with its subpackages.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::kptfile::{self, KPTFILE, PipelineStep};
use crate::host::annotations;
use crate::host::paths::{ancestors, parent_directory};
use crate::object::known::{CONFIG_MAP, SINK_MAPPING};
use crate::object::{Directory, Object, Owner};

const PACKAGE_PATH: &str = "internal.config.kubernetes.io/package-path";
const DEFAULT_NAMESPACE: &str = "defaultNamespace";

/// Picks the steps of a subpackage's Kptfile whose config makes it the owner of its Destinations.
type OwningSteps = for<'a> fn(&Object<'a>) -> Vec<PipelineStep<'a>>;

/// What the objects of a subpackage say of its mapping.
#[derive(Default)]
struct Subpackage<'a> {
    has_mapping: bool,
    default_namespace: Option<Arc<str>>,
    /// The `configPath` of its step.
    config_path: Option<&'a str>,
}

/// Fills in the origins of a function's items, from the annotations that kpt adds.
pub(crate) fn assign_items<'a>(objects: &mut [Object<'a>]) {
    let directory = |object: &Object<'a>| annotations::path(object).map_or("", parent_directory);
    let kptfiles: FxHashSet<&str> = objects
        .iter()
        .filter(|object| object.kind == KPTFILE)
        .map(directory)
        .collect();
    // `kpt fn render` names each item's package. `kpt fn eval` gives only paths from the root.
    let package_of = |object: &Object<'a>| {
        let by_path = || ancestors(directory(object)).find(|above| kptfiles.contains(above));
        annotations::of_item(object, PACKAGE_PATH)
            .or_else(by_path)
            .unwrap_or_default()
    };
    let packages: Vec<&str> = objects.iter().map(package_of).collect();
    let shortest = packages
        .iter()
        .copied()
        .min_by_key(|package| package.len())
        .unwrap_or_default();
    let holds_all = packages
        .iter()
        .all(|package| ancestors(package).any(|above| above == shortest));
    let root = if holds_all { shortest } else { "" };

    assign_owners(objects, &packages, root, kptfile::our_mutators);
    for object in objects {
        let package = below(
            root,
            annotations::of_item(object, PACKAGE_PATH).unwrap_or_default(),
        );
        let path = annotations::path(object);
        object.origin.directory = path.map(|path| Directory([package, parent_directory(path)]));
        object.origin.is_in_unapplied_file = path.is_some_and(is_unapplied);
    }
}

/// Fills in the origins of objects that were read from files. `packages` has the directory of each
/// object's package, and `root` is the run's own.
pub(crate) fn assign_files(objects: &mut [Object<'_>], packages: &[&str], root: &str) {
    // A parent's step resolves what a subpackage only validates. With no such step, nothing does.
    let resolves = |(object, &package): (&Object<'_>, &&str)| {
        package == root && object.kind == KPTFILE && !kptfile::our_mutators(object).is_empty()
    };
    let owning_steps: OwningSteps = if objects.iter().zip(packages).any(resolves) {
        kptfile::our_mutators
    } else {
        first_in_charge
    };
    assign_owners(objects, packages, root, owning_steps);
    for object in objects {
        let directory = below(root, parent_directory(&object.source.name));
        object.origin.directory = Some(Directory(["", directory]));
        object.origin.is_in_unapplied_file = is_unapplied(&object.source.name);
    }
}

/// Our mutators, or our validators if there are none.
fn first_in_charge<'a>(kptfile: &Object<'a>) -> Vec<PipelineStep<'a>> {
    let mutators = kptfile::our_mutators(kptfile);
    if mutators.is_empty() {
        kptfile::our_steps(kptfile)
    } else {
        mutators
    }
}

/// The directory of an object, or of its package, in a form that those of one run can be compared in.
pub(super) fn directory_of<'a>(object: &Object<'a>) -> &'a str {
    if !object.source.is_resource_list {
        return parent_directory(&object.source.name);
    }
    annotations::of_item(object, PACKAGE_PATH)
        .or_else(|| annotations::path(object).map(parent_directory))
        .unwrap_or_default()
}

/// `kpt fn render` reads JSON files, and `kpt live apply` does not.
fn is_unapplied(file: &str) -> bool {
    file.ends_with(".json")
}

fn below<'p>(root: &str, path: &'p str) -> &'p str {
    path.strip_prefix(root).unwrap_or(path)
}

fn assign_owners<'a>(
    objects: &mut [Object<'a>],
    packages: &[&str],
    root: &str,
    owning_steps: OwningSteps,
) {
    let mut subpackages: FxHashMap<&str, Subpackage<'a>> = FxHashMap::default();
    // Kptfiles first, since they say which ConfigMap is a config.
    for kind in [KPTFILE, SINK_MAPPING, CONFIG_MAP] {
        for (object, &package) in objects.iter().zip(packages) {
            if object.kind == kind && package != root {
                subpackages
                    .entry(package)
                    .or_default()
                    .note(object, owning_steps);
            }
        }
    }
    for (object, &package) in objects.iter_mut().zip(packages) {
        if package == root {
            continue;
        }
        let mut lineage = ancestors(package).filter_map(|above| subpackages.get(above));
        match lineage.find(|subpackage| subpackage.has_mapping) {
            Some(owner) => {
                object.origin.owner = Owner::MappedSubpackage;
                object
                    .origin
                    .default_namespace
                    .clone_from(&owner.default_namespace);
            }
            None => object.origin.owner = Owner::BareSubpackage,
        }
    }
}

impl<'a> Subpackage<'a> {
    /// Takes from one of its objects what that says of its mapping. Settings outrank a SinkMapping.
    fn note(&mut self, object: &Object<'a>, owning_steps: OwningSteps) {
        let under = |key| {
            object
                .node
                .get(key)?
                .get_str(DEFAULT_NAMESPACE)
                .map(Arc::from)
        };
        if object.kind == KPTFILE {
            for step in owning_steps(object) {
                self.has_mapping |= step.is_configured();
                self.config_path = step.config_path();
                self.default_namespace = step.setting(DEFAULT_NAMESPACE).map(Arc::from);
            }
        } else if object.kind == SINK_MAPPING {
            self.has_mapping = true;
            self.default_namespace = self.default_namespace.take().or_else(|| under("spec"));
        } else if self.is_configured_by(object) {
            self.default_namespace = under("data").or(self.default_namespace.take());
        }
    }

    fn is_configured_by(&self, object: &Object<'_>) -> bool {
        let file = annotations::path(object).unwrap_or(&object.source.name);
        self.config_path
            .is_some_and(|path| file.ends_with(path.trim_start_matches("./")))
    }
}
