//! Sorts the files of the PATHs: those of charts, those that are kustomize's, and plain ones.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::host::disk::Place;
use crate::host::helm::chart::{self, Chart, Linked};
use crate::host::kpt::kptfile;
use crate::host::kustomize::kustomization::{self, is_kustomization};
use crate::host::kustomize::parts::MappingInFile;
use crate::host::paths::{
    KUSTOMIZATION_FILES, ancestors, enclosing, file_name, is_below, joined, parent_directory,
    parents_in_name,
};
use crate::object::File;
use crate::unit::input::{Listing, Symlink, is_template_file};
use crate::unit::run::{Run, Task};
use crate::unit::survey::Survey;

/// The files of one directory PATH, or those that are PATHs, that neither Helm nor kustomize has.
#[derive(Default)]
pub(super) struct PlainFiles {
    /// There is none for named files.
    pub(super) root: Option<String>,
    pub(super) files: Vec<File>,
    /// The directories with a Kptfile.
    pub(super) kptfiles: BTreeSet<String>,
    pub(super) symlinks: Vec<Symlink>,
}

#[derive(Default)]
pub(super) struct FileGroups {
    pub(super) plain: Vec<PlainFiles>,
    /// The files below kustomizations, by the name of the nearest one's directory.
    pub(super) of_kustomize: BTreeMap<String, Vec<Place>>,
    /// The kustomization files, each with whether its directory is a PATH.
    pub(super) kustomizations: Vec<(Place, bool)>,
    /// Those of `of_kustomize` that are PATHs themselves.
    pub(super) named: Vec<Place>,
    /// The files that are templates by their names.
    pub(super) templates: Vec<Place>,
    /// The mappings in the PATHs.
    pub(super) mappings: Vec<MappingInFile>,
    /// The directories above which a mapping may be.
    pub(super) roots: BTreeSet<String>,
}

impl FileGroups {
    pub(super) fn add_directory(
        &mut self,
        listing: Listing,
        run: &Run<'_>,
        survey: &mut Survey<'_>,
    ) {
        let root = survey.disk.add_root(&listing.root);
        let mut place = |name: &str| survey.disk.add_walked(&root, name);
        let files = listing.files.into_iter();
        let mut files: Vec<(Place, File)> = files.map(|it| (place(&it.name), it)).collect();
        let mut others: Vec<Place> = listing.others.iter().map(|it| place(it)).collect();

        let of_charts = read_charts(&files, &listing.symlinks, survey);
        files.retain(|(place, _)| !of_charts.contains(&place.name));
        others.retain(|it| is_template_file(file_name(&it.name)) && !of_charts.contains(&it.name));
        self.templates.extend(others);

        let above = kustomizations_above(run, &root.name);
        let kptfiles = directories(&files, |name| file_name(name) == kptfile::FILE_NAME);
        let mut kustomized = &directories(&files, is_kustomization) - &kptfiles;
        match run.task {
            Task::Restore => kustomized.clear(),
            Task::Render if run.options.has_config() => drop(kustomized.remove(&root.name)),
            _ if !kptfiles.contains(&root.name)
                && above.iter().any(|it| is_for_kustomize(run, it)) =>
            {
                kustomized.insert(root.name.clone());
            }
            _ => {}
        }
        self.roots.insert(root.name.clone());
        let plain = PlainFiles {
            root: Some(root.name),
            kptfiles,
            symlinks: listing.symlinks,
            files: Vec::new(),
        };
        self.divide(plain, files, &kustomized, &above, survey);
    }

    /// A kustomization among them stands for its overlay, unless the files are to be rewritten.
    pub(super) fn add_named(&mut self, files: Vec<File>, run: &Run<'_>, survey: &mut Survey<'_>) {
        let is_overlay = |file: &File| is_kustomization(&file.name) && is_for_kustomize(run, file);
        let mut kustomized = BTreeSet::new();
        if !run.task.changes_files() || (run.task == Task::Render && files.iter().all(is_overlay)) {
            let overlays = files.iter().filter(|it| is_overlay(it));
            kustomized.extend(overlays.map(|it| parent_directory(&it.name).to_owned()));
        }
        let placed = |file: File| (survey.disk.add_named(&file.name), file);
        let files: Vec<_> = files.into_iter().map(placed).collect();
        let is_inside = |it: &&Place| enclosing(&kustomized, &it.name).next().is_some();
        let inside = files.iter().map(|it| &it.0).filter(is_inside);
        self.named.extend(inside.cloned());

        let earlier = self.mappings.len();
        self.divide(PlainFiles::default(), files, &kustomized, &[], survey);
        for directory in kustomized {
            if let [only] = &self.mappings[earlier..] {
                let real = survey.disk.place_of(&directory).real;
                survey.mappings.add_named(only, real);
            }
            self.roots.insert(directory);
        }
    }

