//! Follows deployers from those that nothing applies, through all that they apply in turn.
//!
//! A deployer is read from built output, since overlays patch deployers too.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::FxHashSet;

use super::flux_inputs::FluxInputs;
use super::maker::UnitMaker;
use super::object::{self, Deployer, Tool};
use super::origin::{Address, Origins};
use super::taken_over::TakenOver;
use super::{application_set, argo_cd, flux, helm_release};
use crate::host::paths::is_below;
use crate::object::{Object, Source};
use crate::parallel;
use crate::unit::coverage::{Coverage, not_checked};
use crate::unit::part::Unit;
use crate::unit::run::Run;
use crate::unit::survey::Survey;
use crate::unit::value::Choice;

/// A chart that installs itself under ever new names would never end.
const MAX_DEPTH: usize = 12;
const MAX_UNITS: usize = 10_000;

/// A deployer, and the unit that has it, unless it is in a plain file.
type Candidate<'u> = (Deployer, Option<&'u Unit>);

/// `built` has the overlays and charts as they are without deployers, and `plain` the other manifests.
pub(in crate::unit) fn units<'r>(
    run: &Run<'r>,
    survey: &mut Survey<'r>,
    coverage: &mut Coverage,
    built: &[Unit],
    plain: &[&Source],
    roots: &BTreeSet<String>,
) -> (Vec<Unit>, TakenOver) {
    let mut inputs = FluxInputs::default();
    let mut candidates = deployers_in(built, &mut inputs, run, survey);
    let may_hold_one = |it: &&Source| object::may_be_in(it.tree.text(), &survey.charts);
    if !candidates.is_empty() || plain.iter().any(may_hold_one) {
        let deployers = inputs.read_part(&Object::all_of(plain), &[], &survey.disk);
        candidates.extend(deployers.into_iter().map(|it| (it, None)));
    }
    if candidates.is_empty() {
        return Default::default();
    }
    for root in roots {
        survey.mappings.add_above(root, &survey.disk);
    }
    let mut named = Vec::new();
    for (deployer, _) in &candidates {
        let own = addresses(deployer, &inputs).into_iter();
        named.extend(own.map(|address| (address, deployer.home.as_str())));
    }
    let mut maker = UnitMaker {
        origins: Origins::new(&named, &survey.disk),
        inputs,
        taken_over: TakenOver::default(),
        run,
        survey,
        coverage,
    };
    let (mut units, mut seen) = (Vec::new(), FxHashSet::default());
    for mut tier in in_tiers(candidates, &maker) {
        tier.retain(|(deployer, unit)| match unit {
            Some(unit) => !maker.taken_over.has_unit(unit, maker.survey),
            None => (maker.survey.disk.listed(&deployer.home))
                .is_none_or(|it| !maker.taken_over.files.contains(&it.name)),
        });
        let wave = tier.into_iter().map(|it| it.0).collect();
        follow(&mut maker, wave, &mut seen, &mut units);
    }
    (units, maker.taken_over)
}

/// Adds the units of these deployers, then those of the deployers in them, and so on.
fn follow(
    maker: &mut UnitMaker<'_, '_>,
    mut wave: Vec<Deployer>,
    seen: &mut FxHashSet<String>,
    units: &mut Vec<Unit>,
) {
    for depth in 0.. {
        let Some(first) = wave.first() else { return };
        if depth == MAX_DEPTH || units.len() > MAX_UNITS {
            let message = format!(
                "{} was not followed: the deployers that lead to it are too many, or go round",
                first.object
            );
            let warning = not_checked(message, "check fewer directories at a time");
            return maker.coverage.add(warning.near(first.location_of(&[])));
        }
        // One deployer may apply the ConfigMap that another of its wave reads.
        let reads_none = |it: &Deployer| it.names_of_settings().next().is_none();
        let (first, later) = wave.drain(..).partition(reads_none);
        for deployers in [first, later] {
            let made = make_all(maker, deployers, seen);
            let inner = deployers_in(&made, &mut maker.inputs, maker.run, maker.survey);
            wave.extend(inner.into_iter().map(|it| it.0));
            units.extend(made);
        }
    }
}

