//! Divides a directory into packages, and into the parts that are kustomize's.

use std::collections::{BTreeMap, BTreeSet};

use super::overlays::{self, Claim};
use super::passes;
use super::reading::{self, mappings_in};
use super::report::PartialReport;
use super::run::{Run, Task};
use super::tree::PackageTree;
use crate::host::kpt::kptfile;
use crate::host::kustomize::kustomization::{self, is_kustomization};
use crate::host::paths::{ancestors, enclosing, file_name, joined, parent_directory};
use crate::object::{File, Source, Trust};
use crate::parallel;

/// What is kustomize's goes into `claims`.
pub(super) fn run_directory(
    run: &Run<'_>,
    root: &str,
    files: Vec<File>,
    claims: &mut Vec<Claim>,
) -> PartialReport {
    let mut report = PartialReport::default();
    let above = kustomizations_above(run, root);
    let patches = kustomization::patches(files.iter().chain(&above));
    let kptfiles = directories(&files, |name| file_name(name) == kptfile::FILE_NAME);
    let kustomized = kustomized_directories(run, root, &files, &above, &kptfiles);

    let (theirs, mut ours): (Vec<File>, Vec<File>) = files
        .into_iter()
        .partition(|file| enclosing(&kustomized, &file.name).next().is_some());
    ours.retain(|file| !patches.contains(&file.name));
    if run.task == Task::Render {
        report.left_to_kustomize = outermost(&kustomized);
    }
    if !theirs.is_empty() {
        let with_mappings = theirs
            .iter()
            .chain(&ours)
            .filter(|file| overlays::may_hold_mapping(file));
        claims.push(Claim {
            root: Some(root.to_owned()),
            with_mappings: with_mappings.cloned().collect(),
            directories: kustomized,
            files: theirs,
            patches,
        });
    }

    let sources = reading::parse_all(ours, &run.budget, &mut report);
    let trees = if run.task == Task::Restore || run.options.has_config() {
        vec![PackageTree::flat(root, sources, Trust::ALL)]
    } else {
        trees(root, sources, &kptfiles)
    };
    for of_tree in parallel::map_owned(trees, |tree| passes::run_tree(run, tree)) {
        report.absorb(of_tree);
    }
    report
}

/// Those of `directories` that are in no other, as they are shown.
fn outermost(directories: &BTreeSet<String>) -> Vec<String> {
    if directories.contains("") {
        return vec![".".to_owned()];
    }
    let is_outermost = |directory: &&String| enclosing(directories, directory).next().is_none();
    directories.iter().filter(is_outermost).cloned().collect()
}

/// The directories that hold a file with such a name.
fn directories(files: &[File], is_wanted: impl Fn(&str) -> bool) -> BTreeSet<String> {
    let wanted = files.iter().filter(|file| is_wanted(&file.name));
    wanted
        .map(|file| parent_directory(&file.name).to_owned())
        .collect()
}

/// The directories whose files are not what gets applied, since kustomize builds them first.
fn kustomized_directories(
    run: &Run<'_>,
    root: &str,
    files: &[File],
    above: &[File],
    kptfiles: &BTreeSet<String>,
) -> BTreeSet<String> {
    let mut kustomized = &directories(files, is_kustomization) - kptfiles;
    let lacks_kptfile = |file: &File| {
        (run.read)(&joined(parent_directory(&file.name), kptfile::FILE_NAME)).is_err()
    };
    match run.task {
        Task::Restore => kustomized.clear(),
        Task::Render if run.options.has_config() => {
            kustomized.remove(root);
        }
        _ if !kptfiles.contains(root) && above.iter().any(lacks_kptfile) => {
            kustomized.insert(root.to_owned());
        }
        _ => {}
    }
    kustomized
}

/// The kustomizations in the directories that `root` passes through.
fn kustomizations_above(run: &Run<'_>, root: &str) -> Vec<File> {
    let is_on_the_way = |directory: &&str| {
        !directory.ends_with("..") && (!directory.is_empty() || !root.starts_with(['/', '.']))
    };
    let directories = ancestors(root).skip(1).take_while(is_on_the_way);
    let names = directories
        .flat_map(|directory| kustomization::FILE_NAMES.map(|name| joined(directory, name)));
    names
        .filter_map(|name| Some(File::new(&name, (run.read)(&name).ok()?)))
        .collect()
}

/// Each outermost package with all below it, and the files that are in none.
fn trees(root: &str, sources: Vec<Source>, kptfiles: &BTreeSet<String>) -> Vec<PackageTree> {
    let mut packages = kptfiles.clone();
    for source in &sources {
        if enclosing(kptfiles, &source.name).next().is_none() && !mappings_in(source).is_empty() {
            packages.insert(parent_directory(&source.name).to_owned());
        }
    }
    // A package sorts after those that hold it, so each needs to look only one step up.
    let mut outermost_of: BTreeMap<&str, &str> = BTreeMap::new();
    for package in &packages {
        let above = enclosing(&packages, package).next();
        let outermost = above.and_then(|above| outermost_of.get(above).copied());
        outermost_of.insert(package, outermost.unwrap_or(package));
    }
    let mut grouped: BTreeMap<Option<&str>, Vec<Source>> = BTreeMap::new();
    for source in sources {
        let innermost = enclosing(&packages, &source.name).next();
        let outermost = innermost.map(|package| outermost_of[package]);
        grouped.entry(outermost).or_default().push(source);
    }
    let tree = |(outermost, sources): (Option<&str>, Vec<Source>)| {
        let mut inside = BTreeSet::new();
        for source in &sources {
            for package in enclosing(&packages, &source.name) {
                if !inside.insert(package) {
                    break;
                }
            }
        }
        PackageTree {
            root: outermost.unwrap_or(root).to_owned(),
            packages: inside.into_iter().map(str::to_owned).collect(),
            sources,
            trust: Trust::ALL,
        }
    };
    grouped.into_iter().map(tree).collect()
}
