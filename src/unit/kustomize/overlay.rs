//! Runs the pipeline on an overlay: as it was built, or else as it is written.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use super::built::package_of;
use super::early;
use crate::check::{Deployment, Runner};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, FormerCode};
use crate::host::gap::Gap;
use crate::host::kustomize::build::{self, Build};
use crate::host::kustomize::config;
use crate::host::kustomize::kustomization;
use crate::host::kustomize::repository::{Overlay, Repository};
use crate::host::substitution::Variables;
use crate::host::{outline, package};
use crate::object::{Object, Trust, has_placeholder};
use crate::unit::after_build::{AfterBuild, Applier};
use crate::unit::coverage::{left_out, not_checked};
use crate::unit::helm;
use crate::unit::judge::{Judge, Judged};
use crate::unit::mappings::MappingLookup;
use crate::unit::part::Part;
use crate::unit::pass::{Extent, Standing};
use crate::unit::run::Run;
use crate::unit::survey::Survey;

pub(in crate::unit) struct Kustomize {
    pub(in crate::unit) overlay: Overlay,
    pub(in crate::unit) after_build: AfterBuild,
    pub(in crate::unit) variables: Option<Variables>,
    /// Another unit has its files as `render` sees them.
    pub(in crate::unit) is_rendered_elsewhere: bool,
    build: OnceLock<Result<Build, Gap>>,
}

impl Kustomize {
    pub(in crate::unit) fn new(overlay: Overlay) -> Self {
        Self {
            overlay,
            after_build: AfterBuild::default(),
            variables: None,
            is_rendered_elsewhere: false,
            build: OnceLock::new(),
        }
    }

    fn build(&self, run: &Run<'_>, survey: &Survey<'_>) -> &Result<Build, Gap> {
        let variables = self.variables.as_ref();
        let build = || build::run(&survey.repository, &self.overlay, variables, run.workspace);
        self.build.get_or_init(build)
    }

