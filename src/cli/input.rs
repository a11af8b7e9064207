//! Reads stdin and files, within the limit on input.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use resolve_sinks::{Code, File, Input, MAX_INPUT_BYTES};

use super::write::is_leftover;

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// The path with `/` between its parts and no `.` among them.
fn display_name(path: &Path) -> String {
    let tidy: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
    tidy.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

#[derive(Default)]
pub struct Walked {
    pub inputs: Vec<Input>,
    /// Where each file was read from, by its name.
    pub paths: HashMap<String, PathBuf>,
    /// Temporary files of a run that was killed.
    pub leftovers: Vec<PathBuf>,
}

#[derive(Default)]
pub struct Reader {
    bytes_read: AtomicUsize,
}

impl Reader {
    fn spend(&self, bytes: usize, name: &str) -> Result<()> {
        let bytes = bytes.min(MAX_INPUT_BYTES + 1);
        if self.bytes_read.fetch_add(bytes, Ordering::Relaxed) + bytes > MAX_INPUT_BYTES {
            bail!(
                "{}: with {name}, the input is over the limit of {} MiB; run on less at a time, or list large files in .krmignore",
                Code::InputTooLarge,
                MAX_INPUT_BYTES >> 20
            );
        }
        Ok(())
    }

    /// `expected` is paid for first, so that a huge file is refused unread.
    fn read(&self, from: impl Read, expected: usize, name: String) -> Result<File> {
        self.spend(expected, &name)?;
        let mut bytes = Vec::with_capacity(expected + 1);
        from.take(MAX_INPUT_BYTES as u64 + 1)
            .read_to_end(&mut bytes)
            .with_context(|| format!("cannot read {name}"))?;
        self.spend(bytes.len().saturating_sub(expected), &name)?;
        Ok(File::new(name, bytes))
    }

    pub fn stdin(&self) -> Result<File> {
        self.read(io::stdin().lock(), 0, "<stdin>".to_owned())
    }

    pub fn file(&self, path: &Path) -> Result<File> {
        let name = display_name(path);
        let file = fs::File::open(path).with_context(|| format!("cannot read {name}"))?;
        let size =
            file.metadata().map_or(0, |metadata| usize::try_from(metadata.len()).unwrap_or(usize::MAX));
        self.read(file, size, name)
    }

    /// Each directory is an input, and the files together are one.
    pub fn walk(&self, paths: &[PathBuf]) -> Result<Walked> {
        let mut walked = Walked::default();
        if paths.iter().any(|path| is_stdin(path)) {
            walked.inputs.push(Input::Stream(self.stdin()?));
        }
        let mut loose = Vec::new();
        for path in without_overlaps(paths.iter().filter(|path| !is_stdin(path)))? {
            if path.is_dir() {
                let files = self.files(files_below(path, &mut walked.leftovers)?, &mut walked)?;
                walked.inputs.push(Input::Directory(display_name(path), files));
            } else {
                loose.push(path.clone());
            }
        }
        if !loose.is_empty() {
            let files = self.files(loose, &mut walked)?;
            walked.inputs.push(Input::Files(files));
        }
        Ok(walked)
    }

    fn files(&self, paths: Vec<PathBuf>, walked: &mut Walked) -> Result<Vec<File>> {
        let files: Vec<File> =
            paths.par_iter().with_min_len(32).map(|path| self.file(path)).collect::<Result<_>>()?;
        walked.paths.extend(files.iter().map(|file| file.name.clone()).zip(paths));
        Ok(files)
    }
}

/// Leaves out a path that another one covers, so that no file is planned twice.
fn without_overlaps<'p>(paths: impl Iterator<Item = &'p PathBuf>) -> Result<Vec<&'p PathBuf>> {
    let real = paths.map(|path| {
        // A pipe such as `<(…)` has no real path, but can be read.
        let real = fs::canonicalize(path).or_else(|_| fs::metadata(path).map(|_| path.clone()));
        Ok((real.with_context(|| format!("cannot read {}", path.display()))?, path))
    });
    let mut real: Vec<(PathBuf, &PathBuf)> = real.collect::<Result<_>>()?;
    real.sort();
    real.dedup_by(|(inner, _), (outer, _)| inner.starts_with(outer));
    Ok(real.into_iter().map(|(_, path)| path).collect())
}

fn files_below(directory: &Path, leftovers: &mut Vec<PathBuf>) -> Result<Vec<PathBuf>> {
    let mut walk = ignore::WalkBuilder::new(directory);
    // Only what is committed counts, so that every machine sees the same files.
    walk.standard_filters(false)
        .parents(true)
        .git_ignore(true)
        .require_git(false)
        .add_custom_ignore_filename(".krmignore");
    walk.filter_entry(|entry| entry.file_name() != ".git");
    let mut files = Vec::new();
    for entry in walk.build() {
        let entry = entry.with_context(|| format!("cannot list {}", directory.display()))?;
        let name = entry.file_name().to_string_lossy();
        if !entry.file_type().is_some_and(|kind| kind.is_file()) {
            continue;
        }
        if resolve_sinks::is_input_file(&name) {
            files.push(entry.into_path());
        } else if is_leftover(&name) {
            leftovers.push(entry.into_path());
        }
    }
    Ok(files)
}
