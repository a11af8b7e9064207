//! The files under a kustomization are not what gets applied. So each overlay is judged as it is built.

mod claimed;
mod judge;
mod mappings;
mod merge;
mod outdated;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

pub(super) use claimed::Claim;
use claimed::Claimed;
use mappings::Mappings;
pub(super) use mappings::may_hold_one as may_hold_mapping;
use merge::Merged;

use super::reading;
use super::report::{OverlayCounts, PartialReport};
use super::run::{Run, Task};
use crate::diagnostic::{Code, Diagnostic, Finding};
use crate::host::kustomize::build::{self, Build};
use crate::host::kustomize::parts::Gap;
use crate::host::kustomize::repository::{self, Overlay};
use crate::host::package;
use crate::object::{Source, Trust};
use crate::parallel;
use crate::pipeline::{Goal, Outcome};

pub(super) fn run(run: &Run<'_>, mut claims: Vec<Claim>, report: &mut PartialReport) {
    let mut files = claims.iter().flat_map(|claim| &claim.files);
    if claims.is_empty() || (run.task == Task::Render && !files.any(outdated::has_record)) {
        return;
    }
    let mappings = Mappings::find(run, &mut claims);
    let claimed = Claimed::read(run, claims);
    if run.task != Task::Explain {
        report
            .findings
            .extend(outdated::urls(run, &claimed, &mappings));
    }
    if run.task != Task::Render {
        report.found_objects |= !claimed.repository.kustomizations.is_empty();
        reading::parse_all(claimed.unparsed(), report);
        judge_mappings(run, &claimed, &mappings, report);
        judge_overlays(run, &claimed, &mappings, report);
        judge_unlisted(run, &claimed, &mappings, report);
    }
}

/// A mistake in a mapping, or in `--set`, is reported even if no overlay is built with it.
fn judge_mappings(
    run: &Run<'_>,
    claimed: &Claimed<'_>,
    mappings: &Mappings,
    report: &mut PartialReport,
) {
    let mut all: Vec<_> = mappings
        .in_paths
        .iter()
        .chain(&claimed.repository.mappings)
        .map(Some)
        .collect();
    if all.is_empty() || run.options.has_config() {
        all = vec![None];
    }
    let nothing = package::flat(&[], Trust::ALL);
    let judge = |mapping: &_| judge::with_mapping(run, &nothing, Ok(*mapping), Goal::JudgeMapping);
    for outcome in parallel::map(&all, judge) {
        report.findings.extend(outcome.findings);
    }
}

fn judge_overlays(
    run: &Run<'_>,
    claimed: &Claimed<'_>,
    mappings: &Mappings,
    report: &mut PartialReport,
) {
    let repository = &claimed.repository;
    let wanted: Vec<&Overlay> = claimed
        .overlays
        .iter()
        .filter(|it| is_worth_building(run, claimed, mappings, it))
        .collect();
    // Each build is a process, so even two are worth a thread each.
    let builds: Vec<Result<Build, Gap>> = wanted
        .par_iter()
        .map(|overlay| build::run(repository, overlay, run.workspace))
        .collect();
    let judge = |(overlay, build): (&&Overlay, &Result<Build, Gap>)| match build {
        Ok(build) => judge::as_built(run, repository, mappings, overlay, build),
        Err(_) => judge::as_written(
            run,
            &repository.sources_of(overlay),
            mappings.of(repository, overlay),
        ),
    };
    let outcomes: Vec<Outcome> = wanted.par_iter().zip(&builds).map(judge).collect();

    // What is wrong whichever overlay is built has been reported already.
    let place = |finding: &Finding| {
        (
            finding.code,
            finding.location.clone(),
            finding.field.clone(),
        )
    };
    let reported: FxHashSet<_> = report.findings.iter().map(place).collect();
    let (mut merged, mut explained) = (Merged::default(), FxHashSet::default());
    for ((overlay, build), mut outcome) in wanted.iter().zip(&builds).zip(outcomes) {
        outcome
            .findings
            .retain(|finding| !reported.contains(&place(finding)));
        outcome
            .findings
            .extend(account_for(build, &mut report.overlays));
        merged.add(repository.name(overlay), outcome.findings);
        report
            .wires
            .extend(outcome.wires.into_iter().filter(|wire| {
                explained.insert((
                    wire.holder.clone(),
                    wire.field.clone(),
                    wire.target.clone(),
                    wire.uri.clone(),
                ))
            }));
    }
    report.findings.extend(merged.into_findings());
    report.overlays.without_links = claimed.overlays.len() - wanted.len();
}

