//! File names as text. The library does not look at a file system.

use std::collections::BTreeSet;

pub(crate) const KUSTOMIZATION_FILES: [&str; 3] =
    ["kustomization.yaml", "kustomization.yml", "Kustomization"];

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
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

/// The directories that a directory's name passes through, innermost first. For a name below the
/// working directory, that is the last.
pub(crate) fn parents_in_name(directory: &str) -> impl Iterator<Item = &str> {
    let starts_here = directory != ".." && is_below(directory, "");
    let above = ancestors(directory).skip(1);
    above.take_while(move |it| !it.ends_with("..") && (starts_here || !it.is_empty()))
}

/// The members of `directories` that hold the file or directory at `path`, innermost first.
pub(crate) fn enclosing<'s>(
    directories: &'s BTreeSet<String>,
    path: &str,
) -> impl Iterator<Item = &'s str> {
    ancestors(parent_directory(path))
        .filter_map(|directory| directories.get(directory))
        .map(String::as_str)
}

/// `relative` as seen from `directory`, without `.` and `..` where they can be dropped.
pub(crate) fn joined(directory: &str, relative: &str) -> String {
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

pub(crate) fn is_below(path: &str, directory: &str) -> bool {
    let inside = if directory.is_empty() {
        Some(path)
    } else {
        path.strip_prefix(directory)
            .and_then(|rest| rest.strip_prefix('/'))
    };
    inside.is_some_and(|inside| !inside.starts_with('/') && !inside.starts_with("../"))
}

/// A directory's name for people. The working directory's own is empty.
pub(crate) fn shown(directory: &str) -> &str {
    if directory.is_empty() { "." } else { directory }
}
