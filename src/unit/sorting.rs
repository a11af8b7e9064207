//! Sorts the files of the PATHs: those of charts, those that are kustomize's, and plain ones.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::input::{Listing, Symlink, is_template_file};
use super::run::{Run, Task};
use super::survey::Survey;
use crate::host::disk::Place;
use crate::host::helm::chart::{self, Chart, Linked};
use crate::host::kpt::kptfile;
use crate::host::kustomize::kustomization::{self, is_kustomization};
use crate::host::kustomize::parts::MappingInFile;
use crate::host::paths::{
    KUSTOMIZATION_FILES, ancestors, enclosing, file_name, is_below, joined, parent_directory,
};
use crate::object::File;

/// The files of one directory PATH, or those that are PATHs, that neither Helm nor kustomize has.
#[derive(Default)]
pub(super) struct Plain {
    /// There is none for named files.
    pub(super) root: Option<String>,
    pub(super) files: Vec<File>,
    /// The directories with a Kptfile.
    pub(super) kptfiles: BTreeSet<String>,
    pub(super) symlinks: Vec<Symlink>,
}

#[derive(Default)]
pub(super) struct Sorted {
    pub(super) plain: Vec<Plain>,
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

impl Sorted {
    pub(super) fn add_directory(
        &mut self,
        listing: Listing,
        run: &Run<'_>,
        survey: &mut Survey<'_>,
    ) {
        let Listing {
            root,
            files,
            others,
            symlinks,
        } = listing;
        let root = survey.disk.add_root(&root);
        let mut place = |name: &str| survey.disk.add_walked(&root, name);
        let mut files: Vec<(Place, File)> =
            files.into_iter().map(|it| (place(&it.name), it)).collect();
        let mut others: Vec<Place> = others.iter().map(|it| place(it)).collect();

        let of_charts = read_charts(&files, &symlinks, survey);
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
        let plain = Plain {
            root: Some(root.name),
            kptfiles,
            symlinks,
            ..Plain::default()
        };
        self.divide(plain, files, (&kustomized, &above), survey);
    }

    /// A kustomization among them stands for its overlay, unless the files are to be rewritten.
    pub(super) fn add_named(&mut self, files: Vec<File>, run: &Run<'_>, survey: &mut Survey<'_>) {
        let is_overlay = |file: &File| is_kustomization(&file.name) && is_for_kustomize(run, file);
        let mut kustomized = BTreeSet::new();
        if !run.task.changes_files() || (run.task == Task::Render && files.iter().all(is_overlay)) {
            let overlays = files.iter().filter(|it| is_overlay(it));
            kustomized.extend(overlays.map(|it| parent_directory(&it.name).to_owned()));
        }
        let files: Vec<_> = files
            .into_iter()
            .map(|it| (survey.disk.add_named(&it.name), it))
            .collect();
        let inside = files
            .iter()
            .filter(|it| enclosing(&kustomized, &it.0.name).next().is_some());
        self.named.extend(inside.map(|(place, _)| place.clone()));

        let earlier = self.mappings.len();
        self.divide(Plain::default(), files, (&kustomized, &[]), survey);
        for directory in kustomized {
            if let [only] = &self.mappings[earlier..] {
                survey
                    .mappings
                    .name(only, &survey.disk.place_of(&directory));
            }
            self.roots.insert(directory);
        }
    }

    /// `kustomized` has the directories whose files are not what gets applied, since kustomize builds
    /// them first. `above` has the kustomizations that the PATH is below.
    fn divide(
        &mut self,
        mut plain: Plain,
        mut files: Vec<(Place, File)>,
        (kustomized, above): (&BTreeSet<String>, &[File]),
        survey: &mut Survey<'_>,
    ) {
        files.sort_by(|a, b| a.0.name.cmp(&b.0.name));
        let mut patches = FxHashSet::default();
        if plain.root.is_some() || !kustomized.is_empty() {
            patches = kustomization::patches(files.iter().map(|it| &it.1).chain(above));
        }
        for (place, file) in files {
            self.mappings
                .extend(survey.mappings.add(&file, &place.real));
            let Some(directory) = enclosing(kustomized, &place.name).next() else {
                plain
                    .files
                    .extend((!patches.contains(&file.name)).then_some(file));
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
    let definitions = files
        .iter()
        .filter(|it| file_name(&it.0.name) == chart::FILE_NAME);
    let mut directories: Vec<Place> = definitions.map(|(place, _)| place.parent()).collect();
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
    let names = files.iter().map(|(place, _)| place.name.as_str());
    let wanted = names.filter(|name| is_wanted(name));
    wanted
        .map(|name| parent_directory(name).to_owned())
        .collect()
}

/// A directory with a Kptfile is kpt's.
fn is_for_kustomize(run: &Run<'_>, kustomization: &File) -> bool {
    let kptfile = joined(parent_directory(&kustomization.name), kptfile::FILE_NAME);
    run.workspace.read(&kptfile).is_err()
}

/// The kustomizations in the directories that `root` passes through.
fn kustomizations_above(run: &Run<'_>, root: &str) -> Vec<File> {
    let is_on_the_way = |directory: &&str| {
        !directory.ends_with("..") && (!directory.is_empty() || !root.starts_with(['/', '.']))
    };
    let directories = ancestors(root).skip(1).take_while(is_on_the_way);
    let names =
        directories.flat_map(|directory| KUSTOMIZATION_FILES.map(|name| joined(directory, name)));
    names
        .filter_map(|name| Some(File::new(&name, run.workspace.read(&name).ok()?)))
        .collect()
}
