//! The files that are applied as they are: plain directories and kpt packages.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::host::disk::Place;
use crate::host::kustomize::plugins;
use crate::host::kustomize::repository::Overlay;
use crate::host::paths::ancestors;
use crate::object::known::SINK_MAPPING;
use crate::object::{Object, Source, Trust};
use crate::unit::coverage::reading::{self, Read, UnreadFile};
use crate::unit::coverage::symlinks;
use crate::unit::deployer::Taken;
use crate::unit::kpt::{PackageTree, Packages};
use crate::unit::pass::Standing;
use crate::unit::run::{Run, Task};
use crate::unit::sorting::Plain;
use crate::unit::survey::Survey;

use super::found::Discovery;

impl Discovery<'_> {
    pub(super) fn read_packages(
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

    pub(super) fn add_packages(
        &mut self,
        plain: &Plain,
        mut packages: Vec<Packages>,
        taken: &Taken,
    ) {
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
}

/// Gives each file to the package whose directory is the nearest above it.
pub(super) fn distribute(files: Vec<UnreadFile>, packages: &mut [Packages]) {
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
