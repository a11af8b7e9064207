//! Runs a package and its subpackages as kpt does: nested ones first, each seeing what ran before.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::layout::{enclosing, holds_mapping};
use super::reading::joined;
use super::{Change, PartialReport, Run, Task};
use crate::diagnostic::{Code, Diagnostic};
use crate::host::options::{Options, Parsed, config_object};
use crate::mapping::Layer;
use crate::object::kptfile::{self, Step};
use crate::object::{File, KPTFILE, Object, Packages, Source};
use crate::parallel;
use crate::plan::{self, Job, Plan, Trust};
use crate::record::observed::Observed;

/// Files that are rendered together.
pub(super) struct Tree {
    pub(super) root: String,
    /// In order of name, so that the files below a directory are neighbours.
    pub(super) sources: Vec<Source>,
    /// The directories that are packages. With none, the files are one package.
    pub(super) packages: BTreeSet<String>,
    pub(super) trust: Trust,
}

/// One run of the planner.
struct Pass {
    directory: String,
    /// Which of the Kptfile's steps for this function supplies the config.
    step: Option<usize>,
}

impl Tree {
    pub(super) fn flat(root: &str, sources: Vec<Source>, trust: Trust) -> Self {
        Self {
            root: root.to_owned(),
            sources,
            packages: BTreeSet::new(),
            trust,
        }
    }

    fn below(&self, directory: &str) -> Range<usize> {
        if directory == self.root {
            return 0..self.sources.len();
        }
        let prefix = format!("{directory}/");
        let start = self.sources.partition_point(|source| source.name < prefix);
        start
            ..start
                + self.sources[start..].partition_point(|source| source.name.starts_with(&prefix))
    }

    fn source(&self, name: &str) -> Option<&Source> {
        self.sources
            .binary_search_by(|source| source.name.as_str().cmp(name))
            .ok()
            .map(|at| &self.sources[at])
    }

    fn kptfile(&self, directory: &str) -> Option<Object<'_>> {
        self.source(&joined(directory, "Kptfile"))?
            .objects()
            .into_iter()
            .find(|object| object.kind == KPTFILE)
    }

    fn passes(&self) -> Vec<Pass> {
        let mut passes = Vec::new();
        // In reverse order of name, a directory comes after all those below it.
        for (number, directory) in self.packages.iter().enumerate().rev() {
            let steps = self
                .kptfile(directory)
                .map_or(0, |kptfile| kptfile::our_steps(&kptfile).len());
            passes.extend((0..steps).map(|step| Pass {
                directory: directory.clone(),
                step: Some(step),
            }));
            let is_own = |source: &&Source| {
                enclosing(&self.packages, &source.name).next() == Some(directory)
            };
            let has_mapping = || {
                self.sources[self.below(directory)]
                    .iter()
                    .filter(is_own)
                    .any(holds_mapping)
            };
            if steps == 0 && (number == 0 || has_mapping()) {
                passes.push(Pass {
                    directory: directory.clone(),
                    step: None,
                });
            }
        }
        if passes.is_empty() {
            vec![Pass {
                directory: self.root.clone(),
                step: None,
            }]
        } else {
            passes
        }
    }
}

