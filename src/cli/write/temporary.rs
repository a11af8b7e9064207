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
    swap_in_two_steps(temporary, path)
}

/// For a file system that cannot swap in one step, such as NFS.
fn swap_in_two_steps(temporary: &mut TempPath, path: &Path) -> io::Result<()> {
    let link_or_copy =
        |to: &Path| fs::hard_link(path, to).or_else(|_| fs::copy(path, to).map(drop));
    let old = builder().make_in(directory_of(path), link_or_copy)?;
    fs::rename(&temporary, path)?;
    *temporary = old.into_temp_path();
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ways_of_swapping_keep_both_files() {
        for swap in [swap, swap_in_two_steps] {
            let directory = tempfile::tempdir().unwrap();
            let path = directory.path().join("a.yaml");
            fs::write(&path, "old").unwrap();
            let mut temporary = beside(&path, b"new").unwrap();
            swap(&mut temporary, &path).unwrap();
            assert_eq!(fs::read(&path).unwrap(), b"new");
            assert_eq!(fs::read(&temporary).unwrap(), b"old");
        }
    }
}
