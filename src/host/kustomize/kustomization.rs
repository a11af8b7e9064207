//! Kustomization files.

use rustc_hash::FxHashSet;

use crate::host::disk::{Disk, Place};
use crate::host::paths::{KUSTOMIZATION_FILES, file_name, joined, parent_directory};
use crate::object::{File, Source};

const INCLUDING: [&str; 3] = ["resources", "bases", "components"];
#[rustfmt::skip]
const ALTERING: [&str; 7] = ["namespace", "namePrefix", "nameSuffix", "replacements", "vars", "transformers", "components"];
const PATCH_LISTS: [&str; 3] = ["patches", "patchesStrategicMerge", "patchesJson6902"];

pub(crate) fn is_kustomization(path: &str) -> bool {
    KUSTOMIZATION_FILES.contains(&file_name(path))
}

/// The paths of its resources, bases and components.
pub(crate) fn included(kustomization: &Source) -> impl Iterator<Item = &str> {
    let documents = kustomization.tree.documents();
    let lists = documents.flat_map(|it| INCLUDING.into_iter().filter_map(move |key| it.get(key)));
    lists.flat_map(|it| it.items()).filter_map(|it| it.as_str())
}

/// True if it may change the names, the namespaces or the fields of what it includes.
pub(crate) fn alters_objects(kustomization: &Source) -> bool {
    let keys = || ALTERING.iter().chain(&PATCH_LISTS);
    let mut documents = kustomization.tree.documents();
    documents.any(|it| keys().any(|key| it.get(key).is_some()))
}

pub(crate) fn is_component(kustomization: &Source) -> bool {
    let mut documents = kustomization.tree.documents();
    documents.any(|it| it.get_str("kind") == Some("Component"))
}

/// The kustomization file of a directory, if it has one.
pub(crate) fn of_directory(directory: &Place, disk: &Disk<'_>) -> Option<File> {
    let read = |name: &&str| Some(disk.read_at(directory, name).ok()?.1);
    KUSTOMIZATION_FILES.iter().find_map(read)
}

/// True for what kustomize would download or clone. It only words a message: whatever this says, no
/// path of the user's gets into the copy.
pub(super) fn is_remote(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    let host = path.split('/').next().unwrap_or_default();
    path.contains("://") || host.starts_with("github.com") || host.contains(['@', ':'])
}

/// The files that the kustomizations among `files` list as patches.
pub(crate) fn patches<'f>(files: impl Iterator<Item = &'f File>) -> FxHashSet<String> {
    let mut found = FxHashSet::default();
    let kustomizations = files.filter(|file| is_kustomization(&file.name));
    for source in kustomizations.cloned().flat_map(Source::parse) {
        for document in source.tree.documents() {
            let entries = PATCH_LISTS.iter().flat_map(|key| document.items_in(&[key]));
            let paths = entries.filter_map(|entry| entry.get_str("path").or(entry.as_str()));
            found.extend(paths.map(|path| joined(parent_directory(&source.name), path)));
        }
    }
    found
}