fn addresses(deployer: &Deployer, inputs: &FluxInputs) -> Vec<Address> {
    match deployer.tool {
        Tool::FluxKustomization | Tool::HelmRelease => {
            Vec::from_iter(flux::address(deployer, inputs))
        }
        Tool::Application => argo_cd::addresses(&deployer.spec),
        Tool::ApplicationSet => argo_cd::addresses(&deployer.spec["template"]["spec"]),
    }
}

/// First those that apply themselves, then those that lie in no other's directory, then the rest.
fn in_tiers<'u>(all: Vec<Candidate<'u>>, maker: &UnitMaker<'_, '_>) -> [Vec<Candidate<'u>>; 3] {
    let directories = |(deployer, _): &Candidate<'_>| -> Vec<String> {
        let own = addresses(deployer, &maker.inputs).into_iter();
        let local =
            own.filter_map(|it| maker.origins.find(&it, &deployer.home, &maker.survey.disk));
        local.map(|it| it.directory.real).collect()
    };
    let directories: Vec<_> = all.iter().map(directories).collect();
    let applied: BTreeSet<&String> = directories.iter().flatten().collect();
    let mut tiers = [const { Vec::new() }; 3];
    for ((deployer, unit), own) in all.into_iter().zip(&directories) {
        let of_unit = unit.and_then(|it| it.parts.first()?.directory(maker.survey));
        let is_in = |it: &String| {
            is_below(&deployer.home, it)
                || of_unit.is_some_and(|own| own == it || is_below(own, it))
        };
        let tier = match own.iter().any(is_in) {
            true => 0,
            false => 1 + usize::from(applied.iter().copied().any(is_in)),
        };
        tiers[tier].push((deployer, unit));
    }
    tiers
}

/// `seen` has the deployers that have made their units already.
fn make_all(
    maker: &mut UnitMaker<'_, '_>,
    mut pending: VecDeque<Deployer>,
    seen: &mut FxHashSet<String>,
) -> Vec<Unit> {
    let mut units = Vec::new();
    while let Some(deployer) = pending.pop_front() {
        let identity =
            |choices: &[Choice]| format!("{} {choices:?} {}", deployer.object, deployer.spec);
        if !seen.insert(identity(&deployer.choices)) {
            continue;
        }
        let applied = match deployer.tool {
            Tool::FluxKustomization => flux::make(maker, &deployer),
            Tool::HelmRelease => helm_release::make(maker, &deployer),
            Tool::Application => Some(argo_cd::make(maker, &deployer)),
            Tool::ApplicationSet => {
                pending.extend(application_set::expand(maker, &deployer));
                None
            }
        };
        let Some((of_sources, cluster)) = applied else {
            continue;
        };
        // One that applies itself is met again, in the cluster that it stands for.
        seen.insert(identity(&cluster));
        // The sources are one unit, which is called after the first.
        let mut of_sources = of_sources.into_iter();
        if let Some(mut unit) = of_sources.next() {
            unit.parts.extend(of_sources.flat_map(|it| it.parts));
            (unit.facts.deployer, unit.facts.choices) = (Some(deployer.object), cluster);
            units.push(unit);
        }
    }
    units
}

/// Builds the parts that may hold a deployer or its inputs, and keeps the latter.
fn deployers_in<'u>(
    units: &'u [Unit],
    inputs: &mut FluxInputs,
    run: &Run<'_>,
    survey: &Survey<'_>,
) -> Vec<Candidate<'u>> {
    let mut parts = Vec::new();
    for unit in units {
        // A cluster's settings are often all that a Kustomization of their own applies.
        let is_wanted = |text: &str| {
            object::may_be_in(text, &survey.charts)
                || (unit.deployer.is_some() && inputs.may_be_in(text))
        };
        let wanted = unit
            .parts
            .iter()
            .filter(|it| it.mentions(survey, &is_wanted));
        parts.extend(wanted.map(|part| (unit, part)));
    }
    let objects = parallel::map_slow(&parts, |(_, part)| part.objects(run, survey));
    let mut candidates = Vec::new();
    for (&(unit, _), objects) in parts.iter().zip(&objects) {
        // The values of a chart are no cluster.
        let choices = unit.deployer.as_ref().map_or(&[][..], |_| &unit.choices);
        let deployers = inputs.read_part(objects, choices, &survey.disk);
        candidates.extend(deployers.into_iter().map(|it| (it, Some(unit))));
    }
    candidates
}
