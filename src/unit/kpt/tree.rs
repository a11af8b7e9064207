//! A package with its subpackages, and the order in which kpt would run them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::host::kpt::kptfile::{self, KPTFILE, PipelineStep};
use crate::host::kpt::packages;
use crate::host::package;
use crate::host::paths::{enclosing, joined, parent_directory};
use crate::object::{Object, Package, Source, Trust};
use crate::unit::coverage::reading::UnreadFile;
use crate::unit::mappings::mappings_in;
use crate::unit::pass::Standing;

/// Files that are rendered together.
pub(crate) struct PackageTree {
    pub(crate) root: String,
    /// In order of name, so that the files below a directory are neighbours.
    pub(crate) sources: Vec<Source>,
    /// The files among them that we could not read.
    pub(crate) unread: Vec<UnreadFile>,
    /// By the number of a source, its standing, if that is not `Deployed`.
    pub(in crate::unit) standings: BTreeMap<usize, Standing>,
    /// The directories that are packages. With none, the files are one package.
    pub(super) packages: BTreeSet<String>,
    pub(super) trust: Trust,
}

/// A package's turn to run.
pub(super) struct Turn<'a> {
    pub(super) directory: &'a str,
    pub(super) step: Option<OurStep<'a>>,
}

/// A Kptfile, and the step for this function that supplies the config.
pub(super) type OurStep<'a> = (Object<'a>, PipelineStep<'a>);

impl PackageTree {
    pub(crate) fn flat(root: &str, sources: Vec<Source>, trust: Trust) -> Self {
        Self {
            root: root.to_owned(),
            sources,
            unread: Vec::new(),
            standings: BTreeMap::new(),
            packages: BTreeSet::new(),
            trust,
        }
    }

    /// `standing` gives one for the name of each file that is to have another.
    pub(in crate::unit) fn set_standings(&mut self, standing: impl Fn(&str) -> Option<Standing>) {
        let all = self.sources.iter().enumerate();
        let changed = all.filter_map(|(number, it)| Some((number, standing(&it.name)?)));
        self.standings.extend(changed);
    }

    /// Which of the sources are in `directory` or below it.
    pub(super) fn below(&self, directory: &str) -> Range<usize> {
        if directory == self.root {
            return 0..self.sources.len();
        }
        let prefix = format!("{directory}/");
        let start = self.sources.partition_point(|source| source.name < prefix);
        let count = self.sources[start..].partition_point(|it| it.name.starts_with(&prefix));
        start..start + count
    }

    pub(crate) fn source(&self, name: &str) -> Option<&Source> {
        let at = self.sources.partition_point(|it| it.name.as_str() < name);
        self.sources.get(at).filter(|it| it.name == name)
    }

    pub(super) fn kptfile(&self, directory: &str) -> Option<Object<'_>> {
        let objects = Object::all_of(&[self.source(&joined(directory, kptfile::FILE_NAME))?]);
        objects.into_iter().find(|object| object.kind == KPTFILE)
    }

    /// The directory of the innermost package that holds the file.
    fn owner_of(&self, source: &Source) -> Option<&str> {
        enclosing(&self.packages, &source.name).next()
    }

    /// The package that a pass over `directory` sees. `sources` are those below it.
    pub(super) fn package<'s>(&self, directory: &str, sources: Vec<&'s Source>) -> Package<'s> {
        let mut package = package::flat(sources, self.trust);
        let owner = |object: &Object<'_>| self.owner_of(object.source).unwrap_or(directory);
        let owners: Vec<&str> = package.objects.iter().map(owner).collect();
        packages::assign_files(&mut package.objects, &owners, directory);
        package
    }

    /// Nested packages come first, unless the outermost Kptfile asks for the reverse.
    pub(super) fn turns(&self) -> Vec<Turn<'_>> {
        let turn = |directory, step| Turn { directory, step };
        if self.packages.is_empty() {
            return vec![turn(&self.root, None)];
        }
        let mappings = self.sources.iter().filter(|it| !mappings_in(it).is_empty());
        let with_mappings: BTreeSet<&str> = mappings.filter_map(|it| self.owner_of(it)).collect();
        // In order of name, a directory comes before all those below it.
        let mut packages: Vec<&str> = self.packages.iter().map(String::as_str).collect();
        let outermost = self.kptfile(&self.root);
        if !outermost.is_some_and(|it| kptfile::runs_parents_first(&it)) {
            packages.reverse();
        }
        let mut turns = Vec::new();
        for directory in packages {
            let kptfile = self.kptfile(directory);
            let steps = kptfile.as_ref().map(kptfile::our_steps).unwrap_or_default();
            if steps.is_empty() && (directory == self.root || with_mappings.contains(directory)) {
                turns.push(turn(directory, None));
            }
            for step in steps {
                turns.push(turn(directory, kptfile.clone().zip(Some(step))));
            }
        }
        turns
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
