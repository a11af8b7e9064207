//! The files that are PATHs themselves. A kustomization among them stands for its overlay.

use std::collections::BTreeSet;

use super::overlays::{self, Claim};
use super::passes;
use super::reading;
use super::report::PartialReport;
use super::run::{Run, Task};
use super::tree::PackageTree;
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::host::kpt::kptfile;
use crate::host::kustomize::kustomization::{self, is_kustomization};
use crate::host::kustomize::plugins;
use crate::host::paths::{enclosing, joined, parent_directory};
use crate::object::known::SINK_MAPPING;
use crate::object::{File, Object, Source, Trust};

/// What is kustomize's goes into `claims`.
pub(super) fn run(run: &Run<'_>, mut files: Vec<File>, claims: &mut Vec<Claim>) -> PartialReport {
    let mut report = PartialReport::default();
    let kustomizations: Vec<&File> = files
        .iter()
        .filter(|it| is_for_kustomize(run, it))
        .collect();
    let directories: BTreeSet<String> = kustomizations
        .iter()
        .map(|file| parent_directory(&file.name).to_owned())
        .collect();
    if run.task == Task::Render && !files.is_empty() && kustomizations.len() == files.len() {
        report
            .left_to_kustomize
            .extend(directories.iter().map(|it| shown(it)));
        return report;
    }
    if !run.task.changes_files() && !directories.is_empty() {
        if are_one_package(run, &files, &directories) {
            report.overlays.not_built = kustomizations.len();
            for file in kustomizations {
                report.add(not_built(file));
            }
        } else {
            claims.push(claim(&mut files, directories));
            // A mapping is judged with the overlays. Alone, it would lack the objects that it reads.
            if !files.iter().any(|file| has_object(file, is_manifest)) {
                reading::parse_all(files, &run.budget, &mut report);
                return report;
            }
        }
    }

    let sources = reading::parse_all(files, &run.budget, &mut report);
    // An ApplyTimeMutation may be in a file that was not named.
    let trust = Trust {
        comments: true,
        objects: false,
    };
    report.absorb(passes::run_tree(run, PackageTree::flat("", sources, trust)));
    report
}

/// A directory with a Kptfile is kpt's.
fn is_for_kustomize(run: &Run<'_>, file: &File) -> bool {
    is_kustomization(&file.name)
        && (run.read)(&joined(parent_directory(&file.name), kptfile::FILE_NAME)).is_err()
}

fn shown(directory: &str) -> String {
    if directory.is_empty() { "." } else { directory }.to_owned()
}

fn is_inside(directories: &BTreeSet<String>, file: &File) -> bool {
    enclosing(directories, &file.name).next().is_some()
}

/// `render` takes all the files together, so its mapping may make a URL of objects that no overlay
/// has. Judged apart, each side would lack what the other has.
fn are_one_package(run: &Run<'_>, files: &[File], directories: &BTreeSet<String>) -> bool {
    if !run.options.has_config() && !files.iter().any(has_mapping_for_render) {
        return false;
    }
    let listed = kustomization::listed(files.iter(), &["resources", "bases"]);
    files.iter().any(|file| {
        if !is_inside(directories, file) {
            return has_object(file, is_manifest);
        }
        !listed.contains(&file.name)
            && has_object(file, |it| is_manifest(it) && it.is_local_config())
    })
}

/// A transformer sees only what its overlay has, so it needs no other file.
fn has_mapping_for_render(file: &File) -> bool {
    overlays::may_hold_mapping(file)
        && has_object(file, |it| {
            it.kind == SINK_MAPPING && !plugins::names_a_function(it)
        })
}

fn is_manifest(object: &Object<'_>) -> bool {
    object.kind != SINK_MAPPING
}

fn has_object(file: &File, is_wanted: impl Fn(&Object<'_>) -> bool) -> bool {
    !is_kustomization(&file.name)
        && Source::parse(file.clone())
            .is_ok_and(|source| Object::all_of(&[&source]).iter().any(is_wanted))
}

fn not_built(kustomization: &File) -> Diagnostic {
    Diagnostic::new(
        Code::OverlayNotBuilt,
        "not built, so only read as written: it shares a mapping with named files that it \
         does not list; to have it built, name the directory",
        "give directories as PATHs",
    )
    .at(Location::file(&kustomization.name))
}

/// Takes the files below `directories` out of `files`.
fn claim(files: &mut Vec<File>, directories: BTreeSet<String>) -> Claim {
    let with_mappings = files.iter().filter(|file| overlays::may_hold_mapping(file));
    Claim {
        root: None,
        with_mappings: with_mappings.cloned().collect(),
        patches: kustomization::patches(files.iter()),
        files: files
            .extract_if(.., |file| is_inside(&directories, file))
            .collect(),
        directories,
    }
}
