//! Runs a package and its subpackages as kpt does: nested ones first, each seeing what ran before.

use rustc_hash::FxHashSet;

use super::report::{Change, PartialReport};
use super::run::{Run, Task};
use super::step;
use super::tree::{PackageTree, Pass};
use crate::diagnostic::{Diagnostics, Location};
use crate::host::kpt::kptfile;
use crate::object::Source;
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
    for (number, pass) in passes.iter().enumerate() {
        let outcome = run_pass(run, &tree, pass);
        let is_last = number + 1 == passes.len();
        if !outcome.has_certain_errors() && (!is_last || run.task.changes_files()) {
            let range = tree.below(&pass.directory);
            let files = tree.sources[range.clone()]
                .iter_mut()
                .zip(&mut changes[range]);
            let edited = files
                .zip(outcome.splices)
                .filter(|(_, splices)| !splices.is_empty());
            let results = parallel::map_owned(edited.collect(), |((source, change), splices)| {
                apply(source, change, splices, !is_last)
            });
            for diagnostics in results.into_iter().filter_map(Result::err) {
                report.add(diagnostics);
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

fn run_pass(run: &Run<'_>, tree: &PackageTree, pass: &Pass) -> Outcome {
    let sources: Vec<&Source> = tree.sources[tree.below(&pass.directory)].iter().collect();
    let package = tree.package(&pass.directory, &sources);
    if run.task == Task::Restore {
        return pipeline::restore(&package);
    }
    if let Some(number) = pass.step
        && let Some(kptfile) = tree.kptfile(&pass.directory)
        && let Some(&step) = kptfile::our_steps(&kptfile).get(number)
    {
        return step::run(run, tree, &package, &kptfile, step).unwrap_or_else(Outcome::from);
    }
    pipeline::run(
        &run.job(&package, &run.options.layers(None)),
        step::order_findings(run, tree, &pass.directory, &package),
    )
}

/// Notes the new text of a file. With `reparse`, later passes see it.
fn apply(
    source: &mut Source,
    change: &mut Option<Change>,
    mut splices: Vec<Splice>,
    reparse: bool,
) -> Result<(), Diagnostics> {
    let new_text = source.spliced(&mut splices)?;
    let old_text = match change.take() {
        Some(earlier) => earlier.old_text,
        None => source.tree.text().to_owned(),
    };
    if reparse {
        *source = source
            .with_text(new_text.clone())
            .map_err(|unparsed| unparsed.diagnostics)?;
    }
    *change = Some(Change {
        name: source.name.clone(),
        old_text,
        new_text,
        encoding: source.encoding,
    });
    Ok(())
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
