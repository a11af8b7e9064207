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
    let mut patches = FxHashSet::default();
    for file in files.filter(|file| is_kustomization(&file.name)) {
        let Ok(source) = Source::parse(file.clone()) else {
            continue;
        };
        for document in source.tree.documents() {
            let listed = PATCH_LISTS
                .into_iter()
                .flat_map(|key| document.items_in(&[key]));
            let paths = listed.filter_map(|patch| patch.get_str("path").or(patch.as_str()));
            patches.extend(paths.map(|path| joined(parent_directory(&file.name), path)));
        }
    }
    patches
}
