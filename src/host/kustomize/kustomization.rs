//! Kustomization files.

use rustc_hash::FxHashSet;

use crate::host::paths::{file_name, joined, parent_directory};
use crate::object::{File, Source};

pub(crate) const FILE_NAMES: [&str; 3] =
    ["kustomization.yaml", "kustomization.yml", "Kustomization"];
const PATCH_LISTS: [&str; 3] = ["patches", "patchesStrategicMerge", "patchesJson6902"];

pub(crate) fn is_kustomization(path: &str) -> bool {
    FILE_NAMES.contains(&file_name(path))
}

/// The files that the kustomizations among `files` list as patches.
pub(crate) fn patches<'f>(files: impl Iterator<Item = &'f File>) -> FxHashSet<String> {
    listed(files, &PATCH_LISTS)
}

/// The files that the kustomizations among `files` list under these keys.
pub(crate) fn listed<'f>(
    files: impl Iterator<Item = &'f File>,
    keys: &[&'static str],
) -> FxHashSet<String> {
    let mut found = FxHashSet::default();
    for file in files.filter(|file| is_kustomization(&file.name)) {
        let Ok(source) = Source::parse(file.clone()) else {
            continue;
        };
        for document in source.tree.documents() {
            let entries = keys.iter().flat_map(|key| document.items_in(&[key]));
            let paths = entries.filter_map(|entry| entry.get_str("path").or(entry.as_str()));
            found.extend(paths.map(|path| joined(parent_directory(&file.name), path)));
        }
    }
    found
}
