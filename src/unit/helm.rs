//! A Helm release: a chart and its values.

use std::sync::{Arc, OnceLock};

use super::after_build::AfterBuild;
use super::coverage::{left_out, not_checked};
use super::judge::{Judge, Judged};
use super::part::{Part, Unit};
use super::pass::{Extent, Standing};
use super::run::Run;
use super::survey::Survey;
use super::value::{Choice, UnitKind};
use crate::check::{Deployment, Runner};
use crate::diagnostic::{Diagnostic, FormerCode, Location};
use crate::host::gap::Gap;
use crate::host::helm::chart::Chart;
use crate::host::helm::release::{Release, Values};
use crate::host::helm::rendering::Rendering;
use crate::host::{outline, package};
use crate::object::{File, Following, Object, Package, Trust, Whereabouts};

pub(super) struct Helm {
    release: Release,
    after_build: AfterBuild,
    /// The chart is judged with each file of `ci/` too, so its own values need not be enough.
    may_lack_values: bool,
    rendering: OnceLock<Result<Rendering, Gap>>,
}

/// The units of a chart that no deployer names: one with its own values, and one for each file of `ci/`.
pub(super) fn units(chart: &Arc<Chart>, given: &[File]) -> Vec<Unit> {
    let unit = |test_values: Option<&File>| {
        let files: Vec<&File> = test_values.into_iter().chain(given).collect();
        let mut release = Release::of(Arc::clone(chart));
        release.values = files.iter().map(|&it| Values::File(it.clone())).collect();
        let mut part = Helm::new(release, AfterBuild::default());
        part.may_lack_values = test_values.is_none() && chart.test_values().next().is_some();
        let mut unit = Unit::new(UnitKind::Helm, &chart.directory.name, part);
        unit.facts.values = files.iter().map(|it| it.name.clone()).collect();
        let question = format!("the values of {}", chart.directory.real);
        let answer = test_values.map_or("its own", |it| &it.name);
        unit.facts.choices.push(Choice::new(question, answer));
        unit
    };
    let test_values = chart.test_values().map(Some);
    [None].into_iter().chain(test_values).map(unit).collect()
}

impl Helm {
    pub(super) fn new(release: Release, mut after_build: AfterBuild) -> Self {
        after_build
            .namespace
            .get_or_insert(release.namespace().into());
        Self {
            release,
            after_build,
            may_lack_values: false,
            rendering: OnceLock::new(),
        }
    }

    fn rendering(&self, run: &Run<'_>) -> &Result<Rendering, Gap> {
        let render = || Rendering::of(&self.release, run.workspace);
        self.rendering.get_or_init(render)
    }

    fn package(&self, run: &Run<'_>) -> Package<'_> {
        let Ok(rendering) = self.rendering(run) else {
            return package::flat(Vec::new(), Trust::NONE);
        };
        let mut package = package::flat(vec![&rendering.source], Trust::NONE);
        for object in &mut package.objects {
            object.origin.whereabouts = Whereabouts::Built(rendering);
            object.origin.renames.following = Following::Never;
        }
        package
    }
}

impl Part for Helm {
    fn may_link(&self, _: &Run<'_>, _: &Survey<'_>) -> bool {
        self.release.mentions(&outline::may_link_once_filled)
    }

    fn mentions(&self, _: &Survey<'_>, test: &dyn Fn(&str) -> bool) -> bool {
        self.release.mentions(test)
    }

    fn objects<'a>(&'a self, run: &Run<'_>, _: &'a Survey<'_>) -> Vec<Object<'a>> {
        self.package(run).objects
    }

