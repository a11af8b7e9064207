//! What the caller does for us: it reads files, and runs the builders.

use std::io;

use crate::object::File;

/// A program that turns files into objects.
#[derive(Debug, Clone, Copy)]
pub enum Builder<'b> {
    /// `kustomize build`, for the directory.
    Kustomize,
    /// `helm template`, with these arguments. Their paths are relative to the directory.
    Helm(&'b [String]),
}

/// The disk and the builders.
///
/// Directories are separated by `/`. The methods are called from several threads at once. As they
/// stand, they describe a workspace that holds nothing.
pub trait Workspace: Sync {
    /// The content of a file.
    fn read(&self, _name: &str) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::NotFound.into())
    }

    /// The absolute path of a regular file or a directory, with no symlink in it.
    fn real_path(&self, name: &str) -> io::Result<String> {
        Ok(name.to_owned())
    }

    /// The manifests that lie directly in the directories above this one, as far as its repository goes.
    fn files_above(&self, _directory: &str) -> Vec<File> {
        Vec::new()
    }

    /// The real path of the root of the Git repository that holds this real path.
    fn repository_of(&self, _real_path: &str) -> Option<String> {
        None
    }

    /// The URLs of the remotes of the repository with this root.
    fn remotes(&self, _root: &str) -> Vec<String> {
        Vec::new()
    }

    /// Writes `files` into an empty directory, and gives what the builder prints for it. If there is
    /// no such builder, the error's kind is `NotFound`.
    fn build(&self, _builder: Builder<'_>, _files: &[File]) -> io::Result<Vec<u8>> {
        Err(io::Error::new(
            io::ErrorKind::NotFound,
            "there is no builder",
        ))
    }

    /// A relative path to this real one, from the directory that [`build`](Self::build) makes.
    ///
    /// With one, an overlay that needs more than a safe copy holds is built where it is, so it may
    /// read, fetch and run whatever the builder allows.
    fn path_in_place(&self, _real_path: &str) -> Option<String> {
        None
    }
}

/// A workspace for files that are only in memory.
pub struct InMemory;

impl Workspace for InMemory {}
