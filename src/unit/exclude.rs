//! The paths that `--exclude`, and `exclude` in a mapping, leave out.

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::input::Input;
use super::mappings::{mappings_in, may_hold_one};
use super::run::Run;
use crate::host::paths::{is_below, parent_directory};
use crate::object::{File, Source};

/// Patterns of `.gitignore`, each set with the directory that it starts from.
#[derive(Default)]
pub(super) struct Patterns(Vec<(String, Gitignore)>);

impl Patterns {
    pub(super) fn add<'p>(&mut self, directory: &str, patterns: impl IntoIterator<Item = &'p str>) {
        let mut builder = GitignoreBuilder::new("");
        for pattern in patterns {
            // As in Git, a malformed pattern matches nothing.
            drop(builder.add_line(None, pattern.strip_prefix("./").unwrap_or(pattern)));
        }
        let built = builder.build().ok().filter(|it| !it.is_empty());
        self.0.extend(built.map(|it| (directory.to_owned(), it)));
    }

    pub(super) fn hide(&self, name: &str) -> bool {
        self.0.iter().any(|(directory, patterns)| {
            let inside = || name[directory.len()..].trim_start_matches('/');
            is_below(name, directory)
                && patterns
                    .matched_path_or_any_parents(inside(), false)
                    .is_ignore()
        })
    }

    fn add_of_mappings(&mut self, source: &Source) {
        for mapping in mappings_in(source) {
            let items = mapping.node.items_in(&["spec", "exclude"]);
            let patterns = items.filter_map(|it| it.as_str());
            self.add(parent_directory(&source.name), patterns);
        }
    }
}

/// A pattern of the command line starts at the working directory, or at a PATH.
pub(super) fn apply(run: &Run<'_>, inputs: &mut [Input]) {
    let mut patterns = Patterns::default();
    let given = || run.options.exclude.iter().map(String::as_str);
    patterns.add("", given());
    if let Some(config) = run.options.config() {
        patterns.add_of_mappings(config);
    }
    let has_some = |file: &&File| may_hold_one(file) && file.text().contains("exclude");
    for input in &*inputs {
        let files = match input {
            Input::Directory(listing) => {
                patterns.add(&listing.root, given());
                &listing.files
            }
            Input::Files(files) => files,
            Input::Stream(_) => continue,
        };
        let mappings = files.iter().filter(has_some).cloned();
        for source in mappings.flat_map(Source::parse) {
            patterns.add_of_mappings(&source);
        }
    }
    for input in inputs {
        match input {
            Input::Directory(listing) => {
                listing.files.retain(|it| !patterns.hide(&it.name));
                listing.others.retain(|it| !patterns.hide(it));
                listing.symlinks.retain(|it| !patterns.hide(&it.name));
                for files in listing.symlinks.iter_mut().flat_map(|it| &mut it.files) {
                    files.retain(|it| !patterns.hide(it));
                }
            }
            Input::Files(files) => files.retain(|it| !patterns.hide(&it.name)),
            Input::Stream(_) => {}
        }
    }
}