    fn directory<'a>(&'a self, _: &'a Survey<'_>) -> Option<&'a str> {
        Some(&self.release.chart.directory.real)
    }

    fn judge<'a>(&'a self, judge: Judge<'a>) -> Judged<'a> {
        let (release, rendering) = (&self.release, self.rendering(judge.run));
        if let (Err(gap), true) = (rendering, self.may_lack_values) {
            let message = format!(
                "the chart was not rendered with its own values alone: {}",
                gap.reason
            );
            let note = left_out(message, "see what is said of its `ci/*-values.yaml`");
            let mut judged = Judged::default();
            judged.note(note.near(gap.location()).into());
            return judged;
        }
        let runner = match judge.unit.deployer {
            // Whoever gives a mapping for a chart gives it to Helm's post-renderer too.
            None if judge.run.options.has_config() => Runner::Host,
            None => Runner::Nobody("run resolve-sinks as Helm's post-renderer, and give `check` that mapping with `--config`".into()),
            Some(_) => Runner::Nobody("write the URL as the `uri` in the template, since this deployer runs no post-renderer of ours".into()),
        };
        let deployment = match rendering {
            Ok(_) => Deployment::by(judge.runner(|| runner)),
            Err(_) => Deployment::as_written(),
        };
        let mapping = judge.survey.mappings.nearest(&release.chart.directory.real);
        let plan = judge.plan_with(
            self.package(judge.run),
            mapping,
            deployment,
            &self.after_build,
        );
        let mut extent = Extent::default();
        extend(&mut extent, release, rendering);
        let mut judged = judge.single(plan, extent, Standing::Deployed);
        account(&mut judged, release, rendering);
        judged
    }
}

/// Adds what is known of a release to the extent of a unit that has it.
pub(super) fn extend(extent: &mut Extent, release: &Release, rendering: &Result<Rendering, Gap>) {
    let chart = &release.chart;
    extent.files.insert(chart.directory.real.clone());
    extent.has_unknown_release |= release.name.is_none() || release.namespace.is_none();
    let outlined = chart.files().flat_map(|it| outline::objects(&it.text()));
    match rendering {
        Ok(rendering) => extent.unread.extend(rendering.unread.iter().cloned()),
        Err(_) => extent.unread.extend(outlined),
    }
    if rendering.is_err() || !release.unseen_values.is_empty() || !chart.left_out.is_empty() {
        extent.is_complete = false;
        extent.open_namespaces.extend(release.namespace.clone());
    }
}

/// Says which of the release's files were judged, and why any were not.
pub(super) fn account(
    judged: &mut Judged<'_>,
    release: &Release,
    rendering: &Result<Rendering, Gap>,
) {
    let name = |file: &File| file.name.clone();
    let of_chart = release.chart.files().map(name);
    judged.used.extend(release.value_files().map(name));
    let notes = match rendering {
        Ok(rendering) => {
            judged
                .used
                .extend(rendering.used_files().map(str::to_owned));
            judged.off.extend(of_chart);
            omissions(release, rendering)
        }
        Err(gap) => {
            judged.used.extend(of_chart);
            vec![failure(release, gap)]
        }
    };
    let notes = notes.into_iter();
    judged.note(notes.map(|it| it.formerly(FormerCode::Template)).collect());
}

fn omissions(release: &Release, rendering: &Rendering) -> Vec<Diagnostic> {
    let mut notes = Vec::new();
    for gap in &rendering.unreadable {
        notes.push(not_checked(&gap.reason, "correct the template").near(gap.location()));
    }
    for (gap, _) in &release.unseen_values {
        let what = &gap.reason;
        let message =
            format!("rendered without the values in {what}, so what those may set was not judged");
        let help = "to have a value judged, give it inline too";
        notes.push(left_out(message, help).near(gap.location()));
    }
    for name in &release.chart.left_out {
        let message = format!("rendered without the dependency `{name}`, which is not vendored");
        let help = "to have it judged too, commit it under `charts/`";
        notes.push(left_out(message, help).at(Location::file(&release.chart.definition())));
    }
    notes
}

fn failure(release: &Release, gap: &Gap) -> Diagnostic {
    let help = if gap.lacks_builder {
        "install Helm 3.16 or later (https://helm.sh/docs/intro/install/), or pass the chart by with `--exclude`"
    } else if release.obstacle.is_some() {
        "correct the path, or commit the file"
    } else if !release.chart.left_out.is_empty() {
        "commit its dependencies under `charts/`, or pipe `helm template` into `resolve-sinks check -` and pass the chart by with `--exclude`"
    } else {
        "see that `helm template` works on it with no cluster; give any values that it needs in `ci/*-values.yaml`, with `--values` or in its deployer"
    };
    let mut values = release.values.iter();
    let holds_wiring = release.chart.files_with_wiring().next().is_some()
        || values.any(|it| outline::holds_wiring(&it.text()));
    let note = if holds_wiring { not_checked } else { left_out };
    note(format!("the chart was not rendered: {}", gap.reason), help).near(gap.location())
}
