//! Runs the two checks. That of the base runs in the base's own directory, so that both name their files alike.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use resolve_sinks::{Checked, Code, Comparison, File, Options, Report, SharedTrees, Skipped};

use super::checkout::Checkout;
use super::choice::Base;
use super::paths::{is_downward, real, relative, within};
use crate::cli::args::Repository;
use crate::cli::input::{Reader, display_name, is_stdin};
use crate::cli::output::diff::sides::Sides;
use crate::cli::output::note;
use crate::cli::workspace::LocalWorkspace;
use crate::cli::{job, walk};

/// The reports of the base and of the work tree. The first check is over before the second starts.
pub fn check_both(name: &str, repository: Repository) -> Result<(Report, Report)> {
    let runs = Runs::new(name, repository, false)?;
    let old = runs.in_base(|checked, _| checked.report)?;
    let now = runs.in_work_tree(&runs.repository.paths, |checked| checked.report)?;
    Ok((
        if has_no_objects(&old) {
            Report::default()
        } else {
            old
        },
        now,
    ))
}

/// What the base has may all be gone.
pub fn compare_both(name: &str, repository: Repository) -> Result<(Sides, Comparison)> {
    let runs = Runs::new(name, repository, true)?;
    let compare = |mut old: Checked<'_, '_>, mut now: Checked<'_, '_>| {
        if has_no_objects(&old.report) {
            old.report = Report::default();
        } else if has_no_objects(&now.report) {
            now.report = Report::default();
        }
        let comparison = resolve_sinks::compare(&old, &now);
        let sides = Sides {
            base: old.report,
            now: now.report,
            name: name.to_owned(),
            commit: match &runs.base {
                Base::Revision { commit, .. } => Some(commit.clone()),
                _ => None,
            },
        };
        (sides, comparison)
    };
    runs.in_base(|old, old_paths| {
        let mut paths = runs.repository.paths.clone();
        paths.retain(|it| it.exists() || !old_paths.contains(it));
        runs.in_work_tree(&paths, |now| compare(old, now))
    })?
}

/// What the two checks share.
struct Runs<'n> {
    name: &'n str,
    base: Base,
    repository: Repository,
    options: Options,
    reader: Reader,
}

impl<'n> Runs<'n> {
    fn new(name: &'n str, mut repository: Repository, is_compared: bool) -> Result<Self> {
        if repository.paths.iter().any(|it| is_stdin(it)) {
            bail!("stdin has no base; save both streams, and run with `--base OLD.yaml NEW.yaml`");
        }
        let base = Base::named(name, &repository.paths)?;
        let flags = &mut repository.flags;
        let files = flags.config.iter_mut().chain(&mut flags.observed);
        for path in files
            .chain(&mut repository.values)
            .chain(&mut repository.paths)
        {
            *path = base.respelt(path);
        }
        let reader = Reader::default();
        let mut options = job::options(&repository, &reader)?;
        options.is_compared = is_compared;
        options.shared_trees = Some(SharedTrees::default());
        Ok(Self {
            name,
            base,
            repository,
            options,
            reader,
        })
    }

    /// `then` also gets the PATHs that the base has, and runs back in the working directory.
    fn in_base<R>(&self, then: impl FnOnce(Checked<'_, '_>, &[PathBuf]) -> R) -> Result<R> {
        check_base(&self.base, &self.repository, self.options.clone(), then)
            .with_context(|| format!("cannot read the base `{}`", self.name))
    }

    fn in_work_tree<R>(
        &self,
        paths: &[PathBuf],
        then: impl FnOnce(Checked<'_, '_>) -> R,
    ) -> Result<R> {
        let mut options = self.options.clone();
        options.exclude.extend(pattern_for(&self.base, paths));
        job::check_then(
            &job::workspace(&self.repository, &self.reader),
            paths,
            options,
            then,
        )
    }
}

/// A check refuses such input, but one side of a change may well be empty.
fn has_no_objects(report: &Report) -> bool {
    let is_refusal = matches!(&report.findings[..], [it] if it.code == Code::InvalidInput && it.location.is_none());
    is_refusal && report.units.is_empty() && report.skipped.is_empty()
}

