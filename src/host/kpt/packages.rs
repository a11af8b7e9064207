//! Works out which package owns each object, when a run sees a package with its subpackages.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::kptfile::{self, KPTFILE};
use crate::host::annotations;
use crate::host::paths::{ancestors, parent_directory};
use crate::object::known::{CONFIG_MAP, SINK_MAPPING};
use crate::object::{Directory, Object, Owner};

const PACKAGE_PATH: &str = "internal.config.kubernetes.io/package-path";
const DEFAULT_NAMESPACE: &str = "defaultNamespace";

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
    let kptfiles = objects.iter().filter(|object| object.kind == KPTFILE);
    let kptfiles: FxHashSet<&str> = kptfiles.map(directory).collect();
    let named = |object: &Object<'a>| annotations::of_item(object, PACKAGE_PATH);
    // `kpt fn render` names each item's package. `kpt fn eval` gives only paths from the root.
    let package_of = |object: &Object<'a>| {
        let by_path = || ancestors(directory(object)).find(|above| kptfiles.contains(above));
        named(object).or_else(by_path).unwrap_or_default()
    };
    let packages: Vec<&str> = objects.iter().map(package_of).collect();
    let holds_all = |root: &&str| {
        packages
            .iter()
            .all(|it| ancestors(it).any(|it| it == *root))
    };
    let shortest = packages.iter().copied().min_by_key(|it| it.len());
    let root = shortest.filter(holds_all).unwrap_or_default();

    assign_owners(objects, &packages, root, false);
    for object in objects {
        let package = below(root, named(object).unwrap_or_default());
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
        package == root && object.kind == KPTFILE && kptfile::runs_us(object)
    };
    let can_validators_own = !objects.iter().zip(packages).any(resolves);
    assign_owners(objects, packages, root, can_validators_own);
    for object in objects {
        let directory = below(root, parent_directory(&object.source.name));
        object.origin.directory = Some(Directory(["", directory]));
        object.origin.is_in_unapplied_file = is_unapplied(&object.source.name);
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
    can_validators_own: bool,
) {
    let mut subpackages: FxHashMap<&str, Subpackage<'a>> = FxHashMap::default();
    // Kptfiles first, since they say which ConfigMap is a config.
    for kind in [KPTFILE, SINK_MAPPING, CONFIG_MAP] {
        for (object, &package) in objects.iter().zip(packages) {
            if object.kind == kind && package != root {
                let subpackage = subpackages.entry(package).or_default();
                subpackage.note(object, can_validators_own);
            }
        }
    }
    for (object, &package) in objects.iter_mut().zip(packages) {
        if package == root {
            continue;
        }
        let mut lineage = ancestors(package).filter_map(|above| subpackages.get(above));
        object.origin.owner = Owner::BareSubpackage;
        if let Some(owner) = lineage.find(|subpackage| subpackage.has_mapping) {
            object.origin.owner = Owner::MappedSubpackage;
            object.origin.default_namespace = owner.default_namespace.clone();
        }
    }
}

impl<'a> Subpackage<'a> {
    /// Takes from one of its objects what that says of its mapping. Settings outrank a SinkMapping.
    fn note(&mut self, object: &Object<'a>, can_validators_own: bool) {
        let under = |key| Some(object.node.get(key)?.get_str(DEFAULT_NAMESPACE)?.into());
        if object.kind == KPTFILE {
            let mut steps = kptfile::our_steps(object);
            if !can_validators_own || kptfile::runs_us(object) {
                steps.retain(|it| !it.is_validator());
            }
            for step in steps {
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
