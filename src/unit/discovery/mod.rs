//! From the PATHs to the units.

mod built;
mod found;
mod packages;
mod unbuilt;

use std::sync::Arc;

use crate::unit::deployer::{self, Taken};
use crate::unit::input::Input;
use crate::unit::run::Run;
use crate::unit::sorting::Sorted;
use crate::unit::{exclude, stream};

pub(crate) use found::Discovery;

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
    found.add_templates(&sorted.templates, &mut packages);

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
        let deployed = deployer::units(
            run,
            &mut found.survey,
            &mut found.coverage,
            &built,
            plain.flatten(),
            &sorted.roots,
        );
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
    for (number, unit) in found.units.iter_mut().enumerate() {
        unit.facts.number = number;
    }
    found
}
