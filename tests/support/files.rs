//! The repository, and the files of a directory as a value.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub type Snapshot = BTreeMap<String, Vec<u8>>;

/// The files below `root`, but for `.git`. With `tracked`, only those that `.gitignore` allows.
pub fn snapshot_of(root: &Path, tracked: bool) -> Snapshot {
    let mut walk = ignore::WalkBuilder::new(root);
    walk.standard_filters(false)
        .git_ignore(tracked)
        .require_git(false)
        .filter_entry(|entry| entry.file_name() != ".git");
    let files = walk
        .build()
        .flatten()
        .filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
    files
        .map(|entry| {
            (
                entry
                    .path()
                    .strip_prefix(root)
                    .unwrap()
                    .to_str()
                    .unwrap()
                    .to_owned(),
                fs::read(entry.path()).unwrap(),
            )
        })
        .collect()
}
