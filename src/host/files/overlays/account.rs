//! Adds what was found in the overlays to the report.

use rustc_hash::FxHashSet;

use super::claimed::Claimed;
use super::judge::Judged;
use super::merge::Merged;
use super::supply::Supply;
use crate::diagnostic::{Code, Diagnostic, Finding};
use crate::host::files::report::{OverlayCounts, PartialReport};
use crate::host::kustomize::parts::Gap;

pub(super) fn add(judged: Vec<Judged<'_>>, claimed: &Claimed<'_>, report: &mut PartialReport) {
    report.overlays.without_links = claimed.overlays.len() - judged.len();
    // What is wrong whichever overlay is built has been reported already.
    let place = |it: &Finding| (it.code, it.location.clone(), it.field.clone());
    let reported: FxHashSet<_> = report.findings.iter().map(place).collect();
    // One overlay's target may be supplied and another's not, so this comes before the merge.
    let supply = Supply::new(claimed, &report.inventories, &judged);

    let mut merged = Merged::default();
    for Judged {
        overlay,
        build,
        outcome,
        ..
    } in judged
    {
        let (mut findings, mut wires) = (supply.settle(overlay, outcome.findings), outcome.wires);
        findings.retain(|it| !reported.contains(&place(it)));
        findings.extend(count(&build, &mut report.overlays));
        let name = claimed.repository.name(overlay);
        merged.add(name, findings);
        for wire in &mut wires {
            wire.overlays.push(name.to_owned());
        }
        report.wires.extend(wires);
    }
    report.findings.extend(merged.into_findings());
}

/// Counts the overlay, and says why it was not built in full.
fn count(build: &Result<Vec<Gap>, Gap>, counts: &mut OverlayCounts) -> Vec<Finding> {
    match build {
        Ok(left_out) if left_out.is_empty() => {
            counts.built += 1;
            Vec::new()
        }
        Ok(left_out) => {
            counts.partly_built += 1;
            let help = "if you trust the repository, use `--kustomize 'kustomize build'`, or another command that may fetch and run what it names";
            left_out
                .iter()
                .map(|gap| info("built without", gap, help))
                .collect()
        }
        Err(gap) => {
            counts.not_built += 1;
            let help = "see that `kustomize build` works on it, or give your own build command with `--kustomize`";
            vec![info("not built, so only read as written:", gap, help)]
        }
    }
}

fn info(lead: &str, gap: &Gap, help: &str) -> Finding {
    let info = Diagnostic::new(
        Code::OverlayNotBuilt,
        format!("{lead} {}", gap.reason),
        help,
    );
    Finding {
        location: gap.location.clone(),
        ..info.into()
    }
}
