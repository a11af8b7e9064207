//! Runs a package and its subpackages as kpt does: one after another, each seeing what ran before.

use std::ops::Range;

use super::step;
use super::tree::{PackageTree, Turn};
use crate::check::{Deployment, Runner};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, FormerCode};
use crate::host::kpt::kptfile::{self, PipelineStep};
use crate::host::paths::{ancestors, joined};
use crate::host::{outline, package};
use crate::object::{Object, Package, Source, Whereabouts};
use crate::pipeline::Plan;
use crate::unit::change::Change;
use crate::unit::coverage::reading::UnreadFile;
use crate::unit::coverage::{left_out, not_checked};
use crate::unit::judge::{Judge, Judged};
use crate::unit::part::{Part, Unit};
use crate::unit::pass::{Extent, Standing};
use crate::unit::run::{Run, Task};
use crate::unit::survey::Survey;
use crate::unit::value::UnitKind;
use crate::yaml::Splice;
use crate::{parallel, rewrite};

/// More file names than this make a command too long to show.
const NAMES_SHOWN: usize = 8;

pub(crate) struct Packages {
    pub(crate) tree: PackageTree,
    /// The files among them that we could not read.
    pub(crate) unread: Vec<UnreadFile>,
    /// One for each source.
    pub(in crate::unit) standings: Vec<Standing>,
}

/// The sources as the passes so far have left them.
struct Texts<'a> {
    current: Vec<&'a Source>,
    changed: Vec<Option<String>>,
}

impl Packages {
    pub(crate) fn new(tree: PackageTree) -> Self {
        Self {
            standings: vec![Standing::Deployed; tree.sources.len()],
            unread: Vec::new(),
            tree,
        }
    }

    /// `standing` gives one for the name of each file that is to have another.
    pub(in crate::unit) fn set_standings(&mut self, standing: impl Fn(&str) -> Option<Standing>) {
        for (source, own) in self.tree.sources.iter().zip(&mut self.standings) {
            *own = standing(&source.name).unwrap_or(*own);
        }
    }

    pub(crate) fn into_unit(self) -> Unit {
        let kind = match self.tree.kptfile(&self.tree.root) {
            Some(_) => UnitKind::Kpt,
            None => UnitKind::Files,
        };
        Unit::new(kind, &self.tree.root.clone(), self)
    }

    fn package<'a>(&'a self, turn: &Turn, texts: &Texts<'a>) -> Package<'a> {
        let range = self.tree.below(&turn.directory);
        let sources = texts.current[range.clone()].to_vec();
        let mut package = self.tree.package(&turn.directory, sources);
        let places: Vec<_> = places(&package.objects, range, texts).collect();
        for (object, (source, position)) in package.objects.iter_mut().zip(places) {
            if texts.changed[source].is_some() {
                let as_read = &self.tree.sources[source];
                object.origin.whereabouts = Whereabouts::Rewritten(as_read, position);
            }
        }
        package
    }