/// A base that lies in the work tree is no part of it.
fn pattern_for(base: &Base, paths: &[PathBuf]) -> Option<String> {
    let (Base::Mirror(directory)
    | Base::Twin {
        twin: directory, ..
    }) = base
    else {
        return None;
    };
    paths
        .iter()
        .find(|it| real(directory).starts_with(real(it)))?;
    let way = relative(&real(".".as_ref()), &real(directory));
    let name = display_name(&way);
    (is_downward(&way) && !name.is_empty()).then(|| format!("/{}", globset::escape(&name)))
}

fn check_base<R>(
    base: &Base,
    repository: &Repository,
    options: Options,
    then: impl FnOnce(Checked<'_, '_>, &[PathBuf]) -> R,
) -> Result<R> {
    let mut paths = Vec::new();
    for path in &repository.paths {
        let Some(own) = base.own(path) else {
            bail!(
                "{} is outside the tree that it is the base of; compare that by itself",
                path.display()
            );
        };
        paths.push((path.clone(), own));
    }
    let files = OwnFiles::of(base, repository);
    let reader = Reader::default();
    let mut workspace = job::workspace(repository, &reader);
    let here = env::current_dir()?;
    let check = |workspace: &LocalWorkspace<'_>, checkout: Option<Checkout>| {
        paths.retain(|(_, own)| own.exists());
        let (had, own): (Vec<_>, Vec<_>) = paths.into_iter().unzip();
        let options = files.put_into(options, &reader)?;
        job::check_then(workspace, &own, options, |mut checked| {
            env::set_current_dir(here)?;
            // The copy goes first, since it may lie in the work tree.
            let skipped = checkout.map(|it| skipped_submodules(&it, repository));
            checked.report.skipped.extend(skipped.unwrap_or_default());
            Ok(then(checked, &had))
        })?
    };
    let (root, commit) = match base {
        Base::Twin { .. } => return check(&workspace, None),
        Base::Mirror(directory) => return within(directory, || check(&workspace, None))?,
        Base::Revision { root, commit } => (root, commit),
    };
    let checkout = Checkout::of(root, commit)?;
    workspace.copy = Some((checkout.copy_of(root), root.clone()));
    let directory = checkout.directory(&real(".".as_ref()))?;
    within(&directory, || check(&workspace, Some(checkout)))?
}

fn skipped_submodules(checkout: &Checkout, repository: &Repository) -> Vec<Skipped> {
    let (here, excluded) = (real(".".as_ref()), walk::patterns(&repository.exclude));
    let is_asked_for = |it: &&PathBuf| {
        repository
            .paths
            .iter()
            .any(|path| it.starts_with(real(path)))
    };
    let submodules = checkout.unread_submodules.iter().filter(is_asked_for);
    let names = submodules.map(|it| display_name(&relative(&here, it)));
    let names = names.filter(|it| !excluded.matched_path_or_any_parents(it, true).is_ignore());
    let reason = "this submodule has changed, and one of its two commits is not here; check it out with its history, or pass it by with `--exclude`";
    names
        .map(|path| Skipped {
            path,
            reason: reason.to_owned(),
        })
        .collect()
}

/// Where the base has the files that flags name. One from outside the tree serves both sides.
struct OwnFiles {
    config: Option<PathBuf>,
    observed: Option<PathBuf>,
    values: Vec<Option<PathBuf>>,
}

impl OwnFiles {
    fn of(base: &Base, repository: &Repository) -> Self {
        let own = |path: &PathBuf| base.own(path);
        Self {
            config: repository.flags.config.as_ref().and_then(own),
            observed: repository.flags.observed.as_ref().and_then(own),
            values: repository.values.iter().map(own).collect(),
        }
    }

    /// To use the work tree's file where the base has none would hide what that file changes.
    fn put_into(self, mut options: Options, reader: &Reader) -> Result<Options> {
        let choose = |own: Option<&Path>, shared: Option<File>| match own {
            None => Ok(shared),
            Some(own) if own.exists() => reader.file(own).map(Some),
            Some(own) => {
                note(&format!(
                    "the base has no {}, so it is judged without",
                    display_name(own)
                ));
                Ok(None)
            }
        };
        options.config = choose(self.config.as_deref(), options.config)?;
        // A cluster's state is no part of a change, unless it is committed.
        let observed = self.observed.filter(|it| it.exists());
        options.observed = choose(observed.as_deref(), options.observed)?;
        for (own, shared) in self.values.iter().zip(std::mem::take(&mut options.values)) {
            options.values.extend(choose(own.as_deref(), Some(shared))?);
        }
        Ok(options)
    }
}
