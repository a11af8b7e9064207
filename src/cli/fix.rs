//! `check --fix` and `check --diff`.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use resolve_sinks::{Change, Code, Fixed, Options, Report, Safety, SharedTrees, Task};

use super::args::{Fixing, Repository};
use super::input::{Reader, is_stdin};
use super::output::{self, plural};
use super::progress::Progress;
use super::{git, job, write};

const UNCHECKED: &str = "no file was changed, because the rest of the repository, or outside Git of the working directory, cannot be checked";

/// Mends what `repository` names, unless `how` asks only for the patch.
///
/// Gives the findings that the files have now, and the lines that say what was done.
pub fn run(repository: &Repository, how: Fixing) -> Result<(Report, Vec<String>)> {
    if repository.paths.iter().any(|path| is_stdin(path)) {
        bail!("stdin cannot be fixed in place; name its file or directory instead");
    }
    // A fix may be in a base, outside the PATHs.
    let lock = (!how.diff).then(|| write::Lock::wait_for(&surroundings(&repository.paths, &[])));
    let reader = Reader::default();
    let mut options = job::options(repository, &reader)?;
    options.shared_trees = Some(SharedTrees::default());
    let (first, walked) = job::run_with(Task::Check, repository, options.clone(), &reader)?;

    let first = with_fixes(first, repository, &reader);

    let mut reports = vec![first.clone()];
    let mut scopes = vec![repository.clone()];
    if let Some(paths) = beyond(&repository.paths, &first, how.safety()) {
        scopes.push(Repository {
            paths,
            ..repository.clone()
        });
        let around = check(&scopes[1..], &options, &[]).and_then(unless_refused);
        reports.extend(around.context(UNCHECKED)?);
    }
    let reader = Reader::default();
    let workspace = job::workspace(repository, &reader);
    let check = |changes: &[Change]| check(&scopes, &options, changes);
    let fixed = resolve_sinks::fix(&workspace, reports, how.safety(), check)?;

    let lines = outcome(&fixed, how);
    let Some(lock) = &lock else {
        output::patch::print(&fixed.changes)?;
        return Ok((first, lines));
    };
    let _progress = Progress::start("writing");
    write::replace_all(&fixed.changes, &walked.paths, &walked.leftovers, lock)?;
    Ok((fixed.report, lines))
}

/// The report, with the edits that its findings name.
pub fn with_fixes(mut report: Report, repository: &Repository, reader: &Reader) -> Report {
    resolve_sinks::attach_fixes(&mut report.findings, &job::workspace(repository, reader));
    report
}

/// Checks each scope as if the changes were made.
fn check(scopes: &[Repository], options: &Options, changes: &[Change]) -> Result<Vec<Report>> {
    let real = |it: &Change| Some((fs::canonicalize(&it.name).ok()?, it.new_bytes()));
    let pending: HashMap<PathBuf, Vec<u8>> = changes.iter().filter_map(real).collect();
    let mut options = options.clone();
    if let Some(config) = &mut options.config
        && let Some(bytes) = fs::canonicalize(&config.name)
            .ok()
            .and_then(|it| pending.get(&it))
    {
        config.bytes.clone_from(bytes);
    }
    let of_scope = |scope| {
        let reader = Reader::as_if_written(pending.clone());
        let (report, _) = job::run_with(Task::Check, scope, options.clone(), &reader)?;
        Ok(with_fixes(report, scope, &reader))
    };
    scopes.iter().map(of_scope).collect()
}

/// A run that is over a limit judges nothing, so it would pass any fix.
fn unless_refused(reports: Vec<Report>) -> Result<Vec<Report>> {
    let refused = reports.iter().filter(|it| it.units.is_empty());
    let mut reasons = refused.flat_map(|it| &it.findings);
    match reasons.find(|it| it.code == Code::InputTooLarge) {
        Some(reason) => bail!("{}; leave a part out with --exclude", reason.message),
        None => Ok(reports),
    }
}

/// The PATHs that hold every unit which may read a file to be fixed, unless `paths` do.
fn beyond(paths: &[PathBuf], report: &Report, safety: Safety) -> Option<Vec<PathBuf>> {
    let fixes = report.findings.iter().flat_map(|it| &it.fix);
    let edits = fixes
        .filter(|it| it.safety <= safety)
        .flat_map(|it| &it.edits);
    let mut files: Vec<&Path> = edits.map(|it| Path::new(&it.file)).collect();
    files.dedup();
    let roots = surroundings(paths, &files);
    let real: Vec<PathBuf> = paths.iter().flat_map(fs::canonicalize).collect();
    (!files.is_empty() && roots.iter().any(|it| !real.contains(it))).then_some(roots)
}

/// The repository of each path. Outside Git, that is the working directory if it holds the path,
/// and it grows to hold the files to be fixed.
fn surroundings(paths: &[PathBuf], files: &[&Path]) -> Vec<PathBuf> {
    let here = fs::canonicalize(".").unwrap_or_default();
    let root_of = |real: PathBuf| match git::root_of(&real) {
        Some(root) => root.to_owned(),
        None if real.starts_with(&here) => here.clone(),
        None => real,
    };
    let mut roots: Vec<PathBuf> = paths
        .iter()
        .flat_map(fs::canonicalize)
        .map(root_of)
        .collect();
    for file in files.iter().flat_map(fs::canonicalize) {
        if !roots.iter().any(|it| file.starts_with(it))
            && let Some(root) = roots.first_mut()
        {
            while !file.starts_with(&root) && root.pop() {}
        }
    }
    roots.sort();
    roots.dedup();
    roots
}

fn outcome(fixed: &Fixed, how: Fixing) -> Vec<String> {
    let mut lines = Vec::new();
    for name in &fixed.encrypted {
        lines.push(format!(
            "{name} is not fixed: SOPS has encrypted it, and any edit breaks its signature"
        ));
    }
    if fixed.dropped > 0 {
        lines.push(format!(
            "left {} to mend by hand: in some unit of the repository, the edit would not end it or would bring another",
            plural(fixed.dropped, "finding")
        ));
    }
    let verb = if how.diff { "would fix" } else { "fixed" };
    let names: Vec<String> = fixed.changes.iter().map(|it| it.name.clone()).collect();
    if !names.is_empty() {
        let (count, names) = (
            plural(fixed.mended, "finding"),
            output::first_few(&names, 10),
        );
        lines.push(format!("{verb} {count} in {names}"));
    }
    lines
}
