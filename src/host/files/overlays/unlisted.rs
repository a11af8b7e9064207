//! A manifest that no overlay includes may be applied in another way, so a kustomization beside it
//! does not hide it.

use rustc_hash::FxHashSet;

use super::claimed::Claimed;
use super::judge;
use super::mappings::Mappings;
use crate::host::files::reading;
use crate::host::files::report::PartialReport;
use crate::host::files::run::Run;
use crate::host::kustomize::repository::may_link;
use crate::object::Source;

/// They supply no target to others: it is more likely that an overlay has dropped one by mistake.
pub(super) fn judge(
    run: &Run<'_>,
    claimed: &Claimed<'_>,
    mappings: &Mappings,
    report: &mut PartialReport,
) {
    let manifests = &claimed.repository.manifests;
    let numbers = claimed
        .overlays
        .iter()
        .flat_map(|overlay| &overlay.manifests);
    let included: FxHashSet<&str> = numbers
        .map(|&it| manifests[it].place.real.as_str())
        .collect();
    let of_directories = mappings.of_directories(claimed);
    for (directory, places) in &claimed.by_directory {
        let mut places = places.clone();
        places.retain(|place| !included.contains(place.real.as_str()));
        let sources = reading::parse_all(claimed.files(&places), &run.budget, report);
        if sources.is_empty() {
            continue;
        }
        let sources: Vec<&Source> = sources.iter().collect();
        let mapping = of_directories.get(directory.as_str()).copied();
        let outcome = judge::as_written(run, &sources, Ok(mapping));
        report.findings.extend(outcome.findings);
        report.wires.extend(outcome.wires);
        report.found_objects = true;
        let with_links = sources.iter().filter(|it| may_link(it.tree.text()));
        report
            .outside_overlays
            .extend(with_links.map(|source| source.name.clone()));
    }
}
