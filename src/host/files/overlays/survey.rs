//! Chooses the overlays that are worth building, and has each built and judged.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::claimed::Claimed;
use super::judge::{self, Judged};
use super::mappings::Mappings;
use super::supply::Supply;
use crate::check::is_release;
use crate::diagnostic::{Absence, Finding};
use crate::explain::Wire;
use crate::host::files::report::PartialReport;
use crate::host::files::run::Run;
use crate::host::kustomize::repository::Overlay;
use crate::host::kustomize::{build, config};
use crate::knative::implied;
use crate::knative::kinds::KNATIVE_SERVICE;
use crate::object::known::SERVICE;
use crate::object::{GroupKind, Key, Object};

/// The overlays' inventories go to `report`, which has those of the run's other packages.
pub(super) fn all<'j>(
    run: &Run<'_>,
    claimed: &'j Claimed<'_>,
    mappings: &Mappings,
    report: &mut PartialReport,
) -> Vec<Judged<'j>> {
    let overlays = claimed.overlays.iter();
    let (with_links, mut others): (Vec<&Overlay>, Vec<&Overlay>) =
        overlays.partition(|overlay| may_link(run, claimed, mappings, overlay));
    let mut judged = build_and_judge(run, claimed, mappings, &with_links, report);

    let missed = missed_kinds(claimed, &judged, report);
    others.retain(|overlay| !missed.is_empty() && may_supply(claimed, overlay, &missed));
    judged.extend(build_and_judge(run, claimed, mappings, &others, report));
    judged
}

fn build_and_judge<'j>(
    run: &Run<'_>,
    claimed: &Claimed<'_>,
    mappings: &Mappings,
    overlays: &[&'j Overlay],
    report: &mut PartialReport,
) -> Vec<Judged<'j>> {
    let repository = &claimed.repository;
    let one = |overlay: &&Overlay| match build::run(repository, overlay, run.workspace) {
        Ok(build) => {
            let mut outcome = judge::as_built(run, repository, mappings, overlay, &build);
            config::amend_help(repository, overlay, &mut outcome.findings);
            (Ok(build.left_out), outcome)
        }
        Err(gap) => (Err(gap), judge::unbuilt(run, repository, mappings, overlay)),
    };
    // Each build is a process, so even two are worth a thread each.
    let results: Vec<_> = overlays.par_iter().with_max_len(1).map(one).collect();
    let mut judged = Vec::new();
    for (&overlay, (build, mut outcome)) in overlays.iter().zip(results) {
        let inventory = report.inventories.len();
        let is_whole = build.as_ref().is_ok_and(Vec::is_empty);
        outcome.inventory.set_overlay(&overlay.manifests, is_whole);
        // The user's own builder may have left nothing out.
        if !is_whole {
            for namespace in repository.namespaces_of_left_out(overlay) {
                outcome.inventory.add_unseen_part(namespace);
            }
        }
        let of_findings = outcome.findings.iter_mut().map(|it| &mut it.absence);
        let of_wires = outcome.wires.iter_mut().map(|it| &mut it.absence);
        for absence in of_findings.chain(of_wires).flatten() {
            absence.overlay = Some(inventory);
        }
        report
            .inventories
            .push(std::mem::take(&mut outcome.inventory));
        judged.push(Judged {
            overlay,
            build,
            outcome,
            inventory,
        });
    }
    judged
}

fn may_link(run: &Run<'_>, claimed: &Claimed<'_>, mappings: &Mappings, overlay: &Overlay) -> bool {
    let repository = &claimed.repository;
    // What we have not read may hold links.
    if overlay.obstacle.is_some() || !overlay.left_out.is_empty() {
        return true;
    }
    let above = mappings.above(repository, overlay).ok().flatten();
    let mapping = run
        .options
        .config()
        .or(above.map(|mapping| &*mapping.source));
    // With these keys, a mapping can make a link of any field.
    let has_key = |key: &&str| mapping.is_some_and(|mapping| mapping.tree.text().contains(key));
    ["fields", "destinations"].iter().any(has_key) || repository.may_link(overlay)
}

/// The kinds of the targets that nothing has supplied so far.
fn missed_kinds<'m>(
    claimed: &Claimed<'_>,
    judged: &'m [Judged<'_>],
    report: &'m PartialReport,
) -> FxHashSet<GroupKind<'m>> {
    let supply = Supply::new(claimed, &report.inventories, judged);
    let mut unmet: Vec<&Absence> = absences(&report.findings, &report.wires).collect();
    unmet.retain(|absence| !supply.suppliers.supply(absence));
    for Judged {
        overlay, outcome, ..
    } in judged
    {
        let own = absences(&outcome.findings, &outcome.wires);
        unmet.extend(own.filter(|absence| !supply.supplies(overlay, absence)));
    }
    let targets = unmet.iter().filter_map(|it| Key::parse(&it.target));
    targets.map(|target| target.kind).collect()
}

fn absences<'a>(findings: &'a [Finding], wires: &'a [Wire]) -> impl Iterator<Item = &'a Absence> {
    let of_findings = findings.iter().map(|it| &it.absence);
    of_findings
        .chain(wires.iter().map(|it| &it.absence))
        .flatten()
}

/// Its names are not known before it is built, so any object that is or may make such a kind counts.
fn may_supply(claimed: &Claimed<'_>, overlay: &Overlay, kinds: &FxHashSet<GroupKind<'_>>) -> bool {
    Object::all_of(&claimed.repository.sources_of(overlay))
        .iter()
        .any(|object| {
            let implied = implied::objects(object, None);
            kinds.contains(&object.kind)
                || is_release(object)
                || [SERVICE, KNATIVE_SERVICE]
                    .iter()
                    .any(|it| kinds.contains(it) && implied::may_make(object, *it))
                || implied.iter().any(|it| kinds.contains(&it.key().kind))
        })
}
