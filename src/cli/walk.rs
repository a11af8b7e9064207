//! Finds the files that the PATHs stand for.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rayon::prelude::*;
use resolve_sinks::{File, Input, Listing, Symlink};

use super::git;
use super::input::{Reader, display_name, is_stdin};
use super::krmignore::KrmIgnores;
use super::write::is_leftover;

const FILES_PER_TASK: usize = 32;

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
    exclude: &[String],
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
        let (files, mut listing) = list(path, &real, exclude, &mut walked.leftovers)?;
        covered.extend(
            files
                .iter()
                .filter(|_| paths.len() > 1)
                .filter_map(|file| Some(real.join(file.strip_prefix(path).ok()?))),
        );
        listing.files = walked.read(files, reader)?;
        walked.inputs.push(Input::Directory(listing));
    }
    if !loose.is_empty() {
        let files = walked.read(loose, reader)?;
        walked.inputs.push(Input::Files(files));
    }
    Ok(walked)
}

impl Walked {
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

/// The manifests to read, and all else that is below `directory`.
fn list(
    directory: &Path,
    real: &Path,
    exclude: &[String],
    leftovers: &mut Vec<PathBuf>,
) -> Result<(Vec<PathBuf>, Listing)> {
    let repository = git::root_of(real);
    let mut ignores = KrmIgnores::new(directory);
    let mut entries = entries_below(directory, repository.is_some(), exclude, &mut ignores)?;
    if repository.is_some() {
        let tracked = git::tracked_but_ignored(directory).into_iter();
        entries.extend(
            tracked.filter_map(|path| Some((path.symlink_metadata().ok()?.file_type(), path))),
        );
        entries.sort_by(|a, b| a.1.cmp(&b.1));
        entries.dedup_by(|a, b| a.1 == b.1);
    }
    // Outside Git, the working directory stands for the repository.
    let here = fs::canonicalize(".").unwrap_or_default();
    let boundary = repository.unwrap_or(if real.starts_with(&here) { &here } else { real });

    let mut files = Vec::new();
    let mut listing = Listing {
        root: display_name(directory),
        ..Listing::default()
    };
    for (kind, path) in entries {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if is_leftover(&name) {
            leftovers.push(path);
        } else if ignores.hide(&path, kind.is_symlink() && path.is_dir()) {
            continue;
        } else if kind.is_symlink() {
            listing.symlinks.extend(symlink(&path, boundary));
        } else if resolve_sinks::is_input_file(&name) {
            files.push(path);
        } else {
            listing.others.push(display_name(&path));
        }
    }
    Ok((files, listing))
}

/// The files and the symlinks. Only committed ignore files count, so that every machine sees the same.
fn entries_below(
    directory: &Path,
    is_in_repository: bool,
    exclude: &[String],
    ignores: &mut KrmIgnores<'_>,
) -> Result<Vec<(fs::FileType, PathBuf)>> {
    let mut walk = ignore::WalkBuilder::new(directory);
    walk.standard_filters(false)
        .git_ignore(true)
        .parents(is_in_repository)
        .require_git(is_in_repository);
    let excluded = patterns(exclude);
    walk.filter_entry(move |entry| {
        let is_directory = entry.file_type().is_some_and(|it| it.is_dir());
        entry.file_name() != ".git"
            && !excluded
                .matched(display_name(entry.path()), is_directory)
                .is_ignore()
    });
    let mut entries = Vec::new();
    for entry in walk.build() {
        match entry {
            Ok(entry) => {
                let kind = entry
                    .file_type()
                    .filter(|it| it.is_file() || it.is_symlink());
                let kind = kind.filter(|_| entry.depth() > 0);
                entries.extend(kind.map(|kind| (kind, entry.into_path())));
            }
            // As in Git, a malformed pattern matches nothing.
            Err(error) if !error.is_io() => {}
            Err(ignore::Error::WithPath { path, .. }) if ignores.hide(&path, true) => {}
            Err(error) => {
                return Err(error).with_context(|| format!("cannot list {}", directory.display()));
            }
        }
    }
    Ok(entries)
}

/// The library leaves these out too. Here they only save the reading.
pub fn patterns(exclude: &[String]) -> Gitignore {
    let mut builder = GitignoreBuilder::new("");
    for pattern in exclude {
        drop(builder.add_line(None, pattern));
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}

/// There is none if it leads nowhere, or to nothing that could be a manifest.
fn symlink(path: &Path, boundary: &Path) -> Option<Symlink> {
    let target = fs::canonicalize(path).ok()?;
    let name = display_name(path);
    let files = if !target.starts_with(boundary) {
        let may_matter =
            target.is_dir() || resolve_sinks::is_input_file(&path.file_name()?.to_string_lossy());
        may_matter.then_some(None)?
    } else if target.is_dir() {
        let entries = entries_below(&target, true, &[], &mut KrmIgnores::new(&target)).ok()?;
        let files = entries.iter().filter(|(kind, _)| kind.is_file());
        let inside = files.filter_map(|(_, file)| file.strip_prefix(&target).ok());
        Some(inside.map(|it| display_name(&path.join(it))).collect())
    } else {
        target.is_file().then(|| Some(vec![name.clone()]))?
    };
    Some(Symlink { name, files })
}
