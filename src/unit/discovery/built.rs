//! The overlays and the charts, as they are built with no deployer.

use rustc_hash::FxHashSet;

use super::groups::FileGroups;
use super::unbuilt::has_record;
use crate::host::kustomize::repository::Overlay;
use crate::unit::coverage::{Coverage, reading};
use crate::unit::helm;
use crate::unit::kustomize::Kustomize;
use crate::unit::part::Unit;
use crate::unit::run::{Run, Task};
use crate::unit::survey::Survey;
use crate::unit::value::UnitKind;

/// `render` needs the kustomizations only to find the mapping of a committed URL.
pub(super) fn read_overlays(
    run: &Run<'_>,
    survey: &mut Survey<'_>,
    groups: &FileGroups,
) -> Vec<Overlay> {
    let (disk, register) = (&survey.disk, &mut survey.repository.register);
    let mut places = groups.of_kustomize.values().flatten();
    let is_wanted = match run.task {
        Task::Render => places.any(|it| disk.read(it).is_ok_and(|file| has_record(&file))),
        Task::Restore => false,
        Task::Check | Task::Explain => !groups.of_kustomize.is_empty() || !survey.charts.is_empty(),
    };
    if !is_wanted {
        return Vec::new();
    }
    for root in &groups.roots {
        survey.mappings.add_above(root, disk);
    }
    let (mut walked, mut asked_for) = (Vec::new(), Vec::new());
    for (place, is_path) in &groups.kustomizations {
        if let Ok(file) = disk.read(place) {
            let number = register.add_directory(&place.parent(), file);
            walked.push(number);
            asked_for.extend(is_path.then_some(number));
        }
    }
    survey.read_kustomizations(&run.budget);
    survey.repository.overlays(&walked, &asked_for)
}

/// `is_shared` says that a package of named files has their manifests too.
pub(super) fn overlays(
    run: &Run<'_>,
    survey: &Survey<'_>,
    coverage: &mut Coverage,
    overlays: Vec<Overlay>,
    is_shared: bool,
) -> Vec<Unit> {
    let repository = &survey.repository;
    let manifests = repository.manifests.iter().filter_map(|it| it.unparsed());
    let unparsed = manifests.chain(&repository.unparsed);
    let unparsed = unparsed.filter(|it| !survey.disk.is_ignored(&it.name));
    reading::parse_all(unparsed.cloned().collect(), &run.budget, coverage);

    let unit = |overlay| {
        let path = repository.name(&overlay);
        let mut part = Kustomize::new(overlay);
        part.is_rendered_elsewhere = is_shared;
        Unit::new(UnitKind::Kustomize, path, part)
    };
    overlays.into_iter().map(unit).collect()
}

/// A chart that another includes is like a base: it is a unit only if it is a PATH.
pub(super) fn charts(run: &Run<'_>, survey: &Survey<'_>, groups: &FileGroups) -> Vec<Unit> {
    let manifests = survey.repository.manifests.iter();
    let of_overlays = manifests.filter_map(|it| Some(&it.release()?.chart.directory.real));
    let of_charts = survey.charts.values().flat_map(|it| &it.borrowed);
    let included: FxHashSet<&String> = of_overlays.chain(of_charts).collect();
    let mut units = Vec::new();
    for (real, chart) in &survey.charts {
        let is_top = !included.contains(real) || groups.roots.contains(&chart.directory.name);
        if is_top && !chart.is_library {
            units.extend(helm::units(chart, &run.options.values));
        }
    }
    units
}