impl Run<'_> {
    pub(super) fn tree(&self, mut tree: Tree) -> PartialReport {
        let mut harvest = PartialReport {
            found_objects: !tree.sources.is_empty(),
            ..PartialReport::default()
        };
        let mut changes: Vec<Option<Change>> = vec![None; tree.sources.len()];
        let passes = tree.passes();
        let (mut said, mut explained) = (FxHashSet::default(), FxHashSet::default());
        for (number, pass) in passes.iter().enumerate() {
            let range = tree.below(&pass.directory);
            let mut plan = self.pass(&tree, pass).unwrap_or_else(|problems| Plan {
                problems,
                ..Plan::default()
            });
            let is_last = number + 1 == passes.len();
            if !plan.has_errors() && (!is_last || matches!(self.task, Task::Render | Task::Restore))
            {
                let work = tree.sources[range.clone()]
                    .iter_mut()
                    .zip(&mut changes[range])
                    .zip(plan.splices);
                let work: Vec<_> = work.filter(|(_, splices)| !splices.is_empty()).collect();
                let applied = parallel::map_owned(work, |((source, change), splices)| {
                    apply(source, change, splices, !is_last)
                });
                plan.problems
                    .extend(applied.into_iter().filter_map(Result::err).flatten());
            }
            if passes.len() > 1 {
                // A parent sees its subpackages' objects again, at lines that their edits may have shifted.
                let file = |location: &Option<crate::Location>| {
                    location.as_ref().map(|location| location.file.clone())
                };
                plan.problems.retain(|it| {
                    said.insert((
                        it.code,
                        file(&it.location),
                        it.object.clone(),
                        it.field.clone(),
                        it.message.clone(),
                    ))
                });
                plan.wires.retain(|it| {
                    explained.insert((
                        file(&it.location),
                        it.holder.clone(),
                        it.field.clone(),
                        it.uri.clone(),
                    ))
                });
            }
            harvest.problems.extend(plan.problems);
            harvest.wires.extend(plan.wires);
        }
        let is_wanted = matches!(self.task, Task::Render | Task::Restore);
        harvest.changes = changes
            .into_iter()
            .flatten()
            .filter(|change| is_wanted && change.old_text != change.new_text)
            .collect();
        harvest
    }

    fn pass(&self, tree: &Tree, pass: &Pass) -> Result<Plan, Vec<Diagnostic>> {
        let sources: Vec<&Source> = tree.sources[tree.below(&pass.directory)].iter().collect();
        if self.task == Task::Restore {
            return Ok(plan::restore(&sources));
        }
        let objects = Object::all_of(&sources);
        let directory = pass.directory.as_str();
        let directories = parallel::map(&objects, |object| {
            enclosing(&tree.packages, &object.source.name)
                .next()
                .unwrap_or(directory)
        });
        let packages = Packages::on_disk(&objects, &directories, directory);
        let layers = self.options.layers(None);
        let job = Job {
            trust: tree.trust,
            ..self.job(&sources, &objects, &packages, &layers)
        };
        let kptfile = tree.kptfile(directory);
        match kptfile
            .zip(pass.step)
            .and_then(|(kptfile, step)| Some((kptfile, *kptfile::our_steps(&kptfile).get(step)?)))
        {
            Some((kptfile, step)) => self.as_step(job, tree, directory, &kptfile, step),
            None => Ok(plan::plan(&job)),
        }
    }

    fn job<'j>(
        &'j self,
        sources: &'j [&'j Source],
        objects: &'j [Object<'j>],
        packages: &'j Packages<'j>,
        layers: &'j [Layer<'j>],
    ) -> Job<'j> {
        let explains = self.task == Task::Explain;
        Job {
            sources,
            objects,
            packages,
            layers,
            observed: self.observed,
            trust: Trust::all(true),
            strict: self.options.strict,
            explains,
        }
    }

    pub(super) fn plan_flat(&self, sources: &[&Source], layers: &[Layer<'_>]) -> Plan {
        let objects = Object::all_of(sources);
        plan::plan(&self.job(
            sources,
            &objects,
            &Packages::on_disk(&objects, &vec![""; objects.len()], ""),
            layers,
        ))
    }

    /// Plans with the config and the arguments that kpt would give the step.
    fn as_step(
        &self,
        job: Job<'_>,
        tree: &Tree,
        directory: &str,
        kptfile: &Object<'_>,
        step: Step<'_>,
    ) -> Result<Plan, Vec<Diagnostic>> {
        let at_step = |problem| vec![kptfile.flag(&step.path(), problem)];
        if step.is_selective() {
            let message = "this step has `selectors` or `exclude`, which only kpt evaluates, so the package was skipped";
            return Err(at_step(Diagnostic::new(
                Code::PackageSkipped,
                message,
                "run `kpt fn render` on it, or remove them",
            )));
        }
        let read = |path: &str| {
            let name = joined(directory, path);
            // kpt takes a path in `exec` from the caller's directory, which is usually the package's.
            let bytes = (self.read)(&name).or_else(|error| (self.read)(path).map_err(|_| error));
            let unreadable = |error| {
                at_step(Diagnostic::new(
                    Code::InvalidInput,
                    format!("cannot read {name}: {error}"),
                    "correct the step",
                ))
            };
            bytes
                .map(|bytes| File::new(&name, bytes))
                .map_err(unreadable)
        };
        let arguments = Parsed::new(step_options(&step.arguments(), read, at_step)?)?;
        let elsewhere;
        let host = match step
            .config_path()
            .map(|path| (path, tree.source(&joined(directory, path))))
        {
            Some((_, Some(source))) => Some(Layer::Object(
                config_object(source).map_err(|problem| vec![problem])?,
            )),
            Some((path, None)) => {
                elsewhere = Source::parse(read(path)?).map_err(|unparsed| unparsed.problems)?;
                Some(Layer::Object(
                    config_object(&elsewhere).map_err(|problem| vec![problem])?,
                ))
            }
            None => step
                .config_map()
                .map(|_| Layer::Inline(*kptfile, step.path().key("configMap"))),
        };
        let observed_objects = arguments.observed_objects();
        let observed = observed_objects.as_deref().map(Observed::new);
        let layers = self.options.layers(arguments.layers(host));
        Ok(plan::plan(&Job {
            layers: &layers,
            observed: job.observed.or(observed.as_ref()),
            strict: job.strict || arguments.strict,
            ..job
        }))
    }
}