fn is_worth_building(
    run: &Run<'_>,
    claimed: &Claimed<'_>,
    mappings: &Mappings,
    overlay: &Overlay,
) -> bool {
    let repository = &claimed.repository;
    let real = &repository.directories[overlay.number].real;
    // The user's own builder sees more than we have read.
    let is_built_in_place = run
        .workspace
        .is_some_and(|it| it.path_in_place(real).is_some());
    let has_unread_parts =
        overlay.obstacle.is_some() || (is_built_in_place && !overlay.left_out.is_empty());
    let above = mappings
        .above(repository, overlay)
        .ok()
        .flatten()
        .map(|mapping| &*mapping.source);
    // With these keys, a mapping can make a link of any field.
    let has_own_links = run.options.config().or(above).is_some_and(|mapping| {
        ["fields", "destinations"]
            .iter()
            .any(|key| mapping.tree.text().contains(key))
    });
    has_unread_parts || has_own_links || repository.may_link(overlay)
}

/// Counts the overlay, and says why it was not built in full.
fn account_for(build: &Result<Build, Gap>, counts: &mut OverlayCounts) -> Vec<Finding> {
    let info = |gap: &Gap, message: String, help: &str| Finding {
        location: gap.location.clone(),
        ..Diagnostic::new(Code::OverlayNotBuilt, message, help).into()
    };
    match build {
        Ok(build) if build.left_out.is_empty() => {
            counts.built += 1;
            Vec::new()
        }
        Ok(build) => {
            counts.partly_built += 1;
            let help = "if you trust the repository, give a builder that may fetch and run it with `--kustomize`";
            let partly = |gap: &Gap| info(gap, format!("built without {}", gap.reason), help);
            build.left_out.iter().map(partly).collect()
        }
        Err(gap) => {
            counts.not_built += 1;
            let help = "see that `kustomize build` works on it, or give your own builder with `--kustomize`";
            vec![info(
                gap,
                format!("not built, so only read as written: {}", gap.reason),
                help,
            )]
        }
    }
}

/// A manifest that no overlay includes may be applied in another way, so a kustomization beside it
/// does not hide it.
fn judge_unlisted(
    run: &Run<'_>,
    claimed: &Claimed<'_>,
    mappings: &Mappings,
    report: &mut PartialReport,
) {
    let repository = &claimed.repository;
    let numbers = claimed
        .overlays
        .iter()
        .flat_map(|overlay| &overlay.manifests);
    let included: FxHashSet<&str> = numbers
        .map(|&it| repository.manifests[it].place.real.as_str())
        .collect();
    let of_directories = mappings.of_directories(claimed);
    for (directory, places) in &claimed.by_directory {
        let mut places = places.clone();
        places.retain(|place| !included.contains(place.real.as_str()));
        let sources = reading::parse_all(claimed.files(&places), report);
        if sources.is_empty() {
            continue;
        }
        let sources: Vec<&Source> = sources.iter().collect();
        let outcome = judge::as_written(
            run,
            &sources,
            Ok(of_directories.get(directory.as_str()).copied()),
        );
        report.findings.extend(outcome.findings);
        report.wires.extend(outcome.wires);
        report.found_objects = true;
        let with_links = sources
            .iter()
            .filter(|it| repository::may_link(it.tree.text().as_bytes()));
        report
            .outside_overlays
            .extend(with_links.map(|source| source.name.clone()));
    }
}
