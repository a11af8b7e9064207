//! Runs the pipeline on an overlay: as it was built, or else as it is written.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::mappings::{Choice, Mappings};
use crate::check::Inventory;
use crate::diagnostic::{Diagnostics, ObjectRef};
use crate::host::files::run::{Run, Task};
use crate::host::kustomize::build::Build;
use crate::host::kustomize::parts::{Gap, MappingInFile};
use crate::host::kustomize::plugins;
use crate::host::kustomize::repository::{Overlay, Repository};
use crate::host::kustomize::trace::Tracer;
use crate::host::package;
use crate::mapping::Layer;
use crate::object::{Following, Index, Kinds, Object, Package, Source, Trust, Whereabouts};
use crate::pipeline::{self, Goal, Job, Outcome};

pub(super) struct Judged<'j> {
    pub(super) overlay: &'j Overlay,
    /// What it was built without, or why it was not built.
    pub(super) build: Result<Vec<Gap>, Gap>,
    pub(super) outcome: Outcome,
    /// Its number among the inventories of the report.
    pub(super) inventory: usize,
}

pub(super) fn as_built(
    run: &Run<'_>,
    repository: &Repository,
    mappings: &Mappings,
    overlay: &Overlay,
    build: &Build,
) -> Outcome {
    let sources = [&build.source];
    // kustomize has stripped the comments, so their absence says nothing.
    let mut package = package::flat(&sources, Trust::NONE);
    package.is_whole_overlay = build.left_out.is_empty();
    let tracer = Tracer::new(repository, overlay, build, package.objects.clone());
    for (object, provenance) in package.objects.iter_mut().zip(&build.provenance) {
        object.origin.whereabouts = Whereabouts::Built(&tracer);
        object.origin.renames.following = provenance
            .sighting
            .as_ref()
            .map_or(Following::Never, Following::Until);
    }

    let choice = |listed: Option<usize>| match listed {
        Some(number) => Ok(Some(&repository.mappings[number])),
        None if build.is_in_place => mappings.of(repository, overlay),
        None => mappings.above(repository, overlay),
    };
    // Each base may list a transformer of its own. An object is judged with the last that got it.
    let of_objects = package.objects.iter().zip(&build.provenance);
    let listed: FxHashMap<ObjectRef, Option<usize>> = of_objects
        .map(|(object, provenance)| (object.to_ref(), provenance.mapping))
        .collect();
    let mut all = Outcome::default();
    for number in listed.values().copied().collect::<BTreeSet<_>>() {
        let outcome = with_mapping(run, &package, choice(number), run.task.goal());
        let is_its = |object: &ObjectRef| listed.get(object).is_none_or(|its| *its == number);
        let findings = outcome.findings.into_iter();
        all.findings
            .extend(findings.filter(|finding| finding.object.as_ref().is_none_or(is_its)));
        all.wires.extend(
            outcome
                .wires
                .into_iter()
                .filter(|wire| is_its(&wire.holder)),
        );
        all.inventory = outcome.inventory;
    }
    tracer.show_patches(&mut all.findings);
    all
}

pub(super) fn unbuilt(
    run: &Run<'_>,
    repository: &Repository,
    mappings: &Mappings,
    overlay: &Overlay,
) -> Outcome {
    let sources = repository.sources_of(overlay);
    let mut outcome = as_written(run, &sources, mappings.of(repository, overlay));
    // Objects with no namespace could supply any, which would hide what other overlays lack.
    if let Some(namespace) = &repository.kustomizations[overlay.number].namespace {
        let mut objects = Object::all_of(&sources);
        for object in &mut objects {
            object.namespace = Some(namespace);
        }
        outcome.inventory = Inventory::of(&Index::new(
            &objects,
            Kinds::new(&objects, Vec::new()),
            None,
        ));
    }
    outcome
}

pub(super) fn as_written(run: &Run<'_>, sources: &[&Source], mapping: Choice<'_>) -> Outcome {
    let package = package::flat(sources, Trust::ALL);
    let mut outcome = with_mapping(run, &package, mapping.clone(), Goal::JudgeAsWritten);
    if run.task == Task::Explain {
        outcome.wires = with_mapping(run, &package, mapping, Goal::Explain).wires;
    }
    outcome
}

pub(super) fn with_mapping(
    run: &Run<'_>,
    package: &Package<'_>,
    mapping: Choice<'_>,
    goal: Goal,
) -> Outcome {
    let config = match mapping {
        _ if run.options.has_config() => None,
        Ok(mapping) => mapping.map(MappingInFile::object),
        Err(several) => return Diagnostics::from(several).into(),
    };
    // Of a transformer's arguments, those that name a file are not followed: it could be any file.
    let flags = config.as_ref().and_then(plugins::flags).unwrap_or_default();
    let settings = flags
        .set
        .iter()
        .map(|(key, value)| Layer::Setting(key, value));
    let layers = run
        .options
        .layers(config.map(Layer::Object).into_iter().chain(settings));
    let job = run.job(package, &layers);
    let strict = job.strict || flags.strict;
    pipeline::run(
        &Job {
            goal,
            strict,
            ..job
        },
        Diagnostics::default(),
    )
}
