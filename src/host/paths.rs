//! File names as text. The library does not look at a file system.

use std::collections::BTreeSet;

pub(super) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub(super) fn parent_directory(path: &str) -> &str {
    path.rsplit_once(['/', '\\'])
        .map_or("", |(directory, _)| directory)
}

/// The directory and those above it. The last is empty.
pub(super) fn ancestors(directory: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(directory), |directory| {
        (!directory.is_empty()).then(|| parent_directory(directory))
    })
}

/// The members of `directories` that hold the file or directory at `path`, innermost first.
pub(super) fn enclosing<'s>(
    directories: &'s BTreeSet<String>,
    path: &str,
) -> impl Iterator<Item = &'s str> {
    ancestors(parent_directory(path))
        .filter_map(|directory| directories.get(directory))
        .map(String::as_str)
}

/// `relative` as seen from `directory`, without `.` and `..` where they can be dropped.
pub(super) fn joined(directory: &str, relative: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    if !directory.is_empty() && !relative.starts_with('/') {
        parts.extend(directory.split('/'));
    }
    for (number, part) in relative.split('/').enumerate() {
        match part {
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            "." => {}
            "" if number > 0 => {}
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
