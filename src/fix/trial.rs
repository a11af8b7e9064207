//! Tries fixes in memory, and keeps those after which their finding has gone and no other has come.
//!
//! All are tried at once. Only those that a new finding casts doubt on are tried again, in halves.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::blame::{Outcome, Spot, Subject};
use super::mend::{self, Mend};
use super::texts::{self, Texts};
use crate::diagnostic::{Finding, Safety, Severity};
use crate::host::workspace::Workspace;
use crate::report::Report;
use crate::unit::Change;

/// What [`fix`] gives.
#[derive(Debug, Default)]
pub struct Fixed {
    /// The changes to make.
    pub changes: Vec<Change>,
    /// The findings that are left after them.
    pub report: Report,
    /// How many findings they mend.
    pub mended: usize,
    /// How many of those left had a fix that did no good.
    pub dropped: usize,
    /// The files that had something to fix, but that SOPS has signed.
    pub encrypted: BTreeSet<String>,
}

/// The fixes of `reports[0]` that guess no more than `safety` allows, as far as they do good.
///
/// `check` runs the check as if the changes were made, and gave `reports` for none. Its first report
/// is for the PATHs, and any other for more of the repository. Nothing is written.
pub fn fix<E>(
    workspace: &dyn Workspace,
    mut reports: Vec<Report>,
    safety: Safety,
    check: impl Fn(&[Change]) -> Result<Vec<Report>, E>,
) -> Result<Fixed, E> {
    let mut fixed = Fixed::default();
    // One fix can make room for another, so it takes a round that changes nothing to end.
    while let Some(own) = reports
        .first()
        .filter(|it| it.exit_code(Severity::Error) < 2)
    {
        let texts = texts::read(&own.findings, workspace, &fixed.changes);
        let mut candidates = candidates(own, &texts, safety, workspace, &mut fixed.encrypted);
        // More of the repository may show that the finding has no fix.
        let wider = reports[1..].iter().flat_map(|it| &it.findings);
        let unfixable = wider.filter(|it| it.remedy.is_none());
        let unfixable: FxHashSet<Spot> =
            unfixable.filter_map(|it| Spot::of(it, workspace)).collect();
        candidates.retain(|it| !unfixable.contains(&it.spot));
        let round = Round {
            workspace,
            before: &reports,
            earlier: &fixed.changes,
            check: &check,
        };
        let Some(kept) = round.settle(&candidates)? else {
            let tried: FxHashSet<Spot> = candidates.into_iter().map(|it| it.spot).collect();
            let was_tried =
                |it: &&mut Finding| Spot::of(it, workspace).is_some_and(|it| tried.contains(&it));
            for finding in reports[0].findings.iter_mut().filter(was_tried) {
                finding.fix = None;
                fixed.dropped += 1;
            }
            break;
        };
        fixed.mended += kept.count;
        (fixed.changes, reports) = (kept.changes, kept.reports);
    }
    fixed.report = reports.into_iter().next().unwrap_or_default();
    Ok(fixed)
}

/// A fix, which may mend several findings.
struct Candidate<'t> {
    finding: &'t Finding,
    spot: Spot,
    mends: Vec<Mend<'t>>,
}

fn candidates<'t>(
    report: &'t Report,
    texts: &'t Texts,
    safety: Safety,
    workspace: &dyn Workspace,
    encrypted: &mut BTreeSet<String>,
) -> Vec<Candidate<'t>> {
    let mut candidates = Vec::new();
    for finding in &report.findings {
        if finding.remedy.iter().any(|it| it.safety <= safety)
            && finding.severity != Severity::Info
            && let Some(mends) = mend::mends(finding, texts)
            && let Some(spot) = Spot::of(finding, workspace)
        {
            match mends.iter().find(|it| it.text.is_encrypted) {
                Some(mend) => drop(encrypted.insert(mend.text.name.clone())),
                None => candidates.push(Candidate {
                    finding,
                    spot,
                    mends,
                }),
            }
        }
    }
    candidates
}

type Check<'c, E> = dyn Fn(&[Change]) -> Result<Vec<Report>, E> + 'c;
type Batch<'c> = Vec<&'c Candidate<'c>>;

/// The fixes that one report offers.
struct Round<'r, E> {
    workspace: &'r dyn Workspace,
    before: &'r [Report],
    /// What the rounds before it have changed.
    earlier: &'r [Change],
    check: &'r Check<'r, E>,
}

