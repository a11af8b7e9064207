//! The config and the flags that kpt would give to a step of a Kptfile.

use std::path::Path;

use super::tree::PackageTree;
use crate::check::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::host::kpt::kptfile::{self, KPTFILE, PipelineStep};
use crate::host::kpt::order;
use crate::host::options::{ParsedOptions, config_object};
use crate::host::paths::{ancestors, joined, parent_directory};
use crate::mapping::Layer;
use crate::object::{File, Object, Owner, Source};
use crate::pipeline::Job;
use crate::unit::judge::Judge;
use crate::unit::run::Run;

/// Gives `job` what the step says.
pub(super) fn configure<'a>(
    job: &mut Job<'a>,
    judge: Judge<'a>,
    tree: &'a PackageTree,
    (kptfile, step): (&Object<'a>, PipelineStep<'a>),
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
    let observed = arguments.observed().map(Box::new);
    job.observed = job
        .observed
        .or(observed.map(|it| judge.store.observed.push_get(it)));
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
    let package = context.package;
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
    match run
        .workspace
        .read(&name)
        .or_else(|error| run.workspace.read(path).map_err(|_| error))
    {
        Ok(bytes) => Ok(File::new(name, bytes)),
        Err(error) => Err(Diagnostic::new(
            Code::InvalidInput,
            format!("cannot read {name}: {error}"),
            "correct the step",
        )),
    }
}
