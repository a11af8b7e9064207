//! A package with its subpackages, and the order in which kpt would run them.

use std::collections::BTreeSet;
use std::ops::Range;

use super::reading::mappings_in;
use crate::host::kpt::kptfile::{self, KPTFILE, PipelineStep};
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
        let with_mappings = self.with_mappings();
        // In reverse order of name, a directory comes after all those below it.
        for (number, directory) in self.packages.iter().enumerate().rev() {
            let steps = self
                .kptfile(directory)
                .map_or(0, |kptfile| kptfile::our_steps(&kptfile).len());
            passes.extend((0..steps).map(|step| Pass {
                directory: directory.clone(),
                step: Some(step),
            }));
            if steps == 0 && (number == 0 || with_mappings.contains(directory)) {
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

    /// The packages that have a SinkMapping among their own files.
    fn with_mappings(&self) -> BTreeSet<String> {
        let sources = self.sources.iter();
        sources
            .filter(|source| !mappings_in(source).is_empty())
            .filter_map(|source| enclosing(&self.packages, &source.name).next())
            .map(str::to_owned)
            .collect()
    }

    /// The packages whose Destinations a parent leaves alone.
    pub(super) fn self_resolving(&self) -> BTreeSet<String> {
        let is_configured = |directory: &&String| {
            let kptfile = self.kptfile(directory);
            kptfile.is_some_and(|it| {
                kptfile::our_mutators(&it)
                    .iter()
                    .any(PipelineStep::is_configured)
            })
        };
        let mut packages = self.with_mappings();
        packages.extend(self.packages.iter().filter(is_configured).cloned());
        packages
    }

    /// Which of the sources are below `directory`, but not in a subpackage of it that is `left_out`.
    pub(super) fn below_without(&self, directory: &str, left_out: &BTreeSet<String>) -> Vec<usize> {
        let Range { mut start, end } = self.below(directory);
        let mut positions = Vec::new();
        while start < end {
            let name = &self.sources[start].name;
            let inside = name.get(directory.len() + 1..).unwrap_or_default();
            let slashes = inside.match_indices('/');
            let mut on_the_way = slashes.map(|(at, _)| &name[..directory.len() + 1 + at]);
            match on_the_way.find(|it| left_out.contains(*it)) {
                Some(subpackage) => start = self.below(subpackage).end,
                None => {
                    positions.push(start);
                    start += 1;
                }
            }
        }
        positions
    }
}