    /// Each base may list a transformer of its own. An object is judged with the last that got it.
    fn as_built<'a>(&'a self, judge: Judge<'a>, build: &'a Build, extent: Extent) -> Judged<'a> {
        let Survey {
            repository,
            mappings,
            ..
        } = judge.survey;
        let (mut judged, extent) = (Judged::default(), judge.keep(extent));
        let mut listed: BTreeSet<_> = build.provenance.iter().map(|it| it.mapping).collect();
        listed.extend(listed.is_empty().then_some(None));
        for number in listed {
            let mapping = match number {
                Some(number) => Ok(Some(&repository.mappings[number])),
                None if build.is_in_place => mappings.of(repository, &self.overlay),
                None => mappings.above(repository, &self.overlay),
            };
            let runner = match number {
                Some(_) => Runner::Host,
                None => judge.runner(|| self.runner(judge, build, &mapping)),
            };
            let deployment = Deployment {
                is_rendered_elsewhere: self.is_rendered_elsewhere && number.is_none(),
                ..Deployment::by(runner)
            };
            match judge.plan_with(package_of(build), mapping, deployment, &self.after_build) {
                Ok(mut plan) => {
                    let is_its = |position: usize| build.provenance[position].mapping == number;
                    let diagnostics = &mut plan.diagnostics;
                    diagnostics
                        .retain(|it| it.field().is_none_or(|it| is_its(it.object.position())));
                    let standing = |at| {
                        if is_its(at) {
                            Standing::Deployed
                        } else {
                            Standing::Replaced
                        }
                    };
                    let standings = (0..build.provenance.len()).map(standing).collect();
                    judged.passes.push(judge.pass(plan, extent, standings));
                }
                Err(failures) => judged.failures.extend(failures),
            }
        }
        early::check(judge, &self.overlay, build, &mut judged);
        judged
    }

    /// For the objects that no transformer gets.
    fn runner(&self, judge: Judge<'_>, build: &Build, mapping: &MappingLookup<'_>) -> Runner {
        let name = mapping.as_ref().ok().copied().flatten();
        let name = name.map_or("the mapping", |it| &it.source.name);
        // Whoever gives a mapping for an overlay pipes its build through that mapping.
        let is_piped = judge.run.options.has_config() && judge.unit.deployer.is_none();
        match self.after_build.applier {
            _ if build.is_in_place || is_piped => Runner::HostOnDisk,
            _ if self.is_rendered_elsewhere => {
                Runner::Nobody(judge.run.render_command(None, &[]) + " on the same files")
            }
            Applier::Flux => Runner::Nobody(format!(
                "Flux runs no transformer, so build the overlay with {name} under its `transformers`, and commit the result for Flux"
            )),
            _ => Runner::Nobody(format!("list {name} under the overlay's `transformers`")),
        }
    }

    fn as_written<'a>(&'a self, judge: Judge<'a>, mut extent: Extent) -> Judged<'a> {
        let Survey {
            repository,
            mappings,
            ..
        } = judge.survey;
        let mut sources = repository.sources_of(&self.overlay);
        sources.retain(|it| {
            !judge
                .survey
                .charts
                .values()
                .any(|chart| chart.directory.name == it.name)
        });
        let package = package::flat(sources, Trust::ALL);
        // Objects with no namespace could supply any, which would hide what other units lack.
        let namespace = repository.kustomizations[self.overlay.number]
            .namespace
            .as_deref();
        for object in &package.objects {
            let key = object
                .kind
                .named(namespace.or(object.namespace), object.name);
            extent.unread.push(key.to_identity());
        }
        let mapping = mappings.of(repository, &self.overlay);
        let plan = judge.plan_with(
            package,
            mapping,
            Deployment::as_written(),
            &self.after_build,
        );
        judge.single(plan, extent, Standing::Loose)
    }

    fn extent(&self, judge: Judge<'_>, is_complete: bool) -> Extent {
        let (repository, overlay) = (&judge.survey.repository, &self.overlay);
        let own = &repository.kustomizations[overlay.number];
        let is_loose = own.namespace.is_none() && judge.unit.deployer.is_none();
        let directories = repository
            .kustomizations_of(overlay)
            .map(|it| it.directory.real.clone());
        let mut extent = Extent {
            is_complete,
            files: repository
                .manifests_of(overlay)
                .map(|it| it.place.real.clone())
                .collect(),
            directories: directories.collect(),
            loose_directory: is_loose.then(|| own.directory.real.clone()),
            has_name_references: config::is_listed(repository, overlay),
            ..Extent::default()
        };
        if !is_complete {
            let open = repository.namespaces_of_left_out(overlay);
            extent.open_namespaces.extend(open.into_iter().cloned());
        }
        extent
    }

    fn not_built(&self, survey: &Survey<'_>, gap: &Gap) -> Diagnostic {
        let message = format!(
            "the overlay was not built, so only read as written: {}",
            gap.reason
        );
        let help = match gap.lacks_builder {
            true => {
                "install kustomize or kubectl and leave out `--kustomize none`, or pass the overlay by with `--exclude`"
            }
            false => {
                "see that `kustomize build` works on it, or give your own build command with `--kustomize`"
            }
        };
        let note = match self.holds_wiring(survey) {
            true => not_checked(message, help),
            false => left_out(message, help),
        };
        note.near(gap.location()).formerly(FormerCode::Overlay)
    }

    /// A kustomization that does not parse may list any file of its directory, or of one that it names.
    fn holds_wiring(&self, survey: &Survey<'_>) -> bool {
        let Survey {
            repository, disk, ..
        } = survey;
        let unparsed = repository
            .kustomizations_of(&self.overlay)
            .filter(|it| it.location.is_none());
        let mut directories = Vec::new();
        for own in unparsed.map(|it| &it.directory) {
            let file = kustomization::of_directory(own, disk);
            let text = file.as_ref().map(|it| it.text()).unwrap_or_default();
            let words = text.split(|c: char| c.is_whitespace() || "[],\"'".contains(c));
            let paths = words.filter(|it| it.starts_with("../"));
            directories.extend(paths.flat_map(|path| disk.place(own, path)));
            directories.push(own.clone());
        }
        let mut beside = directories
            .iter()
            .flat_map(|it| disk.below(it))
            .flat_map(|it| disk.read(&it.1));
        repository.mentions(&self.overlay, &outline::holds_wiring)
            || beside.any(|file| outline::holds_wiring(&file.text()))
    }

    fn refused_by_flux(&self, repository: &Repository) -> Option<Diagnostic> {
        let mut kustomizations = repository.kustomizations_of(&self.overlay);
        let gap = kustomizations.find_map(|it| it.needs_plugin.as_ref());
        let gap = gap.filter(|_| self.after_build.applier == Applier::Flux)?;
        let message = format!(
            "Flux cannot build this, since it does not run {}",
            gap.reason
        );
        let help = "build the overlay yourself, commit the result, and give Flux that directory";
        Some(Diagnostic::new(Code::CannotDeploy, message, help).near(gap.location()))
    }
}

