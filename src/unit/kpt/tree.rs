//! A package with its subpackages, and the order in which kpt would run them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::host::kpt::kptfile::{self, KPTFILE};
use crate::host::kpt::packages;
use crate::host::package;
use crate::host::paths::{enclosing, joined, parent_directory};
use crate::object::{Object, Package, Source, Trust};
use crate::unit::mappings::mappings_in;

/// Files that are rendered together.
pub(crate) struct PackageTree {
    pub(crate) root: String,
    /// In order of name, so that the files below a directory are neighbours.
    pub(crate) sources: Vec<Source>,
    /// The directories that are packages. With none, the files are one package.
    pub(super) packages: BTreeSet<String>,
    pub(super) trust: Trust,
}

/// A package's turn to run.
pub(super) struct Turn {
    pub(super) directory: String,
    /// Which of the Kptfile's steps for this function supplies the config.
    pub(super) step: Option<usize>,
}

impl PackageTree {
    pub(crate) fn flat(root: &str, sources: Vec<Source>, trust: Trust) -> Self {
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

    pub(crate) fn source(&self, name: &str) -> Option<&Source> {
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
    pub(super) fn package<'s>(&self, directory: &str, sources: Vec<&'s Source>) -> Package<'s> {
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

    /// Nested packages come first, unless the outermost Kptfile asks for the reverse.
    pub(super) fn turns(&self) -> Vec<Turn> {
        let mut turns = Vec::new();
        let with_mappings = self.with_mappings();
        // In order of name, a directory comes before all those below it.
        let mut packages: Vec<(usize, &String)> = self.packages.iter().enumerate().collect();
        if !self
            .kptfile(&self.root)
            .is_some_and(|it| kptfile::runs_parents_first(&it))
        {
            packages.reverse();
        }
        for (number, directory) in packages {
            let steps = self
                .kptfile(directory)
                .map_or(0, |kptfile| kptfile::our_steps(&kptfile).len());
            turns.extend((0..steps).map(|step| Turn {
                directory: directory.clone(),
                step: Some(step),
            }));
            if steps == 0 && (number == 0 || with_mappings.contains(directory)) {
                turns.push(Turn {
                    directory: directory.clone(),
                    step: None,
                });
            }
        }
        if turns.is_empty() {
            turns.push(Turn {
                directory: self.root.clone(),
                step: None,
            });
        }
        turns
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

    /// Each outermost package with all below it, and the files that are in none. `kptfiles` has the
    /// directories with a Kptfile.
    pub(crate) fn all_in(
        root: &str,
        sources: Vec<Source>,
        kptfiles: &BTreeSet<String>,
    ) -> Vec<Self> {
        let mut packages = kptfiles.clone();
        for source in &sources {
            if enclosing(kptfiles, &source.name).next().is_none() && !mappings_in(source).is_empty()
            {
                packages.insert(parent_directory(&source.name).to_owned());
            }
        }
        // A package sorts after those that hold it, so each needs to look only one step up.
        let mut outermost_of: BTreeMap<&str, &str> = BTreeMap::new();
        let mut trees: BTreeMap<Option<&str>, Self> = BTreeMap::new();
        for package in &packages {
            let above = enclosing(&packages, package).next();
            let outermost = above.and_then(|above| outermost_of.get(above).copied());
            let outermost = outermost.unwrap_or(package);
            outermost_of.insert(package, outermost);
            let tree = trees.entry(Some(outermost));
            let tree = tree.or_insert_with(|| Self::flat(outermost, Vec::new(), Trust::ALL));
            tree.packages.insert(package.clone());
        }
        for source in sources {
            let innermost = enclosing(&packages, &source.name).next();
            let tree = trees.entry(innermost.map(|package| outermost_of[package]));
            let tree = tree.or_insert_with(|| Self::flat(root, Vec::new(), Trust::ALL));
            tree.sources.push(source);
        }
        trees.into_values().collect()
    }
}
