//! From the PATHs to the units.

mod built;
mod groups;
mod packages;
mod unbuilt;

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::host::disk::Disk;
use crate::host::kustomize::repository::{Overlay, Repository};
use crate::unit::coverage::Coverage;
use crate::unit::deployer::{self, TakenOver};
use crate::unit::input::Input;
use crate::unit::kpt::PackageTree;
use crate::unit::mappings::Mappings;
use crate::unit::part::Unit;
use crate::unit::run::{Run, Task};
use crate::unit::survey::Survey;
use crate::unit::{exclude, stream};
use groups::FileGroups;

/// What a run finds in its PATHs.
pub(crate) struct Discovery<'r> {
    pub(crate) survey: Survey<'r>,
    /// Those that see files as `render` does come first, so that their advice is given.
    pub(crate) units: Vec<Unit>,
    pub(crate) coverage: Coverage,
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
}

pub(crate) fn discover<'r>(run: &Run<'r>, mut inputs: Vec<Input>) -> Discovery<'r> {
    let mut found = Discovery::empty(run);
    let (survey, units, coverage) = (&mut found.survey, &mut found.units, &mut found.coverage);
    let mut groups = FileGroups::default();
    exclude::apply(run, &mut inputs);
    for input in inputs {
        match input {
            Input::Directory(listing) => groups.add_directory(listing, run, survey),
            Input::Files(files) => groups.add_named(files, run, survey),
            Input::Stream(file) => match stream::read(file, &run.budget) {
                Ok(source) => units.push(stream::unit(&Arc::new(source))),
                Err(diagnostics) => coverage.add(diagnostics),
            },
        }
    }
    let overlays = built::read_overlays(run, survey, &groups);
    let packages = packages::read(run, survey, coverage, &mut groups, &overlays);
    let (only_checked, taken_over) = match run.task.changes_files() {
        true => Default::default(),
        false => as_deployed(run, survey, coverage, &groups, overlays, &packages),
    };
    for (plain, trees) in groups.plain.iter().zip(packages) {
        units.extend(packages::units(
            trees,
            &plain.symlinks,
            &taken_over,
            survey,
            coverage,
        ));
    }
    if run.task != Task::Explain {
        units.extend(unbuilt::committed_urls(run, survey, &groups));
    }
    match run.task {
        _ if groups.of_kustomize.is_empty() => {}
        Task::Check | Task::Explain => units.extend(unbuilt::mappings_alone(run, survey, &groups)),
        Task::Render => {
            coverage.add(unbuilt::skipped(&groups));
            survey.leaves_overlays = true;
        }
        Task::Restore => {}
    }
    units.extend(only_checked);
    for (number, unit) in units.iter_mut().enumerate() {
        unit.facts.number = number;
    }
    found
}

/// The units that only a check has: overlays, charts, those of deployers, and manifests that no overlay lists.
fn as_deployed<'r>(
    run: &Run<'r>,
    survey: &mut Survey<'r>,
    coverage: &mut Coverage,
    groups: &FileGroups,
    overlays: Vec<Overlay>,
    packages: &[Vec<PackageTree>],
) -> (Vec<Unit>, TakenOver) {
    let trees = || packages.iter().flatten();
    let is_shared = trees().any(|it| !it.standings.is_empty());
    let mut units = built::overlays(run, survey, coverage, overlays, is_shared);
    units.extend(built::charts(run, survey, groups));
    let unlisted = unbuilt::unlisted(run, survey, coverage, groups);

    let mut plain: Vec<_> = trees().flat_map(|it| &it.sources).collect();
    plain.extend(unlisted.iter().flat_map(|it| &it.sources));
    let (deployed, taken_over) =
        deployer::units(run, survey, coverage, &units, &plain, &groups.roots);
    units.retain(|unit| !taken_over.has_unit(unit, survey));
    units.extend(deployed);
    for mut directory in unlisted {
        directory
            .sources
            .retain(|it| !taken_over.files.contains(&it.name));
        units.extend((!directory.sources.is_empty()).then(|| directory.into_unit()));
    }
    (units, taken_over)
}