struct Kept {
    count: usize,
    changes: Vec<Change>,
    reports: Vec<Report>,
}

impl<E> Round<'_, E> {
    fn settle<'c>(&self, candidates: &'c [Candidate<'c>]) -> Result<Option<Kept>, E> {
        let (mut accepted, mut kept) = (Batch::new(), None);
        let mut waiting = vec![Batch::from_iter(candidates)];
        while let Some(batch) = waiting.pop() {
            if batch.is_empty() {
                continue;
            }
            let all = [&accepted[..], &batch[..]].concat();
            let changes = match self.changes(&all) {
                Ok(changes) => changes,
                Err(crowded) => {
                    waiting.extend(apart(batch, crowded));
                    continue;
                }
            };
            let reports = (self.check)(&changes)?;
            let spots: Vec<&Spot> = all.iter().map(|it| &it.spot).collect();
            let mut outcome = Outcome::default();
            for pair in self.before.iter().zip(&reports) {
                outcome.add(pair, &spots, self.workspace);
            }
            if !outcome.is_good() {
                waiting.extend(to_try_again(batch, &outcome));
                continue;
            }
            kept = Some(Kept {
                count: all.len(),
                changes,
                reports,
            });
            accepted = all;
        }
        Ok(kept)
    }

    /// The error is the real path of a file in which two of them get in each other's way.
    fn changes<'c>(&self, batch: &Batch<'c>) -> Result<Vec<Change>, &'c str> {
        let mut by_file: BTreeMap<&str, Vec<&Mend<'_>>> = BTreeMap::new();
        for mend in batch.iter().flat_map(|it| &it.mends) {
            by_file.entry(&mend.text.real).or_default().push(mend);
        }
        let real = |it: &Change| self.workspace.real_path(&it.name).unwrap_or_default();
        let earlier = self.earlier.iter().map(|it| (real(it), it.clone()));
        let mut changes: BTreeMap<String, Change> = earlier.collect();
        for (real, mends) in by_file {
            let text = mends[0].text;
            let change = changes.entry(real.to_owned()).or_insert_with(|| Change {
                name: text.name.clone(),
                old_text: text.content.clone(),
                new_text: String::new(),
                encoding: text.encoding,
            });
            change.new_text = mend::mended(text, &mends).ok_or(real)?;
        }
        Ok(changes.into_values().collect())
    }
}

/// Splits the fixes of a file that cannot all be made at once. What is left over waits for the next round.
fn apart<'c>(batch: Batch<'c>, file: &str) -> Vec<Batch<'c>> {
    let is_inside = |it: &&Candidate<'_>| it.mends.iter().any(|it| it.text.real == file);
    let (inside, others): (Batch<'c>, Batch<'c>) = batch.into_iter().partition(is_inside);
    let mut batches = halves(inside);
    batches.push(others);
    batches
}

/// The parts of a batch that may yet do good. The last is tried first.
fn to_try_again<'c>(mut batch: Batch<'c>, outcome: &Outcome<'_>) -> Vec<Batch<'c>> {
    let size = batch.len();
    batch.retain(|it| !outcome.stayed.contains(&it.spot));
    let subjects = outcome.subjects();
    let mut unsuspected = Batch::new();
    let mut suspects: FxHashMap<_, Batch<'c>> = FxHashMap::default();
    for candidate in batch {
        let finding = candidate.finding;
        if Subject::all_of(finding).any(|it| subjects.contains(&it)) {
            suspects.entry(&finding.object).or_default().push(candidate);
        } else {
            unsuspected.push(candidate);
        }
    }
    if unsuspected.len() == size {
        return halves(unsuspected);
    }
    // The objects have nothing to do with each other, so one run halves the suspects of them all.
    let mut batches = vec![Batch::new(), Batch::new(), unsuspected];
    for of_object in suspects.into_values() {
        for (batch, half) in batches.iter_mut().zip(halves(of_object)) {
            batch.extend(half);
        }
    }
    batches
}

/// A lone fix has had its trial, so it has no halves.
fn halves(mut batch: Batch<'_>) -> Vec<Batch<'_>> {
    match batch.len() {
        0 | 1 => Vec::new(),
        length => vec![batch.split_off(length / 2), batch],
    }
}
