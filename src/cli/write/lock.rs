//! Makes runs that could write the same file take turns.
//!
//! The locks are on directories, so they leave no file behind and end with the process. A run locks
//! the directory that holds all its PATHs, and shares a lock on each one above. So it waits for a run
//! further up or down the tree, and not for one beside it.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use crate::cli::output::note;

/// It is released when dropped.
#[derive(Default)]
pub struct Lock {
    _above: Vec<File>,
    own: Option<File>,
}

impl Lock {
    /// Take it before reading, so that a run that waited sees what the other wrote.
    pub fn wait_for(paths: &[PathBuf]) -> Self {
        let Some(own) = common_directory(paths) else {
            return Self::default();
        };
        // Every run locks from the root down, so no two wait for each other.
        let above: Vec<&Path> = own.ancestors().skip(1).collect();
        let above = above
            .into_iter()
            .rev()
            .filter_map(|directory| lock(directory, File::try_lock_shared, File::lock_shared));
        Self {
            _above: above.collect(),
            own: lock(&own, File::try_lock, File::lock),
        }
    }

    /// Some systems cannot lock a directory. There, a run that meets another's write refuses.
    pub fn is_held(&self) -> bool {
        self.own.is_some()
    }
}

fn lock(
    directory: &Path,
    at_once: fn(&File) -> Result<(), TryLockError>,
    waiting: fn(&File) -> io::Result<()>,
) -> Option<File> {
    let file = File::open(directory).ok()?;
    match at_once(&file) {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => {
            let directory = directory.display();
            note(&format!("waiting for another run to unlock {directory}"));
            waiting(&file).ok()?;
        }
        Err(TryLockError::Error(_)) => return None,
    }
    Some(file)
}

/// A path that does not exist is left for the walk to report.
fn common_directory(paths: &[PathBuf]) -> Option<PathBuf> {
    let real: Vec<PathBuf> = paths.iter().flat_map(fs::canonicalize).collect();
    let holds_all =
        |above: &&Path| real.iter().all(|path| path.starts_with(above)) && above.is_dir();
    real.first()?.ancestors().find(holds_all).map(PathBuf::from)
}
