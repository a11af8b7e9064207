//! Follows deployers from those that nothing applies, through all that they apply in turn.
//!
//! A deployer is read from built output, since overlays patch deployers too.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::FxHashSet;

use super::known::Known;
use super::object::{self, Deployer, Tool};
use super::origin::{Address, Origins};
use super::site::{Outcome, Site};
use super::taken::Taken;
use super::{application_set, argo_cd, flux, helm_release};
use crate::host::paths::is_below;
use crate::object::{Object, Source};
use crate::parallel;
use crate::unit::coverage::{Coverage, not_checked};
use crate::unit::part::{Part, Unit};
use crate::unit::run::Run;
use crate::unit::survey::Survey;
use crate::unit::value::Choice;

/// A chart that installs itself under ever new names would never end.
const MAX_DEPTH: usize = 12;
const MAX_UNITS: usize = 10_000;

#[derive(Default)]
pub(in crate::unit) struct Deployed {
    pub(in crate::unit) units: Vec<Unit>,
    pub(in crate::unit) taken: Taken,
}

/// A deployer as it is found with no deployer's settings, and the unit that has it, if that is built.
type Candidate<'u> = (Deployer, Option<&'u Unit>);

/// `built` has the overlays and charts as they are without deployers, and `plain` the other manifests.
pub(in crate::unit) fn units<'s, 'r>(
    run: &Run<'r>,
    survey: &mut Survey<'r>,
    coverage: &mut Coverage,
    built: &[Unit],
    plain: impl Iterator<Item = &'s Source>,
    roots: &BTreeSet<String>,
) -> Deployed {
    let mut known = Known::default();
    let candidates = known.candidates(run, survey, built, plain.collect());
    if candidates.is_empty() {
        return Deployed::default();
    }
    for root in roots {
        survey.mappings.add_above(root, &survey.disk);
    }
    let named = candidates.iter().flat_map(|(it, _)| {
        addresses(it, &known)
            .into_iter()
            .map(|address| (address, it.home.as_str()))
    });
    let mut site = Site {
        origins: Origins::new(&named.collect::<Vec<_>>(), &survey.disk),
        known,
        taken: Taken::default(),
        run,
        survey,
        coverage,
    };
    let (mut units, mut seen) = (Vec::new(), FxHashSet::default());
    for tier in in_tiers(candidates, &site) {
        let is_taken = |(deployer, unit): &Candidate<'_>| match unit {
            Some(unit) => site.taken.has_unit(unit, site.survey),
            None => site
                .survey
                .disk
                .listed(&deployer.home)
                .is_some_and(|it| site.taken.files.contains(&it.name)),
        };
        let mut wave: Vec<Deployer> = tier
            .into_iter()
            .filter(|it| !is_taken(it))
            .map(|it| it.0)
            .collect();
        for depth in 0.. {
            if let Some(first) = wave
                .first()
                .filter(|_| depth == MAX_DEPTH || units.len() > MAX_UNITS)
            {
                let message = format!(
                    "{} was not followed: the deployers that lead to it are too many, or go round",
                    first.object
                );
                site.coverage.add(
                    not_checked(message, "check fewer directories at a time")
                        .near(first.location_of(&[])),
                );
                wave.clear();
            }
            if wave.is_empty() {
                break;
            }
            // One deployer may apply the ConfigMap that another of its wave reads.
            let reads_none = |it: &Deployer| it.names_of_settings().next().is_none();
            let (first, later) = wave.drain(..).partition(reads_none);
            for deployers in [first, later] {
                let made = make_all(&mut site, deployers, &mut seen);
                let inner = site.known.read_units(run, site.survey, &made);
                wave.extend(inner.into_iter().map(|it| it.0));
                units.extend(made);
            }
        }
    }
    Deployed {
        units,
        taken: site.taken,
    }
}

fn addresses(deployer: &Deployer, known: &Known) -> Vec<Address> {
    match deployer.tool {
        Tool::FluxKustomization => flux::own_address(deployer, known).into_iter().collect(),
        Tool::HelmRelease => helm_release::own_address(deployer, known)
            .into_iter()
            .collect(),
        Tool::Application => argo_cd::own_addresses(deployer),
        Tool::ApplicationSet => {
            let mut template = deployer.clone();
            template.spec = deployer.spec["template"]["spec"].clone();
            argo_cd::own_addresses(&template)
        }
    }
}

/// First those that apply themselves, then those that lie in no other's directory, then the rest.
fn in_tiers<'u>(candidates: Vec<Candidate<'u>>, site: &Site<'_, '_>) -> [Vec<Candidate<'u>>; 3] {
    let directories = |deployer: &Deployer| -> Vec<String> {
        let all = addresses(deployer, &site.known).into_iter();
        let found = all.filter_map(|it| site.origins.find(&it, &deployer.home, &site.survey.disk));
        found.map(|it| it.directory.real).collect()
    };
    let applied: BTreeSet<String> = candidates
        .iter()
        .flat_map(|it| directories(&it.0))
        .collect();
    let mut tiers = [const { Vec::new() }; 3];
    for (deployer, unit) in candidates {
        let of_unit = unit.and_then(|it| it.parts.first()?.directory(site.survey));
        let is_in = |it: &String| {
            is_below(&deployer.home, it)
                || of_unit.is_some_and(|own| own == it || is_below(own, it))
        };
        let tier = if directories(&deployer).iter().any(is_in) {
            0
        } else {
            1 + usize::from(applied.iter().any(is_in))
        };
        tiers[tier].push((deployer, unit));
    }
    tiers
}

