//! Finds the files that the PATHs stand for.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rayon::prelude::*;
use resolve_sinks::{File, Input};

use super::input::{Reader, display_name, is_stdin};
use super::krmignore::KrmIgnores;
use super::write::is_leftover;

const FILES_PER_TASK: usize = 32;

const SYMLINKS_SHOWN: usize = 10;

#[derive(Default)]
pub struct Walked {
    pub inputs: Vec<Input>,
    /// Where each file was read from, by its name.
    pub paths: HashMap<String, PathBuf>,
    /// Temporary files of a run that was killed.
    pub leftovers: Vec<PathBuf>,
    /// The symlinks that may lead to manifests: the name of each, and its name from the root.
    symlinks: BTreeMap<String, String>,
}

/// Each directory is an input, and the files together are one. No file is planned twice.
pub fn read_paths(
    paths: &[PathBuf],
    takes_kustomizations: bool,
    reader: &Reader,
) -> Result<Walked> {
    let mut walked = Walked::default();
    if paths.iter().any(|path| is_stdin(path)) {
        walked.inputs.push(Input::Stream(reader.stdin()?));
    }
    let (mut loose, mut covered, mut last) = (Vec::new(), BTreeSet::<PathBuf>::new(), None);
    for (real, path) in outermost_first(paths)? {
        let is_covered = covered
            .range(real.clone()..)
            .next()
            .is_some_and(|file| file.starts_with(&real));
        // As part of an outer PATH, a kustomization is skipped, or may be just a base.
        let is_own = takes_kustomizations
            && ["kustomization.yaml", "kustomization.yml", "Kustomization"]
                .iter()
                .any(|name| real.join(name).exists());
        if last.replace(real.clone()).as_ref() == Some(&real) || (is_covered && !is_own) {
            continue;
        }
        if !path.is_dir() {
            loose.push(path.clone());
            continue;
        }
        let files = files_below(path, &real, &mut walked)?;
        covered.extend(
            files
                .iter()
                .filter(|_| paths.len() > 1)
                .filter_map(|file| Some(real.join(file.strip_prefix(path).ok()?))),
        );
        let files = walked.read(files, reader)?;
        walked
            .inputs
            .push(Input::Directory(display_name(path), files));
    }
    if !loose.is_empty() {
        let files = walked.read(loose, reader)?;
        walked.inputs.push(Input::Files(files));
    }
    Ok(walked)
}

impl Walked {
    /// Names the symlinks that nothing has led the run through, as a `configPath` or a kustomization would.
    pub fn skipped_symlinks(&self, reader: &Reader) -> Vec<String> {
        let mut lines = Vec::new();
        for (name, absolute) in &self.symlinks {
            if !reader.has_visited(name) && !reader.has_visited(absolute) {
                lines.push(format!("skipped {name}: it is a symlink"));
            }
        }
        if lines.len() > SYMLINKS_SHOWN + 1 {
            let others = lines.split_off(SYMLINKS_SHOWN).len();
            lines.push(format!("skipped {others} more symlinks"));
        }
        lines
    }

    fn read(&mut self, paths: Vec<PathBuf>, reader: &Reader) -> Result<Vec<File>> {
        let read = |path: &PathBuf| reader.file(path);
        let files: Vec<File> = if paths.len() <= FILES_PER_TASK {
            paths.iter().map(read).collect::<Result<_>>()?
        } else {
            super::threads::start();
            let paths = paths.par_iter().with_min_len(FILES_PER_TASK);
            paths.map(read).collect::<Result<_>>()?
        };
        self.paths
            .extend(files.iter().map(|file| file.name.clone()).zip(paths));
        Ok(files)
    }
}

/// Each path with its real one.
fn outermost_first(paths: &[PathBuf]) -> Result<Vec<(PathBuf, &PathBuf)>> {
    let real = paths.iter().filter(|path| !is_stdin(path)).map(|path| {
        // A pipe such as `<(…)` has no real path, but can be read.
        let real = fs::canonicalize(path).or_else(|_| fs::metadata(path).map(|_| path.clone()));
        Ok((
            real.with_context(|| format!("cannot read {}", path.display()))?,
            path,
        ))
    });
    let mut real: Vec<(PathBuf, &PathBuf)> = real.collect::<Result<_>>()?;
    real.sort_by(|(a, _), (b, _)| a.cmp(b));
    Ok(real)
}

fn files_below(directory: &Path, real: &Path, walked: &mut Walked) -> Result<Vec<PathBuf>> {
    // Only committed ignore files count, so that every machine sees the same files.
    let in_repository = real.ancestors().any(|above| above.join(".git").exists());
    let mut walk = ignore::WalkBuilder::new(directory);
    walk.standard_filters(false)
        .git_ignore(true)
        .parents(in_repository)
        .require_git(in_repository);
    walk.filter_entry(|entry| entry.file_name() != ".git");
    let (mut files, mut symlinks) = (Vec::new(), Vec::new());
    for entry in walk.build() {
        let entry = entry.with_context(|| format!("cannot list {}", directory.display()))?;
        let Some(kind) = entry.file_type().filter(|_| entry.depth() > 0) else {
            continue;
        };
        let name = entry.file_name().to_string_lossy();
        let is_input = resolve_sinks::is_input_file(&name);
        if kind.is_symlink() && (is_input || entry.path().is_dir()) {
            symlinks.push(entry.into_path());
        } else if kind.is_file() && is_input {
            files.push(entry.into_path());
        } else if kind.is_file() && is_leftover(&name) {
            walked.leftovers.push(entry.into_path());
        }
    }
    let mut ignores = KrmIgnores::new(directory, &files);
    files.retain(|file| !ignores.hide(file, false));
    symlinks.retain(|link| !ignores.hide(link, link.is_dir()));
    for link in symlinks {
        let absolute = real.join(link.strip_prefix(directory).unwrap_or(&link));
        walked
            .symlinks
            .insert(display_name(&link), display_name(&absolute));
    }
    Ok(files)
}
