//! Runs a package and its subpackages as kpt does: nested ones first, each seeing what ran before.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::answers::Answers;
use super::report::{Change, PartialReport};
use super::run::{Run, Task};
use super::step;
use super::tree::{PackageTree, Pass};
use crate::diagnostic::{Diagnostics, Location, Severity};
use crate::host::kpt::kptfile;
use crate::object::{Package, Questions, Source};
use crate::parallel;
use crate::pipeline::{self, Outcome};
use crate::yaml::Splice;

pub(super) fn run_tree(run: &Run<'_>, mut tree: PackageTree) -> PartialReport {
    let mut report = PartialReport {
        found_objects: !tree.sources.is_empty(),
        ..PartialReport::default()
    };
    let mut changes: Vec<Option<Change>> = vec![None; tree.sources.len()];
    let passes = tree.passes();
    let (mut answers, self_resolving) = (Answers::default(), tree.self_resolving());
    for (number, pass) in passes.iter().enumerate() {
        // It sees everything, so it finds what is wrong between the packages below it.
        let is_outermost = passes
            .last()
            .is_some_and(|it| it.directory == pass.directory);
        let mut alone = None;
        if !is_outermost {
            alone = run_alone(run, &tree, pass, &self_resolving, &answers);
        }
        let (positions, outcome) = alone.unwrap_or_else(|| run_whole(run, &tree, pass));
        let is_last = number + 1 == passes.len();
        if !outcome.has_certain_errors() && (!is_last || run.task.changes_files()) {
            let mut edited: Vec<_> = positions.iter().copied().zip(outcome.splices).collect();
            edited.retain(|(_, splices)| !splices.is_empty());
            let rewritten = parallel::map_owned(edited, |(position, splices)| {
                (
                    position,
                    rewrite(&tree.sources[position], splices, !is_last),
                )
            });
            for (position, result) in rewritten {
                match result {
                    Ok(new) => note(new, &mut tree.sources[position], &mut changes[position]),
                    Err(diagnostics) => report.add(diagnostics),
                }
            }
        }
        if !is_outermost {
            for position in positions {
                answers.add(position, &tree.sources[position]);
            }
        }
        report.findings.extend(outcome.findings);
        report.wires.extend(outcome.wires);
        report.inventories.push(outcome.inventory);
    }
    if passes.len() > 1 {
        drop_repeats(&mut report);
    }
    if run.task.changes_files() {
        report.changes.extend(
            changes
                .into_iter()
                .flatten()
                .filter(|change| change.old_text != change.new_text),
        );
    }
    report
}

/// The positions of the sources that it saw, and the outcome.
fn run_whole(run: &Run<'_>, tree: &PackageTree, pass: &Pass) -> (Vec<usize>, Outcome) {
    let range = tree.below(&pass.directory);
    let sources: Vec<&Source> = tree.sources[range.clone()].iter().collect();
    let package = tree.package(&pass.directory, &sources);
    (range.collect(), run_pass(run, tree, pass, &package))
}

/// Likewise, without the subpackages that are `left_out`, if they make no difference.
fn run_alone(
    run: &Run<'_>,
    tree: &PackageTree,
    pass: &Pass,
    left_out: &BTreeSet<String>,
    answers: &Answers,
) -> Option<(Vec<usize>, Outcome)> {
    let range = tree.below(&pass.directory);
    let positions = tree.below_without(&pass.directory, left_out);
    if positions.len() == range.len() {
        return None;
    }
    let sources: Vec<&Source> = positions.iter().map(|&at| &tree.sources[at]).collect();
    let mut package = tree.package(&pass.directory, &sources);
    package.questions = Some(Questions::default());
    let outcome = run_pass(run, tree, pass, &package);
    let is_clean = outcome
        .findings
        .iter()
        .all(|it| it.severity == Severity::Info);
    let is_complete = !answers.are_unseen(package.questions.as_ref()?, range, &positions);
    (is_clean && is_complete).then_some((positions, outcome))
}

fn run_pass(run: &Run<'_>, tree: &PackageTree, pass: &Pass, package: &Package<'_>) -> Outcome {
    if run.task == Task::Restore {
        return pipeline::restore(package);
    }
    if let Some(number) = pass.step
        && let Some(kptfile) = tree.kptfile(&pass.directory)
        && let Some(&step) = kptfile::our_steps(&kptfile).get(number)
    {
        return step::run(run, tree, package, &kptfile, step).unwrap_or_else(Outcome::from);
    }
    pipeline::run(
        &run.job(package, &run.options.layers(None)),
        step::order_findings(run, tree, &pass.directory, package),
    )
}

struct Rewritten {
    text: String,
    /// For later passes, if there are any.
    parsed: Option<Source>,
}

fn rewrite(
    source: &Source,
    mut splices: Vec<Splice>,
    reparse: bool,
) -> Result<Rewritten, Diagnostics> {
    let text = source.spliced(&mut splices)?;
    let parsed = reparse.then(|| source.with_text(text.clone())).transpose();
    let parsed = parsed.map_err(|unparsed| unparsed.diagnostics)?;
    Ok(Rewritten { text, parsed })
}

fn note(new: Rewritten, source: &mut Source, change: &mut Option<Change>) {
    let old_text = match change.take() {
        Some(earlier) => earlier.old_text,
        None => source.tree.text().to_owned(),
    };
    *change = Some(Change {
        name: source.name.clone(),
        old_text,
        new_text: new.text,
        encoding: source.encoding,
    });
    if let Some(parsed) = new.parsed {
        *source = parsed;
    }
}

/// A parent sees its subpackages' objects again, at lines that their edits may have shifted.
fn drop_repeats(report: &mut PartialReport) {
    let file =
        |location: &Option<Location>| location.as_ref().map(|location| location.file.clone());
    let (mut said, mut explained) = (FxHashSet::default(), FxHashSet::default());
    report.findings.retain(|finding| {
        let place = (
            file(&finding.location),
            finding.object.clone(),
            finding.field.clone(),
        );
        said.insert((finding.code, place, finding.message.clone()))
    });
    report.wires.retain(|wire| {
        let place = (
            file(&wire.location),
            wire.holder.clone(),
            wire.field.clone(),
        );
        explained.insert((place, wire.uri.clone()))
    });
}
