//! A package with its subpackages, and the order in which kpt would run them.

use std::collections::BTreeSet;
use std::ops::Range;

use super::reading::mappings_in;
use crate::host::kpt::kptfile::{self, KPTFILE};
use crate::host::kpt::packages;
use crate::host::package;
use crate::host::paths::{enclosing, joined};
use crate::object::{Object, Package, Source, Trust};

/// Files that are rendered together.
pub(super) struct PackageTree {
    pub(super) root: String,
    /// In order of name, so that the files below a directory are neighbours.
    pub(super) sources: Vec<Source>,
    /// The directories that are packages. With none, the files are one package.
    pub(super) packages: BTreeSet<String>,
    pub(super) trust: Trust,
}

/// One run of the pipeline.
pub(super) struct Pass {
    pub(super) directory: String,
    /// Which of the Kptfile's steps for this function supplies the config.
    pub(super) step: Option<usize>,
}

impl PackageTree {
    pub(super) fn flat(root: &str, sources: Vec<Source>, trust: Trust) -> Self {
        Self {
            root: root.to_owned(),
            sources,
            packages: BTreeSet::new(),
            trust,
        }
    }

    /// Which of the sources are in `directory` or below it.
    pub(super) fn below(&self, directory: &str) -> Range<usize> {
        if directory == self.root {
            return 0..self.sources.len();
        }
        let prefix = format!("{directory}/");
        let start = self.sources.partition_point(|source| source.name < prefix);
        start
            ..start
                + self.sources[start..].partition_point(|source| source.name.starts_with(&prefix))
    }

    pub(super) fn source(&self, name: &str) -> Option<&Source> {
        let at = self
            .sources
            .binary_search_by(|source| source.name.as_str().cmp(name))
            .ok()?;
        Some(&self.sources[at])
    }

    pub(super) fn kptfile(&self, directory: &str) -> Option<Object<'_>> {
        let source = self.source(&joined(directory, kptfile::FILE_NAME))?;
        Object::all_of(&[source])
            .into_iter()
            .find(|object| object.kind == KPTFILE)
    }

    /// The package that a pass over `directory` sees. `sources` are those below it.
    pub(super) fn package<'s>(&self, directory: &str, sources: &'s [&'s Source]) -> Package<'s> {
        let mut package = package::flat(sources, self.trust);
        let owner = |object: &Object<'_>| {
            enclosing(&self.packages, &object.source.name)
                .next()
                .unwrap_or(directory)
        };
        let owners: Vec<&str> = package.objects.iter().map(owner).collect();
        packages::assign_files(&mut package.objects, &owners, directory);
        package
    }

    /// Nested packages come first.
    pub(super) fn passes(&self) -> Vec<Pass> {
        let mut passes = Vec::new();
        // In reverse order of name, a directory comes after all those below it.
        for (number, directory) in self.packages.iter().enumerate().rev() {
            let steps = self
                .kptfile(directory)
                .map_or(0, |kptfile| kptfile::our_steps(&kptfile).len());
            passes.extend((0..steps).map(|step| Pass {
                directory: directory.clone(),
                step: Some(step),
            }));
            if steps == 0 && (number == 0 || self.has_own_mapping(directory)) {
                passes.push(Pass {
                    directory: directory.clone(),
                    step: None,
                });
            }
        }
        if passes.is_empty() {
            passes.push(Pass {
                directory: self.root.clone(),
                step: None,
            });
        }
        passes
    }

    fn has_own_mapping(&self, directory: &str) -> bool {
        let is_own =
            |source: &&Source| enclosing(&self.packages, &source.name).next() == Some(directory);
        let mut own = self.sources[self.below(directory)].iter().filter(is_own);
        own.any(|source| !mappings_in(source).is_empty())
    }
}
