//! Runs the pipeline over files, package by package. The caller reads and writes them.

mod answers;
mod layout;
mod named;
mod overlays;
mod passes;
mod reading;
mod report;
mod run;
mod secrets;
mod step;
mod tree;

use std::io;

use overlays::{AppliedPath, Claim};
use report::PartialReport;
pub use report::{Change, OverlayCounts, Report};
use run::Run;
pub use run::Task;

use super::function;
use super::kpt::kptfile;
use super::kustomize::disk::ReadFile;
use super::kustomize::kustomization;
use super::kustomize::workspace::Workspace;
use super::options::{Options, ParsedOptions};
use crate::object::File;
use crate::pipeline::Outcome;
use crate::yaml::NodeBudget;

/// One PATH of the command line.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Input {
    /// A directory and the files below it, whose names all start with its path. The working directory is `""`.
    Directory(String, Vec<File>),
    /// Files that together are one package. For [`Task::Check`] and [`Task::Explain`], a kustomization
    /// among them stands for its overlay.
    Files(Vec<File>),
    /// A ResourceList or a stream, as the function takes it. It is never changed.
    Stream(File),
}

/// True for a file name that a walk should pass to [`run_files`].
pub fn is_input_file(file_name: &str) -> bool {
    file_name == kptfile::FILE_NAME
        || kustomization::FILE_NAMES.contains(&file_name)
        || [".yaml", ".yml", ".json"]
            .iter()
            .any(|ending| file_name.ends_with(ending))
}

/// Does `task` for each input. `read` fetches other files by name: the config that a Kptfile's step
/// names, a kustomization above a directory, and what a kustomization lists.
///
/// It builds no kustomize overlay, so they are read as written. [`run_files_in`] builds them.
pub fn run_files(
    task: Task,
    inputs: Vec<Input>,
    options: Options,
    read: &(dyn Fn(&str) -> io::Result<Vec<u8>> + Sync),
) -> Report {
    run_inputs(task, inputs, options, read, None)
}

/// As [`run_files`], but [`Task::Check`] and [`Task::Explain`] judge each kustomize overlay as
/// `workspace` builds it.
pub fn run_files_in(
    workspace: &dyn Workspace,
    task: Task,
    inputs: Vec<Input>,
    options: Options,
    read: &(dyn Fn(&str) -> io::Result<Vec<u8>> + Sync),
) -> Report {
    run_inputs(task, inputs, options, read, Some(workspace))
}

fn run_inputs(
    task: Task,
    inputs: Vec<Input>,
    options: Options,
    read: &ReadFile<'_>,
    workspace: Option<&dyn Workspace>,
) -> Report {
    let strict = options.strict;
    let mut report = PartialReport::default();
    match ParsedOptions::new(options) {
        Ok(options) => {
            let observed = options.observed();
            let run = Run {
                task,
                options: &options,
                observed: observed.as_ref(),
                read,
                workspace,
                budget: NodeBudget::default(),
            };
            let applied = applied_paths(task, &inputs);
            let mut claims = Vec::new();
            for input in inputs {
                report.absorb(run_input(&run, input, &mut claims));
            }
            overlays::run(&run, claims, &applied, &mut report);
        }
        Err(diagnostics) => report.add(diagnostics),
    }
    report.finish(strict)
}

/// One PATH may name a directory of another.
fn applied_paths(task: Task, inputs: &[Input]) -> Vec<AppliedPath> {
    let of_input = |input: &Input| match input {
        Input::Directory(_, files) | Input::Files(files) if !task.changes_files() => {
            AppliedPath::all_in(files)
        }
        _ => Vec::new(),
    };
    inputs.iter().flat_map(of_input).collect()
}

/// What is kustomize's goes into `claims`.
fn run_input(run: &Run<'_>, input: Input, claims: &mut Vec<Claim>) -> PartialReport {
    match input {
        Input::Directory(root, files) => layout::run_directory(run, &root, files, claims),
        Input::Files(files) => named::run(run, files, claims),
        Input::Stream(file) => {
            let outcome = match function::read_input(file, &run.budget) {
                Ok(source) => function::run(&source, run.options, run.task.goal()),
                Err(diagnostics) => Outcome::from(diagnostics),
            };
            PartialReport {
                findings: outcome.findings,
                wires: outcome.wires,
                inventories: vec![outcome.inventory],
                found_objects: true,
                ..PartialReport::default()
            }
        }
    }
}
