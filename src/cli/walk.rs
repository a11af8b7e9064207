//! Finds the files that the PATHs stand for.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ignore::gitignore::Gitignore;
use rayon::prelude::*;
use resolve_sinks::{File, Input};

use super::input::{Reader, display_name, is_stdin};
use super::write::is_leftover;

#[derive(Default)]
pub struct Walked {
    pub inputs: Vec<Input>,
    /// Where each file was read from, by its name.
    pub paths: HashMap<String, PathBuf>,
    /// Temporary files of a run that was killed.
    pub leftovers: Vec<PathBuf>,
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
        let files = files_below(path, &real, &mut walked.leftovers)?;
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
    fn read(&mut self, paths: Vec<PathBuf>, reader: &Reader) -> Result<Vec<File>> {
        let files: Vec<File> = paths
            .par_iter()
            .with_min_len(32)
            .map(|path| reader.file(path))
            .collect::<Result<_>>()?;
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

fn files_below(
    directory: &Path,
    real: &Path,
    leftovers: &mut Vec<PathBuf>,
) -> Result<Vec<PathBuf>> {
    // Only committed ignore files count, so that every machine sees the same files.
    let in_repository = real.ancestors().any(|above| above.join(".git").exists());
    let mut walk = ignore::WalkBuilder::new(directory);
    walk.standard_filters(false)
        .git_ignore(true)
        .parents(in_repository)
        .require_git(in_repository);
    walk.filter_entry(|entry| entry.file_name() != ".git");
    let (mut files, mut packages, mut krmignores) = (Vec::new(), HashSet::new(), HashMap::new());
    for entry in walk.build() {
        let entry = entry.with_context(|| format!("cannot list {}", directory.display()))?;
        let Some(parent) = entry
            .path()
            .parent()
            .filter(|_| entry.file_type().is_some_and(|kind| kind.is_file()))
        else {
            continue;
        };
        match &*entry.file_name().to_string_lossy() {
            ".krmignore" => {
                drop(krmignores.insert(parent.to_owned(), Gitignore::new(entry.path()).0))
            }
            name if resolve_sinks::is_input_file(name) => {
                packages.extend((name == "Kptfile").then(|| parent.to_owned()));
                files.push(entry.path().to_owned());
            }
            name if is_leftover(name) => leftovers.push(entry.path().to_owned()),
            _ => {}
        }
    }
    files.retain(|file| krmignores.is_empty() || !is_krmignored(file, &krmignores, &packages));
    Ok(files)
}

/// As in kpt, a `.krmignore` does not reach into a package below it.
fn is_krmignored(
    file: &Path,
    krmignores: &HashMap<PathBuf, Gitignore>,
    packages: &HashSet<PathBuf>,
) -> bool {
    for directory in file.ancestors().skip(1) {
        let matched = krmignores
            .get(directory)
            .zip(file.strip_prefix(directory).ok())
            .map(|(rules, inside)| rules.matched_path_or_any_parents(inside, false));
        match matched.filter(|matched| !matched.is_none()) {
            Some(matched) => return matched.is_ignore() && !file.ends_with("Kptfile"),
            None if packages.contains(directory) => break,
            None => {}
        }
    }
    false
}
