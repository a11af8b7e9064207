//! Runs a package with the config and the flags that kpt would give to a step of its Kptfile.

use std::path::PathBuf;

use super::run::{Run, Task};
use super::tree::PackageTree;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::host::kpt::kptfile::{self, KPTFILE, PipelineStep};
use crate::host::kpt::order;
use crate::host::options::{Options, ParsedOptions, config_object};
use crate::host::paths::{ancestors, joined, parent_directory};
use crate::mapping::Layer;
use crate::object::{File, Object, Owner, Package, Source};
use crate::pipeline::{self, Outcome};

pub(super) fn run(
    run: &Run<'_>,
    tree: &PackageTree,
    package: &Package<'_>,
    kptfile: &Object<'_>,
    step: PipelineStep<'_>,
) -> Result<Outcome, Diagnostics> {
    let directory = parent_directory(&kptfile.source.name);
    let at_step = |diagnostic| kptfile.flag(&step.path(), diagnostic);
    let arguments = ParsedOptions::new(options_of(run, directory, step).map_err(at_step)?)?;

    let outside_tree;
    let config = match step.config_path() {
        Some(path) => {
            let source = match tree.source(&joined(directory, path)) {
                Some(source) => source,
                None => {
                    let file = read(run, directory, path).map_err(at_step)?;
                    outside_tree = Source::parse(file).map_err(|unparsed| unparsed.diagnostics)?;
                    &outside_tree
                }
            };
            Some(Layer::Object(config_object(source)?))
        }
        None => step
            .config_map()
            .map(|_| Layer::Inline(kptfile.clone(), step.path().key("configMap"))),
    };
    let layers = run.options.layers(arguments.layers(config));
    let observed = arguments.observed();
    let mut job = run.job(package, &layers);
    job.observed = job.observed.or(observed.as_ref());
    job.strict |= arguments.strict;
    job.is_final |= arguments.is_final;
    let mut outcome = pipeline::run(&job, order_findings(run, tree, directory, package));
    if step.is_validator() {
        let has_changes = outcome.splices.iter().any(|splices| !splices.is_empty());
        outcome.splices.clear();
        if has_changes && run.task == Task::Render && kptfile::our_mutators(kptfile).is_empty() {
            outcome.findings.push(at_step(unwritten()).into());
        }
    }
    Ok(outcome)
}

fn unwritten() -> Diagnostic {
    Diagnostic::new(
        Code::PackageSkipped,
        "this step is a validator, so its changes were not written, as under kpt",
        "move it to `mutators` to have them written",
    )
}

/// The steps that run too late for the package in `directory`. Its parents may be outside the PATH.
pub(super) fn order_findings(
    run: &Run<'_>,
    tree: &PackageTree,
    directory: &str,
    package: &Package<'_>,
) -> Diagnostics {
    let (mut sources, mut outside_tree) = (Vec::new(), Vec::new());
    let runs_us = |directory| {
        let kptfile = tree.kptfile(directory);
        kptfile.is_some_and(|it| !kptfile::our_mutators(&it).is_empty())
    };
    let is_own_kptfile =
        |it: &&Object<'_>| it.kind == KPTFILE && it.origin.owner == Owner::ThisPackage;
    let mut own = package.objects.iter().filter(is_own_kptfile);
    if own.any(|it| !kptfile::our_mutators(it).is_empty()) {
        let is_on_the_way = |above: &&str| {
            !above.ends_with("..")
                && (!above.is_empty()
                    || !(directory.starts_with('/') || directory.starts_with("..")))
        };
        for above in ancestors(directory).skip(1).take_while(is_on_the_way) {
            let name = joined(above, kptfile::FILE_NAME);
            if let Some(source) = tree.source(&name) {
                sources.push(source);
            } else if let Ok(bytes) = (run.read)(&name)
                && let Ok(source) = Source::parse(File::new(name, bytes))
            {
                outside_tree.push(source);
            }
            // That run answers for what comes after it.
            if runs_us(above) {
                break;
            }
        }
    }
    sources.extend(&outside_tree);
    let mut parents = Object::all_of(&sources);
    parents.retain(|object| object.kind == KPTFILE);
    order::check_below(package, &parents)
}

fn options_of(
    run: &Run<'_>,
    directory: &str,
    step: PipelineStep<'_>,
) -> Result<Options, Diagnostic> {
    if step.is_selective() {
        let message = "this step has `selectors` or `exclude`, which only kpt evaluates, so the package was skipped";
        return Err(Diagnostic::new(
            Code::PackageSkipped,
            message,
            "run `kpt fn render` on it, or remove them",
        ));
    }
    let flags = step.flags()?;
    let file = |path: PathBuf| read(run, directory, &path.to_string_lossy());
    Ok(Options {
        config: flags.config.map(file).transpose()?,
        observed: flags.observed.map(file).transpose()?,
        settings: flags.set,
        strict: flags.strict,
        is_final: flags.is_final,
    })
}

fn read(run: &Run<'_>, directory: &str, path: &str) -> Result<File, Diagnostic> {
    let name = joined(directory, path);
    // kpt takes a path in `exec` from the caller's directory, which is usually the package's.
    match (run.read)(&name).or_else(|error| (run.read)(path).map_err(|_| error)) {
        Ok(bytes) => Ok(File::new(name, bytes)),
        Err(error) => Err(Diagnostic::new(
            Code::InvalidInput,
            format!("cannot read {name}: {error}"),
            "correct the step",
        )),
    }
}
