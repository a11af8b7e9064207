//! From the arguments to a run of the library.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use resolve_sinks::{Checked, Options, Report, Task};

use super::args::Repository;
use super::builders::Builders;
use super::input::Reader;
use super::output::plural;
use super::progress::Progress;
use super::threads;
use super::walk::{self, Walked};
use super::workspace::LocalWorkspace;

pub fn run(task: Task, repository: Repository) -> Result<(Report, Walked)> {
    let reader = Reader::default();
    run_with(task, &repository, options(&repository, &reader)?, &reader)
}

/// Its files may be pipes, so they are read once however many runs there are.
pub fn options(repository: &Repository, reader: &Reader) -> Result<Options> {
    let mut options = repository
        .flags
        .clone()
        .load(|path| reader.file_or_stdin(path))?;
    options.exclude.clone_from(&repository.exclude);
    for path in &repository.values {
        options.values.push(reader.file(path)?);
    }
    Ok(options)
}

pub fn run_with(
    task: Task,
    repository: &Repository,
    options: Options,
    reader: &Reader,
) -> Result<(Report, Walked)> {
    let (mut walked, _progress) = read(task, &repository.paths, &options, reader)?;
    let inputs = std::mem::take(&mut walked.inputs);
    let report = resolve_sinks::run(&workspace(repository, reader), task, inputs, options);
    Ok((report, walked))
}

pub fn check_then<R>(
    workspace: &LocalWorkspace<'_>,
    paths: &[PathBuf],
    options: Options,
    then: impl FnOnce(Checked<'_, '_>) -> R,
) -> Result<R> {
    let (walked, progress) = read(Task::Check, paths, &options, workspace.reader)?;
    Ok(resolve_sinks::check_then(
        workspace,
        walked.inputs,
        options,
        |checked| {
            drop(progress);
            then(checked)
        },
    ))
}

/// Reads the inputs of a run. The progress is shown until it is dropped.
pub fn read(
    task: Task,
    paths: &[PathBuf],
    options: &Options,
    reader: &Reader,
) -> Result<(Walked, Progress)> {
    let progress = Progress::start("reading");
    let takes_kustomizations =
        options.config.is_some() || matches!(task, Task::Check | Task::Explain);
    let walked = walk::read_paths(paths, takes_kustomizations, &options.exclude, reader)?;
    threads::start_for_inputs(&walked.inputs);
    progress.now(format!("resolving {}", plural(walked.paths.len(), "file")));
    Ok((walked, progress))
}

pub fn workspace<'r>(repository: &Repository, reader: &'r Reader) -> LocalWorkspace<'r> {
    LocalWorkspace {
        builders: Builders::new(
            repository.kustomize.clone().unwrap_or_default(),
            repository.helm.clone().unwrap_or_default(),
            Duration::from_secs(repository.build_timeout.into()),
            repository.no_cache,
        ),
        reader,
        copy: None,
    }
}
