//! From the PATHs to the units.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::coverage::reading::{self, Read, UnreadFile};
use super::coverage::{Coverage, left_out, symlinks};
use super::deployer::{self, Taken};
use super::directory::{Directory, Purpose};
use super::input::Input;
use super::kpt::{PackageTree, Packages};
use super::kustomize::Kustomize;
use super::mappings::{Choice, Mappings, mappings_in};
use super::pass::Standing;
use super::run::{Run, Task};
use super::sorting::{Plain, Sorted};
use super::survey::Survey;
use super::value::{Unit, UnitKind};
use super::{exclude, helm, stream};
use crate::diagnostic::Location;
use crate::host::disk::{Disk, Place};
use crate::host::kustomize::plugins;
use crate::host::kustomize::repository::{Overlay, Repository};
use crate::host::paths::{ancestors, enclosing, shown};
use crate::object::known::{RECORD, SINK_MAPPING};
use crate::object::{File, Object, Source, Trust};

pub(crate) struct Discovery<'r> {
    pub(crate) survey: Survey<'r>,
    /// Those that see files as `render` does come first, so that their advice is given.
    pub(crate) units: Vec<Unit>,
    pub(crate) coverage: Coverage,
}

pub(crate) fn discover<'r>(run: &Run<'r>, mut inputs: Vec<Input>) -> Discovery<'r> {
    let mut found = Discovery::empty(run);
    let mut sorted = Sorted::default();
    exclude::apply(run, &mut inputs);
    for input in inputs {
        match input {
            Input::Directory(listing) => sorted.add_directory(listing, run, &mut found.survey),
            Input::Files(files) => sorted.add_named(files, run, &mut found.survey),
            Input::Stream(file) => match stream::read(file, &run.budget) {
                Ok(source) => found.units.push(stream::unit(&Arc::new(source))),
                Err(diagnostics) => found.coverage.add(diagnostics),
            },
        }
    }
    let overlays = found.read_overlays(run, &sorted);
    let mut packages = Vec::new();
    for plain in &mut sorted.plain {
        packages.push(found.read_packages(run, plain, &sorted.named, &overlays));
    }
    found.add_templates(&sorted.templates);

    let mut taken = Taken::default();
    let mut built = Vec::new();
    if !run.task.changes_files() {
        built = found.built_units(run, overlays, &packages, &sorted);
        let unlisted = found.unlisted(run, &sorted);
        let plain = packages
            .iter()
            .flatten()
            .map(|it| &it.tree.sources)
            .chain(unlisted.iter().map(|it| &it.sources));
        let deployed = deployer::units(run, &mut found, &built, plain.flatten(), &sorted.roots);
        taken = deployed.taken;
        built.retain(|unit| !taken.has_unit(unit, &found.survey));
        built.extend(deployed.units);
        built.extend(
            unlisted
                .into_iter()
                .filter_map(|it| found.without_taken(it, &taken)),
        );
    }
    for (plain, packages) in sorted.plain.iter().zip(packages) {
        found.add_packages(plain, packages, &taken);
    }
    found.add_kustomize_directories(run, &sorted);
    found.units.extend(built);
    found
}

impl<'r> Discovery<'r> {
    pub(crate) fn empty(run: &Run<'r>) -> Self {
        Self {
            survey: Survey {
                disk: Disk::new(run.workspace),
                repository: Repository::default(),
                charts: BTreeMap::new(),
                mappings: Mappings::default(),
                leaves_overlays: false,
            },
            units: Vec::new(),
            coverage: Coverage::default(),
        }
    }

