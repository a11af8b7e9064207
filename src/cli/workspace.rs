//! The disk and the builders, for the library.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use resolve_sinks::{Builder, File, Workspace};

use super::builders::Builders;
use super::git;
use super::input::{Reader, display_name};

pub struct LocalWorkspace<'r> {
    pub builders: Builders,
    pub reader: &'r Reader,
    /// The root of a revision's copy, and that of the repository that it was made from.
    pub copy: Option<(PathBuf, PathBuf)>,
}

impl Workspace for LocalWorkspace<'_> {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        match self.reader.file(name.as_ref()) {
            Ok(file) => Ok(file.bytes),
            Err(error) => Err(io::Error::other(error.root_cause().to_string())),
        }
    }

    fn real_path(&self, name: &str) -> io::Result<String> {
        let real = fs::canonicalize(Path::new(".").join(name))?;
        // Reading a pipe or a device might never end.
        if real.is_file() || real.is_dir() {
            Ok(display_name(&real))
        } else {
            Err(io::Error::other("it is not a regular file"))
        }
    }

    fn files_above(&self, directory: &str) -> Vec<File> {
        let mut files = Vec::new();
        for above in directories_above(directory) {
            let entries = fs::read_dir(Path::new(".").join(above))
                .into_iter()
                .flatten()
                .flatten();
            for entry in entries {
                if entry.file_type().is_ok_and(|kind| kind.is_file())
                    && resolve_sinks::is_input_file(&entry.file_name().to_string_lossy())
                    && let Ok(file) = self.reader.file(&entry.path())
                {
                    files.push(file);
                }
            }
        }
        files
    }

    fn repository_of(&self, real_path: &str) -> Option<String> {
        git::root_of(real_path.as_ref()).map(display_name)
    }

    fn remotes(&self, root: &str) -> Vec<String> {
        let original = self.copy.as_ref().and_then(|(copy, original)| {
            Some(original.join(Path::new(root).strip_prefix(copy).ok()?))
        });
        git::remotes(original.as_deref().unwrap_or(root.as_ref()))
    }

    fn build(&self, builder: Builder<'_>, files: &[File]) -> io::Result<Vec<u8>> {
        self.builders.build(builder, files)
    }

    fn path_in_place(&self, real_path: &str) -> Option<String> {
        self.builders.path_in_place(real_path)
    }
}

/// Those up to the root of the Git repository. Outside one, those that the path passes through.
fn directories_above(directory: &str) -> Vec<PathBuf> {
    let mut path = PathBuf::from(directory);
    let real = fs::canonicalize(Path::new(".").join(&path)).unwrap_or_default();
    let is_downward = path
        .components()
        .all(|part| matches!(part, Component::Normal(_)));
    let levels = match real
        .ancestors()
        .position(|above| above.join(".git").exists())
    {
        Some(levels) => levels,
        None if is_downward => path.components().count(),
        None => 0,
    };
    let mut directories = Vec::new();
    for _ in 0..levels {
        if path.file_name().is_some() {
            path.pop();
        } else {
            path.push("..");
        }
        directories.push(path.clone());
    }
    directories
}
