//! What is judged in kustomize's directories without a build.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::diagnostic::Location;
use crate::host::kustomize::repository::Overlay;
use crate::host::paths::{enclosing, shown};
use crate::object::known::RECORD;
use crate::object::{File, Object};
use crate::unit::coverage::reading::{self};
use crate::unit::coverage::{Coverage, left_out};
use crate::unit::deployer::Taken;
use crate::unit::directory::{Directory, Purpose};
use crate::unit::mappings::{Choice, mappings_in};
use crate::unit::part::Unit;
use crate::unit::pass::Standing;
use crate::unit::run::{Run, Task};
use crate::unit::sorting::Sorted;
use crate::unit::survey::Survey;
use crate::unit::value::UnitKind;

use super::found::Discovery;

impl Discovery<'_> {
    /// The manifests below each kustomization that no overlay includes.
    pub(super) fn unlisted(&mut self, run: &Run<'_>, sorted: &Sorted) -> Vec<Directory> {
        let Survey {
            repository, disk, ..
        } = &self.survey;
        let all: Vec<usize> = (0..repository.kustomizations.len()).collect();
        let overlays = repository.overlays(&all, &[]);
        let manifests = overlays.iter().flat_map(|it| repository.manifests_of(it));
        let mut read: FxHashSet<&str> = repository
            .register
            .auxiliary
            .iter()
            .map(String::as_str)
            .collect();
        for manifest in manifests {
            if read.insert(&manifest.place.real)
                && let Some(source) = manifest.source()
            {
                reading::account_for(source, &mut self.coverage);
            }
        }
        let mut directories = Vec::new();
        for (name, places) in &sorted.of_kustomize {
            let places = places.iter().filter(|it| read.insert(&it.real));
            let files = places.flat_map(|it| disk.read(it)).collect();
            let mut sources = reading::parse_all(files, &run.budget, &mut self.coverage).sources;
            sources.retain(|it| mappings_in(it).len() < Object::all_of(&[it]).len());
            if !sources.is_empty() {
                let mapping = self.mapping_of(name, &overlays);
                directories.push(Directory::new(name, sources, mapping, Purpose::Unlisted));
            }
        }
        directories
    }

    pub(super) fn without_taken(&self, mut directory: Directory, taken: &Taken) -> Option<Unit> {
        directory
            .sources
            .retain(|it| taken.standing(&it.name) != Some(Standing::Replaced));
        let name = directory.name.clone();
        (!directory.sources.is_empty()).then(|| Unit::new(UnitKind::Files, &name, directory))
    }

    /// For a directory's own files: the nearest mapping, else that of an overlay of the directory.
    fn mapping_of(&self, directory: &str, overlays: &[Overlay]) -> Choice<'_> {
        let Survey {
            repository,
            mappings,
            disk,
            ..
        } = &self.survey;
        let real = disk.place_of(directory).real;
        let number = repository.register.directories.number(&real);
        let mut own = overlays
            .iter()
            .filter(|it| number.is_some_and(|number| it.kustomizations.contains(&number)));
        let of_overlay = || own.find_map(|it| mappings.of(repository, it).ok()?);
        Ok(mappings.nearest(&real).ok().flatten().or_else(of_overlay))
    }

    /// Committed URLs, and mappings.
    pub(super) fn add_kustomize_directories(&mut self, run: &Run<'_>, sorted: &Sorted) {
        let Survey {
            repository, disk, ..
        } = &self.survey;
        let all: Vec<usize> = (0..repository.kustomizations.len()).collect();
        let mut overlays = None;
        let mut units = Vec::new();
        for (name, places) in sorted
            .of_kustomize
            .iter()
            .filter(|_| run.task != Task::Explain)
        {
            let places = places
                .iter()
                .filter(|it| !repository.register.auxiliary.contains(&it.real));
            let files: Vec<File> = places.flat_map(|it| disk.read(it)).collect();
            if !files.iter().any(has_record) {
                continue;
            }
            let mapping = self.mapping_of(
                name,
                overlays.get_or_insert_with(|| repository.overlays(&all, &[])),
            );
            if run.options.has_config() || mapping.as_ref().is_ok_and(Option::is_some) {
                // The run counts these files where it reads them as parts of overlays.
                let read = reading::parse_all(files, &Default::default(), &mut Coverage::default());
                let part = Directory::new(name, read.sources, mapping, Purpose::CommittedUrls);
                units.push(Unit::new(UnitKind::Files, name, part));
            }
        }
        if !run.task.changes_files() && !sorted.of_kustomize.is_empty() {
            let mappings = sorted.mappings.iter().chain(&repository.mappings).map(Some);
            for mapping in mappings.filter(|_| !run.options.has_config()).chain([None]) {
                let part = Directory::new("", Vec::new(), Ok(mapping), Purpose::MappingAlone);
                units.push(Unit::new(UnitKind::Files, "", part));
            }
        }
        self.units.extend(units);
        if run.task == Task::Render {
            self.leave_to_kustomize(&sorted.of_kustomize.keys().cloned().collect());
        }
    }

    fn leave_to_kustomize(&mut self, directories: &BTreeSet<String>) {
        let is_outermost =
            |it: &&String| it.is_empty() || enclosing(directories, it).next().is_none();
        let outermost: Vec<&String> = directories.iter().filter(is_outermost).collect();
        let subject = match outermost.len() {
            0 => return,
            1 => "this directory".to_owned(),
            count => format!("this directory and {} more", count - 1),
        };
        let message = format!("skipped {subject}: kustomize has not built the objects yet");
        let note = left_out(message, "run resolve-sinks as its transformer");
        self.coverage
            .add(note.at(Location::file(shown(outermost[0]))));
        self.survey.leaves_overlays = true;
    }
}

pub(super) fn has_record(file: &File) -> bool {
    memchr::memmem::find(&file.bytes, RECORD.as_bytes()).is_some()
}