    /// `render` needs the kustomizations only to find the mapping of a committed URL.
    fn read_overlays(&mut self, run: &Run<'_>, sorted: &Sorted) -> Vec<Overlay> {
        let Survey {
            disk,
            repository,
            mappings,
            charts,
            ..
        } = &mut self.survey;
        let mut places = sorted.of_kustomize.values().flatten();
        let is_wanted = match run.task {
            Task::Render => places.any(|it| disk.read(it).is_ok_and(|file| has_record(&file))),
            Task::Restore => false,
            Task::Check | Task::Explain => !sorted.of_kustomize.is_empty() || !charts.is_empty(),
        };
        if !is_wanted {
            return Vec::new();
        }
        for root in &sorted.roots {
            mappings.add_above(root, disk);
        }
        let (mut walked, mut asked_for) = (Vec::new(), Vec::new());
        for (place, is_path) in &sorted.kustomizations {
            if let Ok(file) = disk.read(place) {
                let number = repository.register.add_directory(&place.parent(), file);
                walked.push(number);
                asked_for.extend(is_path.then_some(number));
            }
        }
        self.survey.read_kustomizations(&run.budget);
        self.survey.repository.overlays(&walked, &asked_for)
    }

    fn read_packages(
        &mut self,
        run: &Run<'_>,
        plain: &mut Plain,
        named: &[Place],
        overlays: &[Overlay],
    ) -> Vec<Packages> {
        let files = std::mem::take(&mut plain.files);
        let Read {
            mut sources,
            unread,
        } = reading::parse_all(files, &run.budget, &mut self.coverage);
        let mut packages = match &plain.root {
            Some(root) if run.task == Task::Restore || run.options.has_config() => {
                vec![Packages::new(PackageTree::flat(root, sources, Trust::ALL))]
            }
            Some(root) => PackageTree::all_in(root, sources, &plain.kptfiles)
                .into_iter()
                .map(Packages::new)
                .collect(),
            None => self
                .of_named_files(run, std::mem::take(&mut sources), named, overlays)
                .into_iter()
                .collect(),
        };
        packages.retain(|it| !it.tree.sources.is_empty());
        distribute(unread, &mut packages);
        packages
    }

    /// `render` takes all the named files together, so its mapping may make a URL of an object that no
    /// overlay has. The files inside the overlays then belong to this package too.
    fn of_named_files(
        &self,
        run: &Run<'_>,
        mut sources: Vec<Source>,
        inside: &[Place],
        overlays: &[Overlay],
    ) -> Option<Packages> {
        let Survey {
            disk, repository, ..
        } = &self.survey;
        let manifests = overlays.iter().flat_map(|it| repository.manifests_of(it));
        let included: FxHashSet<&str> = manifests.map(|it| it.place.name.as_str()).collect();
        let inside = inside
            .iter()
            .filter(|it| !repository.register.auxiliary.contains(&it.real));
        let inside: Vec<Source> = inside
            .flat_map(|it| disk.read(it))
            .flat_map(Source::parse)
            .collect();
        let has = |source: &Source, test: fn(&Object<'_>) -> bool| {
            Object::all_of(&[source]).iter().any(test)
        };

        let is_for_render = |it: &Source| {
            has(it, |it| {
                it.kind == SINK_MAPPING && !plugins::names_a_function(it)
            })
        };
        let is_stand_in = |it: &Source| {
            !included.contains(it.name.as_str())
                && has(it, |it| it.kind != SINK_MAPPING && it.is_local_config())
        };
        let has_manifest = sources
            .iter()
            .any(|it| has(it, |it| it.kind != SINK_MAPPING));
        let has_mapping =
            run.options.has_config() || sources.iter().chain(&inside).any(is_for_render);
        if has_mapping && (has_manifest || inside.iter().any(is_stand_in)) {
            sources.extend(inside.into_iter().filter(|it| it.has_objects()));
            sources.sort_by(|a, b| a.name.cmp(&b.name));
        } else if !has_manifest && !overlays.is_empty() {
            // A mapping is judged with the overlays. Alone, it would lack the objects that it reads.
            return None;
        }
        // An ApplyTimeMutation may be in a file that was not named.
        let trust = Trust {
            comments: true,
            objects: false,
        };
        let mut packages = Packages::new(PackageTree::flat("", sources, trust));
        packages.set_standings(|name| included.contains(name).then_some(Standing::Replaced));
        Some(packages)
    }

