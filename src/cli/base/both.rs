//! Runs the two checks. That of the base runs in the base's own directory, so that both name their files alike.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use resolve_sinks::{Code, File, Options, Report, SharedTrees, Skipped, Task};

use super::checkout::Checkout;
use super::choice::Base;
use super::paths::{is_downward, real, relative, within};
use crate::cli::args::Repository;
use crate::cli::input::{Reader, display_name, is_stdin};
use crate::cli::output::diff::sides::Sides;
use crate::cli::output::note;
use crate::cli::workspace::LocalWorkspace;
use crate::cli::{job, walk};

/// For a `diff`, routes are listed, and what the base has may all be gone.
pub fn check_both(name: &str, mut repository: Repository, is_diff: bool) -> Result<Sides> {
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
    options.lists_routes = is_diff;
    options.shared_trees = Some(SharedTrees::default());

    let in_base = || format!("cannot read the base `{name}`");
    let (old, old_paths) = check_base(&base, &repository, options.clone()).with_context(in_base)?;
    let mut paths = repository.paths.clone();
    paths.retain(|it| !is_diff || it.exists() || !old_paths.contains(it));
    options.exclude.extend(pattern_for(&base, &paths));
    let workspace = job::workspace(&repository, &reader);
    let (now, _) = job::run_in(&workspace, Task::Check, &paths, options)?;

    let or_nothing = |report| Some(report).filter(|it| !has_no_objects(it));
    Ok(Sides {
        now: match is_diff && !has_no_objects(&old) {
            true => or_nothing(now).unwrap_or_default(),
            false => now,
        },
        base: or_nothing(old).unwrap_or_default(),
        name: name.to_owned(),
        commit: match base {
            Base::Revision { commit, .. } => Some(commit),
            _ => None,
        },
    })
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

/// With the report come the PATHs that the base has.
fn check_base(
    base: &Base,
    repository: &Repository,
    options: Options,
) -> Result<(Report, Vec<PathBuf>)> {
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
    let check = |workspace: &LocalWorkspace<'_>| {
        paths.retain(|(_, own)| own.exists());
        let (had, own): (_, Vec<_>) = paths.into_iter().unzip();
        let options = files.put_into(options, &reader)?;
        anyhow::Ok((job::run_in(workspace, Task::Check, &own, options)?.0, had))
    };
    let (root, commit) = match base {
        Base::Twin { .. } => return check(&workspace),
        Base::Mirror(directory) => return within(directory, || check(&workspace))?,
        Base::Revision { root, commit } => (root, commit),
    };
    let checkout = Checkout::of(root, commit)?;
    workspace.copy = Some((checkout.copy_of(root), root.clone()));
    let directory = checkout.directory(&real(".".as_ref()))?;
    let (mut report, had) = within(&directory, || check(&workspace))??;
    report
        .skipped
        .extend(skipped_submodules(&checkout, repository));
    Ok((report, had))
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
