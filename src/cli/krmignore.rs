//! `.krmignore` as kpt reads it, which is not as Git would.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

pub struct KrmIgnores<'w> {
    /// Where the walk started.
    root: &'w Path,
    /// Whether each directory has a Kptfile.
    packages: HashMap<PathBuf, bool>,
    by_directory: HashMap<PathBuf, Gitignore>,
}

impl<'w> KrmIgnores<'w> {
    pub fn new(root: &'w Path) -> Self {
        Self {
            root,
            packages: HashMap::new(),
            by_directory: HashMap::new(),
        }
    }

    fn is_package(&mut self, directory: &Path) -> bool {
        let known = self.packages.entry(directory.to_owned());
        *known.or_insert_with(|| directory.join("Kptfile").is_file())
    }

    /// In a package, only the `.krmignore` beside its Kptfile counts. Outside any, each one does.
    pub fn hide(&mut self, path: &Path, is_directory: bool) -> bool {
        if path.ends_with("Kptfile") {
            return false;
        }
        let root = self.root;
        let mut above = path
            .ancestors()
            .skip(1)
            .take_while(|it| it.starts_with(root));
        match above.clone().find(|it| self.is_package(it)) {
            Some(package) => self.hides_from(package, path, is_directory),
            None => above.any(|directory| self.hides_from(directory, path, is_directory)),
        }
    }

    fn hides_from(&mut self, directory: &Path, path: &Path, is_directory: bool) -> bool {
        let rules = self
            .by_directory
            .entry(directory.to_owned())
            .or_insert_with(|| read(directory));
        let Ok(inside) = path.strip_prefix(directory) else {
            return false;
        };
        // kpt does not enter a directory that is ignored, so nothing in it can be brought back.
        let mut parents = inside
            .ancestors()
            .skip(1)
            .filter(|it| !it.as_os_str().is_empty());
        rules.matched(inside, is_directory).is_ignore()
            || parents.any(|parent| rules.matched(parent, true).is_ignore())
    }
}

fn read(directory: &Path) -> Gitignore {
    let file = directory.join(".krmignore");
    if !file.is_file() {
        return Gitignore::empty();
    }
    let bytes = fs::read(file).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let lines = text.lines().map(|line| line.trim_matches(' '));
    let mut patterns: Vec<&str> = lines
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .collect();
    // For kpt a `!` wins wherever it stands, and for Git the last match does.
    patterns.sort_by_key(|pattern| pattern.starts_with('!'));
    let mut builder = GitignoreBuilder::new("");
    for pattern in patterns {
        let line = match pattern.strip_prefix('!') {
            Some(wanted) => format!("!{}", for_git(wanted)),
            None => for_git(pattern),
        };
        // A malformed pattern matches nothing.
        drop(builder.add_line(None, &line));
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}

/// The pattern that means to Git what this one means to kpt.
fn for_git(pattern: &str) -> String {
    let mut glob = pattern
        .strip_prefix("\\#")
        .map_or(pattern.to_owned(), |rest| format!("#{rest}"));
    // A backslash escapes only in a pattern that has a wildcard.
    if !glob.contains(['*', '?', '[']) {
        glob = glob.replace('\\', "\\\\");
    }
    // kpt has no `**`, no `{a,b}` and no `[!a]`.
    while glob.contains("**") {
        glob = glob.replace("**", "*");
    }
    glob = glob
        .replace('{', "[{]")
        .replace('}', "[}]")
        .replace("[!", "[/!");
    // Only a `/` at the start ties a pattern to the package's directory.
    if glob.starts_with('/') || glob.is_empty() {
        glob
    } else {
        format!("**/{glob}")
    }
}