    fn add_templates(&mut self, templates: &[Place]) {
        let Survey {
            disk,
            charts,
            repository,
            ..
        } = &self.survey;
        let is_listed =
            |place: &&Place| repository.register.manifests.number(&place.real).is_some();
        for file in templates
            .iter()
            .filter(|it| !is_listed(it))
            .flat_map(|it| disk.read(it))
        {
            reading::template(&file.name, &file.text(), &mut self.coverage);
        }
        for file in charts.values().flat_map(|chart| chart.files_with_wiring()) {
            self.coverage.add_chart_file(&file.name);
        }
    }

    /// The overlays and the charts, as they are built with no deployer.
    fn built_units(
        &mut self,
        run: &Run<'_>,
        overlays: Vec<Overlay>,
        packages: &[Vec<Packages>],
        sorted: &Sorted,
    ) -> Vec<Unit> {
        let Survey {
            repository,
            charts,
            disk,
            ..
        } = &self.survey;
        let unparsed = repository
            .manifests
            .iter()
            .filter_map(|it| it.unparsed())
            .chain(&repository.unparsed);
        let unparsed = unparsed
            .filter(|it| !disk.is_ignored(&it.name))
            .cloned()
            .collect();
        reading::parse_all(unparsed, &run.budget, &mut self.coverage);

        let is_shared = packages
            .iter()
            .flatten()
            .any(|it| it.standings.contains(&Standing::Replaced));
        let mut units = Vec::new();
        for overlay in overlays {
            let path = repository.name(&overlay).to_owned();
            let mut part = Kustomize::new(overlay);
            part.is_rendered_elsewhere = is_shared;
            units.push(Unit::new(UnitKind::Kustomize, &path, part));
        }
        // A chart that another includes is like a base: it is a unit only if it is a PATH.
        let of_overlays = repository.manifests.iter().filter_map(|it| it.release());
        let mut included: FxHashSet<&str> = of_overlays
            .map(|it| it.chart.directory.real.as_str())
            .collect();
        included.extend(
            charts
                .values()
                .flat_map(|it| &it.borrowed)
                .map(String::as_str),
        );
        for (real, chart) in charts {
            let is_top =
                !included.contains(real.as_str()) || sorted.roots.contains(&chart.directory.name);
            if is_top && !chart.is_library {
                units.extend(helm::units(chart, &run.options.values));
            }
        }
        units
    }

    /// The manifests below each kustomization that no overlay includes.
    fn unlisted(&mut self, run: &Run<'_>, sorted: &Sorted) -> Vec<Directory> {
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

    fn without_taken(&self, mut directory: Directory, taken: &Taken) -> Option<Unit> {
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

    fn add_packages(&mut self, plain: &Plain, mut packages: Vec<Packages>, taken: &Taken) {
        let links = plain.symlinks.iter();
        let behind =
            links.flat_map(|it| symlinks::account_for(it, &self.survey.disk, &mut self.coverage));
        distribute(behind.collect(), &mut packages);
        for mut package in packages {
            // A symlink to a file of the same package hides nothing.
            package.unread.retain(|it| {
                let real = self.survey.disk.place_of(&it.name).real;
                let listed = self.survey.disk.listed(&real);
                listed.is_none_or(|it| package.tree.source(&it.name).is_none())
            });
            package.set_standings(|name| taken.standing(name));
            self.units.push(package.into_unit());
        }
    }

    /// What is judged in kustomize's directories without a build: committed URLs, and mappings.
    fn add_kustomize_directories(&mut self, run: &Run<'_>, sorted: &Sorted) {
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

fn has_record(file: &File) -> bool {
    memchr::memmem::find(&file.bytes, RECORD.as_bytes()).is_some()
}

/// Gives each file to the package whose directory is the nearest above it.
fn distribute(files: Vec<UnreadFile>, packages: &mut [Packages]) {
    let roots = packages
        .iter()
        .enumerate()
        .map(|(number, it)| (it.tree.root.clone(), number));
    let roots: BTreeMap<String, usize> = roots.collect();
    for file in files {
        let nearest = ancestors(&file.name).find_map(|it| roots.get(it));
        if let Some(&number) = nearest {
            packages[number].unread.push(file);
        }
    }
}
