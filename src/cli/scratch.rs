//! A private directory for a builder to work in.

use std::path::{Path, PathBuf};
use std::{fs, io};

use resolve_sinks::File;
use tempfile::TempDir;

use super::interrupt::Delay;

/// It is removed when dropped, and a signal waits for that.
pub struct Scratch {
    real_path: PathBuf,
    // Fields are dropped in this order.
    _directory: TempDir,
    _delay: Delay,
}

impl Scratch {
    pub fn with(files: &[File]) -> io::Result<Self> {
        let delay = Delay::start()?;
        let mut builder = tempfile::Builder::new();
        // The manifests may hold Secrets.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let directory = builder.prefix("resolve-sinks-").tempdir()?;
        for file in files {
            let path = directory.path().join(&file.name);
            fs::create_dir_all(path.parent().unwrap_or(directory.path()))?;
            fs::write(path, &file.bytes)?;
        }
        Ok(Self {
            real_path: fs::canonicalize(directory.path())?,
            _directory: directory,
            _delay: delay,
        })
    }

    pub fn path(&self) -> &Path {
        &self.real_path
    }

    /// A builder's message without the directory's random name, which means nothing to the user.
    pub fn unnamed_in(&self, message: &str) -> String {
        message.replace(&format!("{}/", self.real_path.display()), "")
    }
}