fn step_options(
    arguments: &[String],
    read: impl Fn(&str) -> Result<File, Vec<Diagnostic>>,
    at_step: impl Fn(Diagnostic) -> Vec<Diagnostic>,
) -> Result<Options, Vec<Diagnostic>> {
    let mut options = Options::default();
    // What comes before a `--` is for a launcher such as `cargo run`.
    let mut words = arguments
        .rsplit(|word| word == "--")
        .next()
        .unwrap_or_default()
        .iter()
        .map(String::as_str);
    while let Some(word) = words.next() {
        let (flag, attached) = word
            .split_once('=')
            .map_or((word, None), |(flag, value)| (flag, Some(value)));
        let unusable = || {
            at_step(Diagnostic::new(
                Code::InvalidInput,
                format!("the step's argument `{word}` is unknown or incomplete"),
                "see `resolve-sinks --help`",
            ))
        };
        let mut value = || attached.or_else(|| words.next()).ok_or_else(unusable);
        match flag {
            "--config" => options.config = Some(read(value()?)?),
            "--observed" => options.observed = Some(read(value()?)?),
            "--set" => options.settings.push(
                value()?
                    .split_once('=')
                    .map(|(key, text)| (key.to_owned(), text.to_owned()))
                    .ok_or_else(unusable)?,
            ),
            "--strict" => options.strict = true,
            _ => return Err(unusable()),
        }
    }
    Ok(options)
}

/// Trace the new text of a file. With `reparse`, later passes see it.
fn apply(
    source: &mut Source,
    change: &mut Option<Change>,
    mut splices: Vec<crate::yaml::Splice>,
    reparse: bool,
) -> Result<(), Vec<Diagnostic>> {
    let new_text = source
        .spliced(&mut splices)
        .map_err(|problem| vec![problem])?;
    let old_text = change
        .take()
        .map_or_else(|| source.tree.text().to_owned(), |earlier| earlier.old_text);
    if reparse {
        *source = source
            .with_text(new_text.clone())
            .map_err(|unparsed| unparsed.problems)?;
    }
    *change = Some(Change {
        name: source.name.clone(),
        old_text,
        new_text,
        encoding: source.encoding,
    });
    Ok(())
}