    /// `kustomized` has the directories whose files are not what gets applied, since kustomize builds
    /// them first. `above` has the kustomizations that the PATH is below.
    fn divide(
        &mut self,
        mut plain: PlainFiles,
        mut files: Vec<(Place, File)>,
        kustomized: &BTreeSet<String>,
        above: &[File],
        survey: &mut Survey<'_>,
    ) {
        files.sort_by(|a, b| a.0.name.cmp(&b.0.name));
        let mut patches = FxHashSet::default();
        if plain.root.is_some() || !kustomized.is_empty() {
            patches = kustomization::patches(files.iter().map(|it| &it.1).chain(above));
        }
        for (place, file) in files {
            let mappings = survey.mappings.add(&file, &place.real);
            self.mappings.extend(mappings);
            let Some(directory) = enclosing(kustomized, &place.name).next() else {
                if !patches.contains(&file.name) {
                    plain.files.push(file);
                }
                continue;
            };
            survey.disk.keep(&place, file);
            let places = self.of_kustomize.entry(directory.to_owned()).or_default();
            if is_kustomization(&place.name) {
                // A glob names the kustomizations of bases too, so a file asks for no more than a walk.
                let is_path = plain.root.as_deref() == Some(parent_directory(&place.name));
                self.kustomizations.push((place, is_path));
            } else if !patches.contains(&place.name) {
                places.push(place);
            }
        }
        self.plain.push(plain);
    }
}

/// Reads the charts among `files`, and gives the names of the files that are theirs.
fn read_charts(
    files: &[(Place, File)],
    symlinks: &[Symlink],
    survey: &mut Survey<'_>,
) -> FxHashSet<String> {
    let is_definition = |it: &&Place| file_name(&it.name) == chart::FILE_NAME;
    let definitions = files.iter().map(|it| &it.0).filter(is_definition);
    let mut directories: Vec<Place> = definitions.map(Place::parent).collect();
    directories.sort_by(|a, b| a.name.cmp(&b.name));
    let mut theirs = FxHashSet::default();
    if directories.is_empty() {
        return theirs;
    }
    let behind = symlinks.iter().flat_map(|it| &it.files).flatten();
    let linked: Linked = behind
        .map(|name| (name.clone(), survey.disk.place_of(name)))
        .collect();
    for directory in directories {
        // A subchart is part of the chart around it, which sorts before it.
        let is_inside = |it: &str| {
            survey.charts.contains_key(it) && is_below(&directory.real, &joined(it, "charts"))
        };
        if !ancestors(&directory.real).any(is_inside) {
            let chart = Chart::read(&directory, &survey.disk, &linked);
            theirs.extend(chart.files().map(|it| it.name.clone()));
            survey.charts.insert(directory.real, Arc::new(chart));
        }
    }
    theirs
}

/// The directories that hold a file with such a name.
fn directories(files: &[(Place, File)], is_wanted: impl Fn(&str) -> bool) -> BTreeSet<String> {
    let wanted = files.iter().filter(|it| is_wanted(&it.0.name));
    wanted.map(|it| it.0.parent().name).collect()
}

/// A directory with a Kptfile is kpt's.
fn is_for_kustomize(run: &Run<'_>, kustomization: &File) -> bool {
    let kptfile = joined(parent_directory(&kustomization.name), kptfile::FILE_NAME);
    run.workspace.read(&kptfile).is_err()
}

/// The kustomizations in the directories that `root` passes through.
fn kustomizations_above(run: &Run<'_>, root: &str) -> Vec<File> {
    let names =
        parents_in_name(root).flat_map(|it| KUSTOMIZATION_FILES.map(|name| joined(it, name)));
    let read = |name: String| Some(File::new(&name, run.workspace.read(&name).ok()?));
    names.filter_map(read).collect()
}
