//! What is judged in kustomize's directories without a build.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::groups::FileGroups;
use crate::diagnostic::{Diagnostic, Location};
use crate::host::disk::Place;
use crate::host::kustomize::parts::MappingInFile;
use crate::host::kustomize::repository::{Overlay, Repository};
use crate::host::paths::{enclosing, shown};
use crate::object::File;
use crate::object::known::RECORD;
use crate::unit::coverage::{Coverage, left_out, reading};
use crate::unit::directory::{Directory, Purpose};
use crate::unit::mappings::has_other_object;
use crate::unit::part::Unit;
use crate::unit::run::Run;
use crate::unit::survey::Survey;

/// The manifests below each kustomization that no overlay includes.
pub(super) fn unlisted(
    run: &Run<'_>,
    survey: &Survey<'_>,
    coverage: &mut Coverage,
    groups: &FileGroups,
) -> Vec<Directory> {
    let repository = &survey.repository;
    let overlays = all_overlays(repository);
    let mut read: FxHashSet<&String> = repository.register.auxiliary.iter().collect();
    for manifest in overlays.iter().flat_map(|it| repository.manifests_of(it)) {
        if read.insert(&manifest.place.real)
            && let Some(source) = manifest.source()
        {
            reading::account_for(source, coverage);
        }
    }
    let mut directories = Vec::new();
    for (name, places) in &groups.of_kustomize {
        let places = places.iter().filter(|it| read.insert(&it.real));
        let files = places.flat_map(|it| survey.disk.read(it)).collect();
        let (mut sources, _) = reading::parse_all(files, &run.budget, coverage);
        sources.retain(has_other_object);
        if !sources.is_empty() {
            let mapping = Ok(mapping_of(name, &overlays, survey));
            directories.push(Directory::new(name, sources, mapping, Purpose::Unlisted));
        }
    }
    directories
}

/// The directories that hold URLs which we wrote, and have a mapping to compare them with.
pub(super) fn committed_urls(run: &Run<'_>, survey: &Survey<'_>, groups: &FileGroups) -> Vec<Unit> {
    let overlays = LazyCell::new(|| all_overlays(&survey.repository));
    let mut units = Vec::new();
    for (name, places) in &groups.of_kustomize {
        let files = manifests_among(places, survey);
        if !files.iter().any(has_record) {
            continue;
        }
        let mapping = mapping_of(name, &overlays, survey);
        if run.options.has_config() || mapping.is_some() {
            // The run counts these files where it reads them as parts of overlays.
            let sources = reading::parse_again(files, &Default::default());
            let part = Directory::new(name, sources, Ok(mapping), Purpose::CommittedUrls);
            units.push(part.into_unit());
        }
    }
    units
}

/// A unit with no objects for each mapping, and one for the options alone.
pub(super) fn mappings_alone(run: &Run<'_>, survey: &Survey<'_>, groups: &FileGroups) -> Vec<Unit> {
    let all = groups.mappings.iter().chain(&survey.repository.mappings);
    let used = all.filter(|_| !run.options.has_config()).map(Some);
    let part = |mapping| Directory::new("", Vec::new(), Ok(mapping), Purpose::MappingAlone);
    used.chain([None]).map(|it| part(it).into_unit()).collect()
}

/// What `render` says of kustomize's directories, of which there are some.
pub(super) fn skipped(groups: &FileGroups) -> Diagnostic {
    let all: BTreeSet<String> = groups.of_kustomize.keys().cloned().collect();
    let is_outermost = |it: &&String| it.is_empty() || enclosing(&all, it).next().is_none();
    let mut outermost = all.iter().filter(is_outermost);
    let first = outermost.next().map(|it| Location::file(shown(it)));
    let subject = match outermost.count() {
        0 => "this directory".to_owned(),
        others => format!("this directory and {others} more"),
    };
    let message = format!("skipped {subject}: kustomize has not built the objects yet");
    left_out(message, "run resolve-sinks as its transformer").near(first)
}

fn all_overlays(repository: &Repository) -> Vec<Overlay> {
    repository.overlays(&Vec::from_iter(0..repository.kustomizations.len()), &[])
}

/// For a directory's own files: the nearest mapping, else that of an overlay of the directory.
fn mapping_of<'s>(
    directory: &str,
    overlays: &[Overlay],
    survey: &'s Survey<'_>,
) -> Option<&'s MappingInFile> {
    let (repository, mappings) = (&survey.repository, &survey.mappings);
    let real = survey.disk.place_of(directory).real;
    mappings.nearest(&real).ok().flatten().or_else(|| {
        let own = repository.register.directories.number(&real)?;
        let mut overlays = overlays
            .iter()
            .filter(|it| it.kustomizations.contains(&own));
        overlays.find_map(|it| mappings.of(repository, it).ok()?)
    })
}

/// Reads the files, but for those that a kustomization lists other than as manifests.
pub(super) fn manifests_among(places: &[Place], survey: &Survey<'_>) -> Vec<File> {
    let auxiliary = &survey.repository.register.auxiliary;
    let places = places.iter().filter(|it| !auxiliary.contains(&it.real));
    places.flat_map(|it| survey.disk.read(it)).collect()
}

pub(super) fn has_record(file: &File) -> bool {
    memchr::memmem::find(&file.bytes, RECORD.as_bytes()).is_some()
}
