//! The files under a kustomization are not what gets applied. So each overlay is judged as it is built.

mod account;
mod applied;
mod claimed;
mod judge;
mod mappings;
mod merge;
mod outdated;
mod supply;
mod survey;
mod unlisted;

pub(super) use applied::AppliedPath;
pub(super) use claimed::Claim;
use claimed::Claimed;
use mappings::Mappings;
pub(super) use mappings::may_hold_one as may_hold_mapping;

use super::reading;
use super::report::PartialReport;
use super::run::{Run, Task};
use crate::host::package;
use crate::object::Trust;
use crate::parallel;
use crate::pipeline::Goal;

/// `report` has what was found in the run's other packages.
pub(super) fn run(
    run: &Run<'_>,
    mut claims: Vec<Claim>,
    applied: &[AppliedPath],
    report: &mut PartialReport,
) {
    let mut files = claims.iter().flat_map(|claim| &claim.files);
    if claims.is_empty() || (run.task == Task::Render && !files.any(outdated::has_record)) {
        return;
    }
    let mappings = Mappings::find(run, &mut claims);
    let claimed = Claimed::read(run, claims, applied);
    if run.task != Task::Explain {
        report
            .findings
            .extend(outdated::urls(run, &claimed, &mappings));
    }
    if run.task != Task::Render {
        report.found_objects |= !claimed.repository.kustomizations.is_empty();
        reading::parse_all(claimed.unparsed(), &run.budget, report);
        judge_mappings(run, &claimed, &mappings, report);
        let judged = survey::all(run, &claimed, &mappings, report);
        account::add(judged, &claimed, report);
        unlisted::judge(run, &claimed, &mappings, report);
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