/// `seen` has the deployers that have made their units already.
fn make_all(
    site: &mut Site<'_, '_>,
    wave: Vec<Deployer>,
    seen: &mut FxHashSet<String>,
) -> Vec<Unit> {
    let mut units = Vec::new();
    let mut pending = VecDeque::from(wave);
    while let Some(deployer) = pending.pop_front() {
        let identity =
            |choices: &[Choice]| format!("{} {choices:?} {}", deployer.object, deployer.spec);
        if !seen.insert(identity(&deployer.choices)) {
            continue;
        }
        let outcome = match deployer.tool {
            Tool::FluxKustomization => flux::make(site, &deployer),
            Tool::HelmRelease => helm_release::make(site, &deployer),
            Tool::Application => argo_cd::make(site, &deployer),
            Tool::ApplicationSet => {
                let (applications, is_complete) =
                    application_set::expand(&deployer, &site.origins, &site.survey.disk);
                if !is_complete {
                    let message = format!(
                        "{} has a generator or a template that cannot be worked out here, so what that deploys was judged without its settings",
                        deployer.object
                    );
                    site.note(
                        &deployer,
                        message,
                        "to have it judged as deployed, commit one such Application",
                    );
                }
                pending.extend(applications);
                None
            }
        };
        let Some(Outcome { parts, choices }) = outcome else {
            continue;
        };
        // One that applies itself is met again, in the cluster that it stands for.
        seen.insert(identity(&choices));
        let Some((kind, path)) = parts.first().map(|it| (it.kind, it.path.clone())) else {
            continue;
        };
        let mut unit = Unit::of_parts(kind, &path, parts.into_iter().map(|it| it.part).collect());
        (unit.facts.deployer, unit.facts.choices) = (Some(deployer.object), choices);
        units.push(unit);
    }
    units
}

/// Reading a part gives its deployers, and notes the objects that they may refer to.
impl Known {
    fn candidates<'u>(
        &mut self,
        run: &Run<'_>,
        survey: &Survey<'_>,
        built: &'u [Unit],
        plain: Vec<&Source>,
    ) -> Vec<Candidate<'u>> {
        let has_charts = !survey.charts.is_empty();
        let mut candidates = self.read_units(run, survey, built);
        if !candidates.is_empty()
            || plain
                .iter()
                .any(|it| object::may_be_in(it.tree.text(), has_charts))
        {
            let deployers = self.read(&Object::all_of(&plain), &[], survey);
            candidates.extend(deployers.into_iter().map(|it| (it, None)));
        }
        candidates
    }

    fn read_units<'u>(
        &mut self,
        run: &Run<'_>,
        survey: &Survey<'_>,
        units: &'u [Unit],
    ) -> Vec<Candidate<'u>> {
        let has_charts = !survey.charts.is_empty();
        let has_deployer =
            |part: &dyn Part| part.mentions(survey, &|text| object::may_be_in(text, has_charts));
        // A cluster's settings are often all that a Kustomization of their own applies.
        let has_settings = |unit: &Unit, part: &dyn Part| {
            let is_shared = |text: &str| {
                text.contains("GitRepository")
                    || (["ConfigMap", "configMapGenerator"]
                        .iter()
                        .any(|it| text.contains(it))
                        && (text.contains("flux-system")
                            || self.wanted.iter().any(|it| text.contains(it))))
            };
            unit.deployer.is_some() && part.mentions(survey, &is_shared)
        };
        let parts = units
            .iter()
            .flat_map(|unit| unit.parts.iter().map(move |part| (unit, &**part)));
        let parts: Vec<_> = parts
            .filter(|&(unit, part)| has_deployer(part) || has_settings(unit, part))
            .collect();
        let objects: Vec<_> = parallel::map_slow(&parts, |(_, part)| part.objects(run, survey));
        let mut candidates = Vec::new();
        for ((unit, _), objects) in parts.iter().zip(&objects) {
            // The values of a chart are no cluster.
            let choices = if unit.deployer.is_some() {
                &unit.choices[..]
            } else {
                &[]
            };
            let deployers = self.read(objects, choices, survey);
            candidates.extend(deployers.into_iter().map(|it| (it, Some(*unit))));
        }
        candidates
    }

    fn read(
        &mut self,
        objects: &[Object<'_>],
        choices: &[Choice],
        survey: &Survey<'_>,
    ) -> Vec<Deployer> {
        self.parts += 1;
        for object in objects {
            self.add(object, choices);
        }
        let read = |object| Deployer::read(object, self.parts, choices, &survey.disk);
        let deployers: Vec<Deployer> = objects.iter().filter_map(read).collect();
        let names = deployers.iter().flat_map(Deployer::names_of_settings);
        self.wanted.extend(names.map(str::to_owned));
        deployers
    }
}
