//! What `--base` names, and where it has each path of the work tree.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Result, anyhow, bail};

use super::paths::{is_downward, real, relative};
use crate::cli::git;

pub enum Base {
    /// A commit of the repository with this real root.
    Revision { root: PathBuf, commit: String },
    /// A directory that stands for the working directory.
    Mirror(PathBuf),
    /// A directory or a file that stands for the only PATH.
    Twin { twin: PathBuf, of: PathBuf },
}

impl Base {
    pub fn named(name: &str, paths: &[PathBuf]) -> Result<Self> {
        let revision = Self::revision(name, &paths[0]);
        match (revision, Path::new(name).exists()) {
            (Ok(_), true) => bail!(
                "`--base {name}` is both a revision and a path; write `{name}~0` for the revision, or `./{name}` for the path"
            ),
            (_, true) => Ok(Self::directory(name.into(), paths)),
            (revision, false) => revision,
        }
    }

    fn revision(name: &str, path: &Path) -> Result<Self> {
        let real_path = real(path);
        let Some(root) = git::root_of(&real_path) else {
            bail!(
                "the base `{name}` is no directory, and cannot be a revision, since `{}` is not in a Git repository",
                path.display()
            );
        };
        if let Some(commit) = git::commit(root, name) {
            let root = root.to_owned();
            return Ok(Self::Revision { root, commit });
        }
        let is_shallow = git::is_shallow(root).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                anyhow!("cannot read the base `{name}`: git is not installed")
            }
            _ => anyhow!(
                "cannot read the base `{name}`: {}",
                error.to_string().trim()
            ),
        })?;
        match is_shallow {
            true => bail!(
                "the base `{name}` is neither a directory nor a commit of this shallow clone; fetch it, as with `git fetch --unshallow`, or `fetch-depth: 0` for actions/checkout"
            ),
            false => bail!(
                "the base `{name}` is neither a directory nor a commit of this repository; check its spelling, or fetch it"
            ),
        }
    }

    /// `--base ../old deploy` and `--base old new` are told apart by what the directory holds.
    fn directory(base: PathBuf, paths: &[PathBuf]) -> Self {
        let [path] = paths else {
            return Self::Mirror(base);
        };
        let in_common = |other: &Path| names_in(&base).intersection(&names_in(other)).count();
        let way = relative(&real(".".as_ref()), &real(path));
        let is_mirror = is_downward(&way)
            && (base.join(&way).exists() || in_common(".".as_ref()) > in_common(path));
        match is_mirror {
            true => Self::Mirror(base),
            false => Self::Twin {
                twin: base,
                of: path.clone(),
            },
        }
    }

    /// A spelling of the path that does not lead back into the work tree when it is used in the base.
    pub fn respelt(&self, path: &Path) -> PathBuf {
        let here = real(".".as_ref());
        let Some(root) = self.root().filter(|root| real(path).starts_with(root)) else {
            return path.to_owned();
        };
        match is_downward(path) && here.starts_with(root) {
            true => path.to_owned(),
            false => relative(&here, &real(path)),
        }
    }

    /// The real path of the directory that it is the base of, if paths are the same in both.
    fn root(&self) -> Option<PathBuf> {
        match self {
            Self::Revision { root, .. } => Some(root.clone()),
            Self::Mirror(_) => Some(real(".".as_ref())),
            Self::Twin { .. } => None,
        }
    }

    /// What the base calls a respelt path. There is none for one outside the tree that it is the base of.
    pub fn own(&self, path: &Path) -> Option<PathBuf> {
        let Self::Twin { twin, of } = self else {
            return real(path)
                .starts_with(self.root()?)
                .then(|| path.to_owned());
        };
        let mut own = twin.clone();
        own.extend(real(path).strip_prefix(real(of)).ok()?);
        Some(own)
    }
}

fn names_in(directory: &Path) -> HashSet<OsString> {
    let entries = fs::read_dir(directory).into_iter().flatten().flatten();
    entries.map(|it| it.file_name()).collect()
}
