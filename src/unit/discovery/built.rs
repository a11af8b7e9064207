//! The overlays and the charts.

use rustc_hash::FxHashSet;

use crate::host::disk::Place;
use crate::host::kustomize::repository::Overlay;
use crate::unit::coverage::reading;
use crate::unit::helm;
use crate::unit::kpt::Packages;
use crate::unit::kustomize::Kustomize;
use crate::unit::part::Unit;
use crate::unit::pass::Standing;
use crate::unit::run::{Run, Task};
use crate::unit::sorting::Sorted;
use crate::unit::survey::Survey;
use crate::unit::value::UnitKind;

use super::found::Discovery;
use super::packages::distribute;
use super::unbuilt::has_record;

impl Discovery<'_> {
    /// `render` needs the kustomizations only to find the mapping of a committed URL.
    pub(super) fn read_overlays(&mut self, run: &Run<'_>, sorted: &Sorted) -> Vec<Overlay> {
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

    pub(super) fn add_templates(&mut self, templates: &[Place], packages: &mut [Vec<Packages>]) {
        let Survey {
            disk,
            charts,
            repository,
            ..
        } = &self.survey;
        let is_listed =
            |place: &&Place| repository.register.manifests.number(&place.real).is_some();
        let files = templates.iter().filter(|it| !is_listed(it));
        let unread: Vec<_> = files
            .flat_map(|it| disk.read(it))
            .map(|file| reading::template(&file.name, &file.text(), &mut self.coverage))
            .collect();
        for of_path in packages {
            distribute(unread.clone(), of_path);
        }
        for file in charts.values().flat_map(|chart| chart.files_with_wiring()) {
            self.coverage.add_chart_file(&file.name);
        }
    }

    /// The overlays and the charts, as they are built with no deployer.
    pub(super) fn built_units(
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
}