impl Part for Kustomize {
    fn may_link(&self, run: &Run<'_>, survey: &Survey<'_>) -> bool {
        let (repository, overlay) = (&survey.repository, &self.overlay);
        // What we have not read may hold links. Only the user's own builder gets what we leave out.
        let is_built_whole = || survey.disk.builds_in_place(repository.directory(overlay));
        if overlay.obstacle.is_some()
            || overlay.reaches_outside.is_some()
            || (!overlay.left_out.is_empty() && is_built_whole())
        {
            return true;
        }
        let above = survey.mappings.above(repository, overlay).ok().flatten();
        let mapping = run.options.config().or(above.map(|it| &*it.source));
        // With these keys, a mapping can make a link of any field.
        let has_key = |key: &&str| mapping.is_some_and(|mapping| mapping.tree.text().contains(key));
        let is_filled = self.variables.is_some()
            || repository
                .kustomizations_of(overlay)
                .any(|it| it.has_any_key(&["replacements", "vars"]));
        ["fields", "destinations"].iter().any(has_key)
            || repository.may_link(overlay)
            || (is_filled && repository.mentions(overlay, &outline::may_link_once_filled))
    }

    fn only_namespace<'a>(&'a self, survey: &'a Survey<'_>) -> Option<&'a str> {
        let own = &survey.repository.kustomizations[self.overlay.number];
        // kustomize applies these after `namespace`. Deployers add two transformers that move nothing.
        let has_transformer = |text: &str| {
            let count = |word| text.matches(word).count();
            count("Transformer") > count("AnnotationsTransformer") + count("LabelTransformer")
        };
        let may_move = own.has_any_key(&["patchesJson6902", "replacements"])
            || own.copy.iter().any(|it| has_transformer(&it.text()));
        let namespace = own.namespace.as_deref();
        namespace.filter(|it| !may_move && !has_placeholder(it))
    }

    fn mentions(&self, survey: &Survey<'_>, test: &dyn Fn(&str) -> bool) -> bool {
        survey.repository.mentions(&self.overlay, test)
    }

    fn objects<'a>(&'a self, run: &Run<'_>, survey: &'a Survey<'_>) -> Vec<Object<'a>> {
        match self.build(run, survey) {
            Ok(build) => package_of(build).objects,
            Err(_) => Object::all_of(&survey.repository.sources_of(&self.overlay)),
        }
    }

    fn directory<'a>(&'a self, survey: &'a Survey<'_>) -> Option<&'a str> {
        Some(&survey.repository.directory(&self.overlay).real)
    }

    fn judge<'a>(&'a self, judge: Judge<'a>) -> Judged<'a> {
        let (repository, build) = (
            &judge.survey.repository,
            self.build(judge.run, judge.survey),
        );
        let is_complete = build.as_ref().is_ok_and(|it| it.left_out.is_empty());
        let mut extent = self.extent(judge, is_complete);
        let manifests = repository.manifests_of(&self.overlay);
        let charts: Vec<_> = manifests
            .filter_map(|it| it.release().zip(it.render(judge.run.workspace)))
            .collect();
        for &(release, rendering) in &charts {
            helm::extend(&mut extent, release, rendering);
        }
        // A chart often leans on what is deployed beside it, and so does a plain directory.
        extent.holds_its_namespaces =
            extent.is_complete && charts.is_empty() && !self.is_rendered_elsewhere;
        let mut judged = match build {
            Ok(build) => self.as_built(judge, build, extent),
            Err(_) => self.as_written(judge, extent),
        };
        judged.note(match build {
            Ok(build) => without(&build.left_out, "built"),
            Err(gap) => self.not_built(judge.survey, gap).into(),
        });
        judged.note(self.refused_by_flux(repository).into_iter().collect());
        self.after_build.refuse_mappings(judge, &mut judged);
        for (release, rendering) in charts {
            helm::account(&mut judged, release, rendering);
        }
        // The note on the overlay says that they do not parse.
        let unparsed = repository
            .manifests_of(&self.overlay)
            .filter_map(|it| it.unparsed());
        judged.used.extend(unparsed.map(|it| it.name.clone()));
        judged
    }

    /// A part that no build would have may still fill its namespace, or hold a route.
    fn judge_unbuilt<'a>(&'a self, judge: Judge<'a>) -> Judged<'a> {
        if self.overlay.left_out.is_empty() {
            return Judged::default();
        }
        let nothing = package::flat(Vec::new(), Trust::NONE);
        let plan = judge.plan_with(
            nothing,
            Ok(None),
            Deployment::as_written(),
            &self.after_build,
        );
        let mut judged = judge.single(plan, self.extent(judge, false), Standing::Loose);
        judged.note(without(&self.overlay.left_out, "read"));
        let refusal = self.refused_by_flux(&judge.survey.repository);
        judged.note(refusal.into_iter().collect());
        judged
    }
}

/// Says that the overlay was `done` without these parts.
fn without(gaps: &[Gap], done: &str) -> Diagnostics {
    let help = "if you trust the repository, use `--kustomize 'kustomize build'`, or another command that may fetch and run what it names";
    let note = |gap: &Gap| {
        let note = left_out(format!("{done} without {}", gap.reason), help);
        note.near(gap.location()).formerly(FormerCode::Overlay)
    };
    gaps.iter().map(note).collect()
}
