//! A temporary file beside the one that it will replace.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use tempfile::{Builder, TempPath};

const PREFIX: &str = ".resolve-sinks-";
const SUFFIX: &str = ".partial";

pub fn is_leftover(file_name: &str) -> bool {
    file_name.starts_with(PREFIX) && file_name.ends_with(SUFFIX)
}

fn builder() -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix(PREFIX).suffix(SUFFIX);
    builder
}

fn directory_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new("."))
}

/// A temporary file in the directory of `path`, with its mode and, if we may, its owner.
pub fn beside(path: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    let metadata = fs::metadata(path)?;
    let (mut file, temporary) = builder().tempfile_in(directory_of(path))?.into_parts();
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

/// Makes the two files change places. Unlike a rename, this destroys neither.
pub fn swap(temporary: &mut TempPath, path: &Path) -> io::Result<()> {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        if renameat_with(CWD, &**temporary, CWD, path, RenameFlags::EXCHANGE).is_ok() {
            return Ok(());
        }
    }
    swap_by_moving(temporary, path)
}

/// For a file system that cannot swap in one step, such as NFS. A rename over `path` would destroy
/// a save of that instant, so the old file moves out first, to a name that no later run deletes.
fn swap_by_moving(temporary: &mut TempPath, path: &Path) -> io::Result<()> {
    let old = temporary.with_extension("saved");
    fs::rename(path, &old)?;
    // A link fails if an editor has taken the name meanwhile. Some file systems have no links.
    let placed = fs::hard_link(&temporary, path).or_else(|error| match path.exists() {
        true => Err(error),
        false => fs::rename(&temporary, path),
    });
    match placed.is_ok() || path.exists() {
        true => fs::rename(&old, &temporary)?,
        false => fs::rename(&old, path)?,
    }
    placed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ways_of_swapping_keep_both_files() {
        for swap in [swap, swap_by_moving] {
            let directory = tempfile::tempdir().unwrap();
            let path = directory.path().join("a.yaml");
            fs::write(&path, "old").unwrap();
            let mut temporary = beside(&path, b"new").unwrap();
            swap(&mut temporary, &path).unwrap();
            assert_eq!(fs::read(&path).unwrap(), b"new");
            assert_eq!(fs::read(&temporary).unwrap(), b"old");
            assert_eq!(fs::read_dir(&directory).unwrap().count(), 2);
        }
    }
}
