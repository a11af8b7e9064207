//! What kpt would give to our step of a Kptfile, and what it would do with the result.

use std::path::Path;

use super::tree::{OurStep, PackageTree};
use crate::check::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, FormerCode};
use crate::host::kpt::kptfile::{self, KPTFILE};
use crate::host::kpt::order;
use crate::host::options::{ParsedOptions, config_object};
use crate::host::outline;
use crate::host::paths::{joined, parent_directory, parents_in_name};
use crate::mapping::Layer;
use crate::object::{File, Object, Owner, Source};
use crate::pipeline::{Job, Plan};
use crate::resolve::Link;
use crate::unit::coverage::{left_out, not_checked};
use crate::unit::judge::Judge;
use crate::unit::run::{Run, Task};

/// Gives `job` what the step says.
pub(super) fn configure<'a>(
    job: &mut Job<'a>,
    judge: Judge<'a>,
    tree: &'a PackageTree,
    (kptfile, step): &OurStep<'a>,
) -> Result<(), Diagnostics> {
    let directory = parent_directory(&kptfile.source.name);
    let at_step = |diagnostic| kptfile.flag(&step.path(), diagnostic);
    let file = |path: &Path| read(judge.run, directory, &path.to_string_lossy());
    let options = step.flags().and_then(|flags| flags.load(file));
    let arguments = Box::new(ParsedOptions::new(options.map_err(at_step)?)?);
    let arguments = judge.store.options.push_get(arguments);

    let config = match step.config_path() {
        Some(path) => {
            let source = match tree.source(&joined(directory, path)) {
                Some(source) => source,
                None => {
                    let source = Source::parse(file(path.as_ref()).map_err(at_step)?);
                    let source = source.map_err(|unparsed| unparsed.diagnostics)?;
                    judge.store.sources.push_get(Box::new(source))
                }
            };
            Some(Layer::Object(config_object(source)?))
        }
        None => step
            .config_map()
            .map(|_| Layer::Inline(kptfile.clone(), step.path().key("configMap"))),
    };
    job.layers = judge.run.options.layers(arguments.layers(config));
    if let (None, Some(observed)) = (job.observed, arguments.observed()) {
        job.observed = Some(judge.store.observed.push_get(Box::new(observed)));
    }
    job.is_strict |= arguments.strict;
    job.is_final |= arguments.is_final;
    Ok(())
}

/// The steps that run too late for the package in `directory`. Its parents may be outside the PATH.
pub(super) fn late_steps(
    run: &Run<'_>,
    tree: &PackageTree,
    directory: &str,
    context: &Context<'_>,
) -> Diagnostics {
    let (mut sources, mut outside_tree) = (Vec::new(), Vec::new());
    let is_own = |it: &&Object<'_>| it.kind == KPTFILE && it.origin.owner == Owner::ThisPackage;
    let mut own = context.package.objects.iter().filter(is_own);
    if own.any(kptfile::runs_us) {
        for above in parents_in_name(directory) {
            let name = joined(above, kptfile::FILE_NAME);
            if let Some(source) = tree.source(&name) {
                sources.push(source);
            } else if let Ok(bytes) = run.workspace.read(&name)
                && let Ok(source) = Source::parse(File::new(name, bytes))
            {
                outside_tree.push(source);
            }
        }
    }
    sources.extend(&outside_tree);
    let mut parents = Object::all_of(&sources);
    parents.retain(|object| object.kind == KPTFILE);
    order::check_below(context.facts, context.wiring, &parents)
}

fn read(run: &Run<'_>, directory: &str, path: &str) -> Result<File, Diagnostic> {
    let name = joined(directory, path);
    // kpt takes a path in `exec` from the caller's directory, which is usually the package's.
    let elsewhere = |error| run.workspace.read(path).map_err(|_| error);
    let bytes = run.workspace.read(&name).or_else(elsewhere);
    bytes.map(|it| File::new(&name, it)).map_err(|error| {
        let message = format!("cannot read {name}: {error}");
        Diagnostic::new(Code::InvalidInput, message, "correct the step")
    })
}

/// kpt gives a selective step only some of the objects, and discards what a validator changes.
pub(super) fn drop_unheeded_edits(plan: &mut Plan<'_>, task: Task, (kptfile, step): &OurStep<'_>) {
    let note = if step.is_selective() {
        let mut texts = plan.context.package.sources.iter().map(|it| it.tree.text());
        let message = "this step has `selectors` or `exclude`, which only kpt evaluates, so the package was only read as written";
        let help = "remove them, or run `kpt fn render` and pass the package by with `--exclude`";
        let warning = not_checked(message, help).formerly(FormerCode::Package);
        texts.any(outline::holds_wiring).then_some(warning)
    } else if step.is_validator() {
        let has_edits = plan.splices.iter().any(|splices| !splices.is_empty());
        let are_lost = has_edits && task == Task::Render && !kptfile::runs_us(kptfile);
        are_lost.then(|| lost_edits(plan))
    } else {
        return;
    };
    let note = note.map(|it| kptfile.flag(&step.path(), it));
    plan.diagnostics.extend(note);
    plan.splices.clear();
}

fn lost_edits(plan: &Plan<'_>) -> Diagnostic {
    let is_outdated = |link: &Link<'_>| match (link.destination.written_uri(), link.resolution()) {
        (Some(old), Some(now)) => link.destination.has_our_uri() && !now.uri.is_written_as(old),
        _ => false,
    };
    let mut objects = plan.context.package.objects.iter();
    let help = "move it to `mutators` to have them written";
    if objects.any(|it| plan.context.wiring.of(it.id).iter().any(is_outdated)) {
        let message = "a committed URL is out of date, but this step is a validator, whose changes are not written";
        return Diagnostic::new(Code::OutdatedUrl, message, help);
    }
    let message = "this step is a validator, so its changes were not written, as under kpt";
    left_out(message, help).formerly(FormerCode::Package)
}
