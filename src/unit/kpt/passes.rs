//! Runs a package and its subpackages as kpt does: one after another, each seeing what ran before.

use super::step;
use super::texts::Texts;
use super::tree::{PackageTree, Turn};
use crate::check::{Deployment, Runner};
use crate::diagnostic::Diagnostics;
use crate::host::kpt::kptfile;
use crate::host::package;
use crate::host::paths::{ancestors, joined};
use crate::object::{Object, Source};
use crate::pipeline::Plan;
use crate::rewrite;
use crate::unit::judge::{Judge, Judged};
use crate::unit::part::{Part, Unit};
use crate::unit::pass::{Extent, Standing};
use crate::unit::run::{Run, Task};
use crate::unit::survey::Survey;
use crate::unit::value::UnitKind;

/// More file names than this make a command too long to show.
const NAMES_SHOWN: usize = 8;

impl Part for PackageTree {
    fn mentions(&self, _: &Survey<'_>, test: &dyn Fn(&str) -> bool) -> bool {
        self.sources.iter().any(|it| test(it.tree.text()))
    }

    fn objects<'a>(&'a self, _: &Run<'_>, _: &'a Survey<'_>) -> Vec<Object<'a>> {
        Object::all_of(&self.sources.iter().collect::<Vec<_>>())
    }

    fn judge<'a>(&'a self, judge: Judge<'a>) -> Judged<'a> {
        let mut texts = Texts::new(&self.sources);
        let mut judged = match judge.run.task {
            Task::Restore => self.restore(judge, &mut texts),
            _ => self.run_turns(judge, &mut texts),
        };
        if judge.run.task.changes_files() {
            judged.changes = texts.into_changes();
        }
        judged
    }
}

impl PackageTree {
    pub(in crate::unit) fn into_unit(self) -> Unit {
        let kind = match self.kptfile(&self.root) {
            Some(_) => UnitKind::Kpt,
            None => UnitKind::Files,
        };
        Unit::new(kind, &self.root.clone(), self)
    }

    /// Undoes everything that the records list. It needs no mapping.
    fn restore<'a>(&'a self, judge: Judge<'a>, texts: &mut Texts<'a>) -> Judged<'a> {
        let package = self.package(&self.root, texts.current.clone());
        let (mut judged, mut found) = (Judged::default(), Diagnostics::default());
        let splices = rewrite::restore(&package, &mut found);
        let located = found.into_iter().map(|it| package.located(it));
        let unapplied = texts.apply((0..).zip(splices), true, judge.store);
        judged.failures.extend(located.chain(unapplied));
        judged
    }

    fn run_turns<'a>(&'a self, judge: Judge<'a>, texts: &mut Texts<'a>) -> Judged<'a> {
        let (mut judged, mut plans) = (Judged::default(), Vec::new());
        // For each source, the number of the last plan that decides its Destinations.
        let mut deciders = vec![0; self.sources.len()];
        let turns = self.turns();
        for (number, turn) in turns.iter().enumerate() {
            let mut plan = match self.plan(judge, turn, texts) {
                Ok(plan) => plan,
                Err(failures) => {
                    judged.failures.extend(failures);
                    continue;
                }
            };
            let (range, objects) = (self.below(turn.directory), plan.context.index.objects);
            let sources = texts.sources_of(objects, range.clone());
            for (object, &source) in objects.iter().zip(&sources) {
                if !object.is_owned_below() {
                    deciders[source] = plans.len();
                }
            }
            let is_last = number + 1 == turns.len();
            let splices = std::mem::take(&mut plan.splices);
            if !plan.diagnostics.has_errors() && (!is_last || judge.run.task.changes_files()) {
                let failures = texts.apply(range.zip(splices), is_last, judge.store);
                judged.failures.extend(failures);
            }
            plans.push((plan, sources));
        }

        let extent = judge.keep(Extent {
            shares_mapping_with_unread: judge.survey.leaves_overlays,
            ..Extent::default()
        });
        for (number, (plan, sources)) in plans.into_iter().enumerate() {
            let standing = |source: usize| match self.standings.get(&source) {
                Some(Standing::Replaced) => Standing::Replaced,
                _ if deciders[source] != number => Standing::Repeated,
                own => own.copied().unwrap_or(Standing::Deployed),
            };
            let standings = sources.into_iter().map(standing).collect();
            judged.passes.push(judge.pass(plan, extent, standings));
        }
        judged
    }

    fn plan<'a>(
        &'a self,
        judge: Judge<'a>,
        turn: &Turn<'a>,
        texts: &Texts<'a>,
    ) -> Result<Plan<'a>, Diagnostics> {
        let (run, directory) = (judge.run, turn.directory);
        let plan = |is_below_kpt: bool| {
            let range = self.below(directory);
            let mut package = self.package(directory, texts.current[range.clone()].to_vec());
            texts.point_back(&mut package.objects, range);
            package.gets_tokens_filled |= is_below_kpt;
            let deployment = match &turn.step {
                Some((_, step)) if step.is_selective() => Deployment::as_written(),
                _ => Deployment::by(judge.runner(|| self.runner(run, directory))),
            };
            let mut job = judge.job(package, None, deployment);
            if let Some(step) = &turn.step {
                step::configure(&mut job, judge, self, step)?;
            }
            judge.plan(job)
        };
        let mut planned = plan(false)?;
        // The search reads the directories above, so it waits until a token may have been refused.
        let gets_tokens_filled = planned.context.package.gets_tokens_filled;
        if planned.diagnostics.has_errors() && !gets_tokens_filled && self.is_below_kpt(run) {
            planned = plan(true)?;
        }
        if planned.has_urls() {
            let late = step::late_steps(run, self, directory, &planned.context);
            let mapping = planned.context.mapping;
            let doubts = self.unread.iter().flat_map(|it| it.doubt(mapping));
            planned.diagnostics.extend(late.into_iter().chain(doubts));
        }
        if let Some(step) = &turn.step {
            step::drop_unheeded_edits(&mut planned, run.task, step);
        }
        Ok(planned)
    }

    fn is_below_kpt(&self, run: &Run<'_>) -> bool {
        // Named files have no root, so the search starts beside the first.
        let start = match (self.trust.objects, self.sources.first()) {
            (false, Some(first)) => &first.name,
            _ => &self.root,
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
        let mut kptfiles = ancestors(directory).filter_map(|it| self.kptfile(it));
        if kptfiles.any(|it| kptfile::runs_us(&it)) {
            return Runner::HostOnDisk;
        }
        let own = self.kptfile(directory);
        let names = self.sources.iter().map(|it| it.name.as_str());
        Runner::Nobody(match self.sources.len() {
            _ if own.is_some_and(|it| !kptfile::our_steps(&it).is_empty()) => {
                "move the step from `validators` to `mutators`, and render".to_owned()
            }
            _ if self.trust.objects => run.render_command(None, &[&self.root]),
            ..=NAMES_SHOWN => run.render_command(None, &names.collect::<Vec<_>>()),
            _ => run.render_command(None, &[]) + " on these files",
        })
    }
}