    fn plan<'a>(
        &'a self,
        judge: Judge<'a>,
        turn: &Turn,
        texts: &Texts<'a>,
    ) -> Result<Plan<'a>, Diagnostics> {
        let kptfile = self.tree.kptfile(&turn.directory);
        let step = kptfile.as_ref().zip(turn.step);
        let step = step.map(|(kptfile, number)| (kptfile, kptfile::our_steps(kptfile)[number]));
        let plan = |is_below_kpt: bool| {
            let mut package = self.package(turn, texts);
            package.gets_tokens_filled |= is_below_kpt;
            let deployment = match step {
                Some((_, step)) if step.is_selective() => Deployment::as_written(),
                _ => Deployment::by(judge.runner(|| self.runner(judge.run, &turn.directory))),
            };
            let mut job = judge.job(package, None, deployment);
            if let Some(step) = step {
                step::configure(&mut job, judge, &self.tree, step)?;
            }
            judge.plan(job)
        };
        let mut planned = plan(false)?;
        // The search reads the directories above, so it waits until a token may have been refused.
        let package = planned.context.package;
        if planned.diagnostics.has_errors()
            && !package.gets_tokens_filled
            && self.is_below_kpt(judge.run)
        {
            planned = plan(true)?;
        }
        if planned.has_urls() {
            let late = step::late_steps(judge.run, &self.tree, &turn.directory, &planned.context);
            planned.diagnostics.extend(late);
            let doubts = self
                .unread
                .iter()
                .flat_map(|it| it.doubt(planned.context.mapping));
            planned.diagnostics.extend(doubts.collect::<Vec<_>>());
        }
        if let Some((kptfile, step)) = step.filter(|(_, it)| it.is_selective() || it.is_validator())
        {
            let note = unwritten(judge.run.task, &planned, kptfile, step);
            planned
                .diagnostics
                .extend(note.map(|it| kptfile.flag(&step.path(), it)));
            planned.splices.clear();
        }
        Ok(planned)
    }

    fn is_below_kpt(&self, run: &Run<'_>) -> bool {
        // Named files have no root, so the search starts beside the first.
        let start = match (self.tree.trust.objects, self.tree.sources.first()) {
            (false, Some(first)) => &first.name,
            _ => &self.tree.root,
        };
        let above = run.workspace.files_above(start).into_iter();
        let mut sources = above
            .filter(|it| it.text().contains("kpt.dev/"))
            .flat_map(Source::parse);
        // Outside Git, that search ends where the PATH starts.
        let real = run.workspace.real_path(start).unwrap_or_default();
        let has_kptfile = |it: &str| {
            !it.is_empty() && run.workspace.read(&joined(it, kptfile::FILE_NAME)).is_ok()
        };
        sources.any(|source| Object::all_of(&[&source]).iter().any(package::is_kpts))
            || (run.workspace.repository_of(&real).is_none()
                && ancestors(&real).skip(1).any(has_kptfile))
    }

    fn runner(&self, run: &Run<'_>, directory: &str) -> Runner {
        let mut kptfiles = ancestors(directory).filter_map(|it| self.tree.kptfile(it));
        if kptfiles.any(|it| !kptfile::our_mutators(&it).is_empty()) {
            return Runner::HostOnDisk;
        }
        let own = self.tree.kptfile(directory);
        if own.is_some_and(|it| !kptfile::our_steps(&it).is_empty()) {
            let way = "move the step from `validators` to `mutators`, and render";
            return Runner::Nobody(way.to_owned());
        }
        let names = self.tree.sources.iter().map(|it| it.name.as_str());
        Runner::Nobody(match self.tree.sources.len() {
            _ if self.tree.trust.objects => run.render_command(None, &[&self.tree.root]),
            ..=NAMES_SHOWN => run.render_command(None, &names.collect::<Vec<_>>()),
            _ => run.render_command(None, &[]) + " on these files",
        })
    }

    /// Makes a pass's edits in memory. `is_last` says that no pass will read them.
    fn apply<'a>(
        judge: Judge<'a>,
        edits: impl Iterator<Item = (usize, Vec<Splice>)>,
        is_last: bool,
        texts: &mut Texts<'a>,
    ) -> Diagnostics {
        let edits: Vec<_> = edits.filter(|(_, splices)| !splices.is_empty()).collect();
        let rewritten = parallel::map(edits, |(position, mut splices)| {
            let source = texts.current[position];
            let text = source.spliced(&mut splices)?;
            let parsed = (!is_last)
                .then(|| source.with_text(text.clone()))
                .transpose();
            Ok((position, text, parsed.map_err(|it| it.diagnostics)?))
        });
        let mut failures = Diagnostics::default();
        for result in rewritten {
            match result {
                Ok((position, text, parsed)) => {
                    texts.changed[position] = Some(text);
                    if let Some(parsed) = parsed {
                        texts.current[position] = judge.store.sources.push_get(Box::new(parsed));
                    }
                }
                Err::<_, Diagnostics>(diagnostics) => failures.extend(diagnostics),
            }
        }
        failures
    }

    fn changes(&self, texts: Texts<'_>) -> Vec<Change> {
        let change = |(source, text): (&Source, Option<String>)| {
            Some(Change {
                new_text: text.filter(|text| text != source.tree.text())?,
                name: source.name.clone(),
                old_text: source.tree.text().to_owned(),
                encoding: source.encoding,
            })
        };
        let sources = self.tree.sources.iter();
        sources.zip(texts.changed).filter_map(change).collect()
    }

    /// Undoes everything that the records list. It needs no mapping.
    fn restore<'a>(&'a self, judge: Judge<'a>, mut texts: Texts<'a>) -> Judged<'a> {
        let package = self.tree.package(&self.tree.root, texts.current.clone());
        let mut found = Diagnostics::default();
        let splices = rewrite::restore(&package, &mut found);
        let mut failures: Diagnostics = found.into_iter().map(|it| package.located(it)).collect();
        failures.extend(Self::apply(judge, (0..).zip(splices), true, &mut texts));
        Judged {
            failures,
            changes: self.changes(texts),
            ..Judged::default()
        }
    }
}

impl Part for Packages {
    fn mentions(&self, _: &Survey<'_>, test: &dyn Fn(&str) -> bool) -> bool {
        self.tree.sources.iter().any(|it| test(it.tree.text()))
    }

