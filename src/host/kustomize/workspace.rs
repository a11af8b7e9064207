//! What the caller does for us, so that overlays can be built.

use std::io;

use crate::object::File;

/// The disk and the builder that [`run_files_in`](crate::run_files_in) needs for kustomize overlays.
///
/// Directories are separated by `/`. The methods are called from several threads at once.
pub trait Workspace: Sync {
    /// The absolute path of a regular file or a directory, with no symlink in it.
    fn real_path(&self, name: &str) -> io::Result<String>;

    /// The files that lie directly in the directories above this one, as far as its repository goes.
    /// A mapping is looked for among them.
    fn files_above(&self, directory: &str) -> Vec<File>;

    /// Writes `files` into an empty directory, and gives what `kustomize build` prints for it.
    fn build(&self, files: &[File]) -> io::Result<Vec<u8>>;

    /// A relative path to this real one, from the directory that [`build`](Self::build) makes.
    ///
    /// With one, an overlay that needs more than a safe copy holds is built where it is, so it may
    /// read, fetch and run whatever the builder allows. By default it goes without.
    fn path_in_place(&self, _real_path: &str) -> Option<String> {
        None
    }
}
