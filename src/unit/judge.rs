//! What every kind of unit needs in order to run the pipeline, and what comes of that.

use elsa::sync::FrozenVec;

use super::after_build::AfterBuild;
use super::change::Change;
use super::mappings::MappingLookup;
use super::pass::{Extent, Pass, Standing};
use super::run::{Run, Task};
use super::survey::Survey;
use super::value::UnitFacts;
use crate::check::{Deployment, Runner};
use crate::diagnostic::Diagnostics;
use crate::host::kustomize::build::Build;
use crate::host::options::ParsedOptions;
use crate::mapping::Layer;
use crate::object::{Object, Package, Source};
use crate::pipeline::{self, Job, Plan, Stages};
use crate::record::observed::Observed;
use crate::yaml::Splice;

/// Holds what the passes borrow from, until the report is made.
#[derive(Default)]
pub(crate) struct Store<'a> {
    stages: FrozenVec<Box<Stages<'a>>>,
    standings: FrozenVec<Vec<Standing>>,
    pub(super) extents: FrozenVec<Box<Extent>>,
    pub(super) observed: FrozenVec<Box<Observed<'a>>>,
    pub(super) options: FrozenVec<Box<ParsedOptions>>,
    pub(super) sources: FrozenVec<Box<Source>>,
    pub(super) builds: FrozenVec<Box<Build>>,
}

/// The result for a part of a unit.
#[derive(Default)]
pub(crate) struct Judged<'a> {
    /// Each with what its stages found.
    pub(crate) passes: Vec<(Pass<'a>, Diagnostics)>,
    /// What kept a pass from starting. They are located already.
    pub(crate) failures: Diagnostics,
    pub(crate) changes: Vec<Change>,
    /// The edits of a stream.
    pub(crate) splices: Vec<Splice>,
    /// The names of the files that it accounts for.
    pub(crate) used: Vec<String>,
    /// The names of the templates that its values leave off.
    pub(crate) off: Vec<String>,
}

#[derive(Clone, Copy)]
pub(super) struct Judge<'a> {
    pub(super) run: &'a Run<'a>,
    pub(super) survey: &'a Survey<'a>,
    pub(super) store: &'a Store<'a>,
    pub(super) unit: &'a UnitFacts,
}

impl<'a> Judge<'a> {
    pub(super) fn new(
        run: &'a Run<'a>,
        survey: &'a Survey<'a>,
        store: &'a Store<'a>,
        unit: &'a UnitFacts,
    ) -> Self {
        Self {
            run,
            survey,
            store,
            unit,
        }
    }

    /// `config` is what a host would pass to the function.
    pub(super) fn job(
        self,
        package: Package<'a>,
        config: impl IntoIterator<Item = Layer<'a>>,
        deployment: Deployment,
    ) -> Job<'a> {
        let Run { options, task, .. } = self.run;
        Job {
            package,
            layers: options.layers(config),
            observed: self.run.observed.as_ref(),
            deployment,
            is_strict: options.strict,
            is_final: options.is_final,
            traces_reads: *task == Task::Explain,
        }
    }

    /// Only `check` asks what is committed. The other tasks are about what the mapping gives.
    pub(super) fn runner(self, when_checked: impl FnOnce() -> Runner) -> Runner {
        match self.run.task {
            Task::Check => when_checked(),
            _ => Runner::Host,
        }
    }

    pub(super) fn plan(self, job: Job<'a>) -> Result<Plan<'a>, Diagnostics> {
        let stages = self.store.stages.push_get(Box::default());
        Ok(pipeline::plan(job, stages, &self.run.memory)?)
    }

    /// Plans a package whose mapping is not among its objects.
    pub(super) fn plan_with(
        self,
        mut package: Package<'a>,
        mapping: MappingLookup<'a>,
        deployment: Deployment,
        after_build: &'a AfterBuild,
    ) -> Result<Plan<'a>, Diagnostics> {
        let mapping = match self.run.options.has_config() {
            true => None,
            false => mapping?,
        };
        // Of a transformer's arguments, those that name a file are not followed: it could be any file.
        let flags = mapping.map(|it| &it.flags);
        let settings = flags
            .iter()
            .flat_map(|it| &it.set)
            .chain(&after_build.settings);
        let settings = settings.map(|(key, value)| Layer::Setting(key, value));
        let config = mapping.map(|it| Layer::Object(it.object()));
        for object in &mut package.objects {
            object
                .origin
                .default_namespace
                .clone_from(&after_build.namespace);
        }
        let mut job = self.job(package, config.into_iter().chain(settings), deployment);
        job.is_strict |= flags.is_some_and(|it| it.strict);
        job.observed = job
            .observed
            .or(after_build.observed.as_ref().map(|it| self.observed(it)));
        self.plan(job)
    }

    pub(super) fn observed(self, source: &'a Source) -> &'a Observed<'a> {
        self.store
            .observed
            .push_get(Box::new(Observed::new(source)))
    }

    pub(super) fn keep(self, extent: Extent) -> &'a Extent {
        self.store.extents.push_get(Box::new(extent))
    }

    pub(super) fn pass(
        self,
        plan: Plan<'a>,
        extent: &'a Extent,
        standings: Vec<Standing>,
    ) -> (Pass<'a>, Diagnostics) {
        let pass = Pass {
            unit: self.unit,
            extent,
            context: plan.context,
            is_strict: plan.is_strict,
            standings: self.store.standings.push_get(standings),
        };
        (pass, plan.diagnostics)
    }

    /// The result for a part with one pass, whose objects all have the same standing.
    pub(super) fn single(
        self,
        plan: Result<Plan<'a>, Diagnostics>,
        extent: Extent,
        standing: Standing,
    ) -> Judged<'a> {
        let mut judged = Judged::default();
        match plan {
            Ok(plan) => {
                let objects = plan.context.index.objects.iter();
                let standings = objects
                    .map(|it| {
                        if it.is_owned_below() {
                            Standing::Repeated
                        } else {
                            standing
                        }
                    })
                    .collect();
                judged
                    .passes
                    .push(self.pass(plan, self.keep(extent), standings));
            }
            Err(failures) => judged.failures = failures,
        }
        judged
    }

    /// Gives the objects of `pass` that `is_replaced` picks that standing.
    pub(super) fn replace(self, pass: &mut Pass<'a>, is_replaced: impl Fn(&Object<'a>) -> bool) {
        let objects = pass.context.index.objects.iter().zip(pass.standings);
        let standing = |(object, &now)| {
            if is_replaced(object) {
                Standing::Replaced
            } else {
                now
            }
        };
        pass.standings = self
            .store
            .standings
            .push_get(objects.map(standing).collect());
    }
}

impl Judged<'_> {
    /// Adds what is about the part as a whole.
    pub(super) fn note(&mut self, diagnostics: Diagnostics) {
        match self.passes.first_mut() {
            Some((_, own)) => own.extend(diagnostics),
            None => self.failures.extend(diagnostics),
        }
    }
}
