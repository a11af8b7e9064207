//! Replaces files so that a failure or a kill leaves each one whole.

use std::collections::HashMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use resolve_sinks::Change;
use tempfile::TempPath;

const TEMPORARY_PREFIX: &str = ".resolve-sinks-";
const TEMPORARY_SUFFIX: &str = ".partial";

pub fn is_leftover(file_name: &str) -> bool {
    file_name.starts_with(TEMPORARY_PREFIX) && file_name.ends_with(TEMPORARY_SUFFIX)
}

/// Writes every new file beside its old one, and only then renames them into place.
pub fn replace_all(
    changes: &[Change],
    paths: &HashMap<String, PathBuf>,
    leftovers: &[PathBuf],
) -> Result<()> {
    leftovers
        .iter()
        .for_each(|leftover| drop(fs::remove_file(leftover)));
    let prepared = changes.par_iter().map(|change| {
        let path = paths
            .get(&change.name)
            .map_or(Path::new(&change.name), PathBuf::as_path);
        prepare(change, path).with_context(|| {
            format!(
                "no file was changed, because {} cannot be written",
                change.name
            )
        })
    });
    let prepared: Vec<(TempPath, PathBuf)> = prepared.collect::<Result<_>>()?;

    let mut replaced: Vec<(PathBuf, &Change)> = Vec::new();
    for ((temporary, path), change) in prepared.into_iter().zip(changes) {
        if let Err(error) = temporary.persist(&path) {
            let undo = |(path, change): &(PathBuf, &Change)| -> Result<()> {
                Ok(beside(path, &change.old_bytes())?.persist(path)?)
            };
            let outcome = match replaced.iter().map(undo).filter(Result::is_err).count() {
                0 => "no file was changed",
                _ => "some files were changed, and the next run will finish the rest",
            };
            return Err(error.error)
                .with_context(|| format!("{outcome}, because {} cannot be replaced", change.name));
        }
        replaced.push((path, change));
    }
    Ok(())
}

fn prepare(change: &Change, path: &Path) -> Result<(TempPath, PathBuf)> {
    // A symlink that was named on the command line stays one.
    let path = fs::canonicalize(path)?;
    if fs::metadata(&path)?.permissions().readonly() {
        bail!("it is read-only; make it writable");
    }
    if fs::read(&path)? != change.old_bytes() {
        bail!("something else changed it during this run; run again");
    }
    Ok((beside(&path, &change.new_bytes())?, path))
}

/// A temporary file in the directory of `path`, with its mode and, if we may, its owner.
fn beside(path: &Path, bytes: &[u8]) -> Result<TempPath> {
    let metadata = fs::metadata(path)?;
    let directory = path.parent().unwrap_or(Path::new("."));
    let (mut file, temporary) = tempfile::Builder::new()
        .prefix(TEMPORARY_PREFIX)
        .suffix(TEMPORARY_SUFFIX)
        .tempfile_in(directory)?
        .into_parts();
    file.write_all(bytes)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        drop(fchown(&file, Some(metadata.uid()), Some(metadata.gid())));
    }
    file.set_permissions(metadata.permissions())?;
    file.sync_all()?;
    Ok(temporary)
}
