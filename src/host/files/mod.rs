//! Runs the planner over files, package by package. The caller reads and writes them.

mod layout;
mod package;
mod reading;

use std::io;

use crate::diagnostic::{self, Code, Diagnostic, Finding};
use crate::explain::Wire;
use crate::host::function;
use crate::host::options::{Options, Parsed};
use crate::mapping::raise_warnings;
use crate::object::File;
use crate::record::observed::Observed;

/// What to do with the files.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Task {
    /// Resolve refs and compile mutations.
    Render,
    /// Only report findings.
    Check,
    /// Describe each Destination.
    Explain,
    /// Undo what a render did.
    Restore,
}

/// One PATH of the command line.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Input {
    /// A directory and the files below it, whose names all start with its path. The working directory is `""`.
    Directory(String, Vec<File>),
    /// Files that together are one package.
    Files(Vec<File>),
    /// A ResourceList or a stream, as the function takes it. It is never changed.
    Stream(File),
}

/// A file whose content is to be replaced.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// The name that it was given by.
    pub name: String,
    /// Its text as it was read.
    pub old_text: String,
    /// Its new text.
    pub new_text: String,
    encoding: crate::yaml::Encoding,
}

impl Change {
    /// The content that was read.
    pub fn old_bytes(&self) -> Vec<u8> {
        self.encoding.encode(self.old_text.clone())
    }

    /// The new content, in the file's own encoding.
    pub fn new_bytes(&self) -> Vec<u8> {
        self.encoding.encode(self.new_text.clone())
    }
}

/// What [`run_files`] gives.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Report {
    /// Errors first.
    pub findings: Vec<Finding>,
    /// Empty if there is any error.
    pub changes: Vec<Change>,
    /// For [`Task::Explain`].
    pub wires: Vec<Wire>,
    /// The directories that were left to kustomize.
    pub left_to_kustomize: Vec<String>,
    /// 0 with no errors, 1 with errors, 2 if some input could not be read.
    pub exit_code: u8,
}

type ReadFile<'r> = dyn Fn(&str) -> io::Result<Vec<u8>> + Sync + 'r;

/// What all the packages of a run share.
struct Run<'r> {
    task: Task,
    options: &'r Parsed,
    observed: Option<&'r Observed<'r>>,
    read: &'r ReadFile<'r>,
}

/// What a run has found so far.
#[derive(Default)]
struct PartialReport {
    problems: Vec<Diagnostic>,
    changes: Vec<Change>,
    wires: Vec<Wire>,
    left_to_kustomize: Vec<String>,
    found_objects: bool,
}

impl PartialReport {
    fn absorb(&mut self, other: Self) {
        self.problems.extend(other.problems);
        self.changes.extend(other.changes);
        self.wires.extend(other.wires);
        self.left_to_kustomize.extend(other.left_to_kustomize);
        self.found_objects |= other.found_objects;
    }
}

/// True for a file name that a walk should pass to [`run_files`].
pub fn is_input_file(file_name: &str) -> bool {
    matches!(file_name, "Kptfile" | "Kustomization")
        || [".yaml", ".yml", ".json"]
            .iter()
            .any(|ending| file_name.ends_with(ending))
}

/// Does `task` for each input. `read` fetches other files by name: the config that a Kptfile's step
/// names, and a kustomization above a directory.
pub fn run_files(
    task: Task,
    inputs: Vec<Input>,
    options: Options,
    read: &(dyn Fn(&str) -> io::Result<Vec<u8>> + Sync),
) -> Report {
    let strict = options.strict;
    let mut harvest = PartialReport::default();
    match Parsed::new(options) {
        Ok(options) => {
            let observed_objects = options.observed_objects();
            let observed = observed_objects.as_deref().map(Observed::new);
            let run = Run {
                task,
                options: &options,
                observed: observed.as_ref(),
                read,
            };
            inputs
                .into_iter()
                .for_each(|input| harvest.absorb(run.input(input)));
        }
        Err(problems) => harvest.problems = problems,
    }
    let PartialReport {
        mut problems,
        mut changes,
        wires,
        left_to_kustomize,
        found_objects,
    } = harvest;
    if !found_objects && left_to_kustomize.is_empty() && problems.is_empty() {
        let help = "name a directory with manifests, and check `.gitignore` and `.krmignore`";
        problems.push(Diagnostic::new(
            Code::InvalidInput,
            "no Kubernetes objects were found",
            help,
        ));
    }
    if strict {
        raise_warnings(&mut problems);
    }
    let findings = diagnostic::sort(problems);
    let exit_code = diagnostic::exit_code(&findings);
    if exit_code != 0 {
        changes.clear();
    }
    changes.sort_by(|a, b| a.name.cmp(&b.name));
    Report {
        findings,
        changes,
        wires,
        left_to_kustomize,
        exit_code,
    }
}

impl Run<'_> {
    fn input(&self, input: Input) -> PartialReport {
        match input {
            Input::Directory(root, files) => self.directory(&root, files),
            Input::Files(files) => self.loose_files(files),
            Input::Stream(file) => match function::read_input(file) {
                Ok(source) => {
                    let plan =
                        function::plan_input(&source, self.options, self.task == Task::Explain);
                    PartialReport {
                        problems: plan.problems,
                        wires: plan.wires,
                        found_objects: true,
                        ..PartialReport::default()
                    }
                }
                Err(problems) => PartialReport {
                    problems,
                    ..PartialReport::default()
                },
            },
        }
    }
}