    fn objects<'a>(&'a self, _: &Run<'_>, _: &'a Survey<'_>) -> Vec<Object<'a>> {
        Object::all_of(&self.tree.sources.iter().collect::<Vec<_>>())
    }

    fn judge<'a>(&'a self, judge: Judge<'a>) -> Judged<'a> {
        let mut texts = Texts {
            current: self.tree.sources.iter().collect(),
            changed: vec![None; self.tree.sources.len()],
        };
        if judge.run.task == Task::Restore {
            return self.restore(judge, texts);
        }
        let (mut judged, mut plans) = (Judged::default(), Vec::new());
        // For each source, the number of the last plan that decides its Destinations.
        let mut deciders = vec![0; self.tree.sources.len()];
        let turns = self.tree.turns();
        for (number, turn) in turns.iter().enumerate() {
            let mut plan = match self.plan(judge, turn, &texts) {
                Ok(plan) => plan,
                Err(failures) => {
                    judged.failures.extend(failures);
                    continue;
                }
            };
            let (range, objects) = (self.tree.below(&turn.directory), plan.context.index.objects);
            let sources: Vec<usize> = places(objects, range.clone(), &texts)
                .map(|it| it.0)
                .collect();
            for (_, &source) in objects
                .iter()
                .zip(&sources)
                .filter(|it| !it.0.is_owned_below())
            {
                deciders[source] = plans.len();
            }
            let is_last = number + 1 == turns.len();
            let splices = std::mem::take(&mut plan.splices);
            if !plan.diagnostics.has_errors() && (!is_last || judge.run.task.changes_files()) {
                let failures = Self::apply(judge, range.zip(splices), is_last, &mut texts);
                judged.failures.extend(failures);
            }
            plans.push((plan, sources));
        }

        let extent = judge.keep(Extent {
            shares_mapping_with_unread: judge.survey.leaves_overlays,
            ..Extent::default()
        });
        for (number, (plan, sources)) in plans.into_iter().enumerate() {
            let standing = |source: usize| match self.standings[source] {
                Standing::Deployed | Standing::Loose if deciders[source] != number => {
                    Standing::Repeated
                }
                standing => standing,
            };
            let standings = sources.into_iter().map(standing).collect();
            judged.passes.push(judge.pass(plan, extent, standings));
        }
        if judge.run.task.changes_files() {
            judged.changes = self.changes(texts);
        }
        judged
    }
}

/// For each object, the number of its source, and its position there. `range` has those of all the sources.
fn places<'p>(
    objects: &'p [Object<'_>],
    mut range: Range<usize>,
    texts: &'p Texts<'_>,
) -> impl Iterator<Item = (usize, usize)> + 'p {
    let mut position = 0;
    objects.iter().map(move |object| {
        while !std::ptr::eq(texts.current[range.start], object.source) {
            (range.start, position) = (range.start + 1, 0);
        }
        position += 1;
        (range.start, position - 1)
    })
}

/// Why the edits of a step that kpt would not give all objects, or would not heed, are not made.
fn unwritten(
    task: Task,
    plan: &Plan<'_>,
    kptfile: &Object<'_>,
    step: PipelineStep<'_>,
) -> Option<Diagnostic> {
    let note = if step.is_selective() {
        let mut sources = plan.context.package.sources.iter();
        sources.find(|it| outline::holds_wiring(it.tree.text()))?;
        not_checked(
            "this step has `selectors` or `exclude`, which only kpt evaluates, so the package was only read as written",
            "remove them, or run `kpt fn render` and pass the package by with `--exclude`",
        )
    } else {
        let has_changes = plan.splices.iter().any(|splices| !splices.is_empty());
        let is_lost =
            has_changes && task == Task::Render && kptfile::our_mutators(kptfile).is_empty();
        let help = "move it to `mutators` to have them written";
        if is_lost && has_outdated_url(plan) {
            let message = "a committed URL is out of date, but this step is a validator, whose changes are not written";
            return Some(Diagnostic::new(Code::OutdatedUrl, message, help));
        }
        let message = "this step is a validator, so its changes were not written, as under kpt";
        is_lost.then(|| left_out(message, help))?
    };
    Some(note.formerly(FormerCode::Package))
}

fn has_outdated_url(plan: &Plan<'_>) -> bool {
    let objects = plan.context.package.objects.iter();
    let mut links = objects.flat_map(|it| plan.context.wiring.of(it.id));
    links.any(|link| {
        let written = link
            .destination
            .written_uri()
            .filter(|_| link.destination.has_our_uri());
        (written.zip(link.resolution()))
            .is_some_and(|(written, now)| !now.uri.is_written_as(written))
    })
}
