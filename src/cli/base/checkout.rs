//! The files of a commit, in a private directory.
//!
//! They are written as Git stores them, since a checkout by Git would run the repository's filters.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, bail, ensure};
use resolve_sinks::MAX_INPUT_BYTES;

use super::paths::real;
use crate::cli::git::{self, Entry, Mode};
use crate::cli::interrupt;
use crate::cli::scratch::Scratch;

/// No builder takes a larger file that is not a manifest. Such a file gets its size, but not its bytes.
const LARGEST_OTHER_FILE: u64 = 8 << 20;
const BATCH_BYTES: u64 = 32 << 20;

/// The copy of a path is that whole path below the directory, so that relative paths mean the same.
pub struct Checkout {
    scratch: Scratch,
    /// The real paths of the submodules that may differ from the work tree's, and could not be read.
    pub unread_submodules: Vec<PathBuf>,
}

impl Checkout {
    pub fn of(root: &Path, commit: &str) -> Result<Self> {
        let mut checkout = Self {
            scratch: Scratch::with(&[]).context("cannot make a temporary directory")?,
            unread_submodules: Vec::new(),
        };
        let mut symlinks = Vec::new();
        checkout.add_repository(root, commit, &mut symlinks)?;
        // These come last, so that nothing is written through one.
        for (path, target) in symlinks {
            let is_into_work_tree = target.starts_with(root);
            let target = if is_into_work_tree {
                checkout.copy_of(&target)
            } else {
                target
            };
            symlink(&target, &path)?;
        }
        Ok(checkout)
    }

    pub fn copy_of(&self, real: &Path) -> PathBuf {
        let names = real
            .components()
            .filter(|it| matches!(it, Component::Normal(_)));
        self.scratch.path().join(names.collect::<PathBuf>())
    }

    /// The copy of a directory, which the commit need not have.
    pub fn directory(&self, original: &Path) -> Result<PathBuf> {
        let copy = real(&self.copy_of(original));
        ensure!(
            copy.starts_with(self.scratch.path()),
            "there, {} is a symlink that leads out of the repository",
            original.display()
        );
        fs::create_dir_all(&copy).context("the working directory is no directory there")?;
        Ok(copy)
    }

    fn add_repository(
        &mut self,
        root: &Path,
        commit: &str,
        symlinks: &mut Vec<(PathBuf, PathBuf)>,
    ) -> Result<()> {
        let (mut tree, index) = (git::tree(root, commit)?, git::index(root)?);
        let index: HashMap<&str, &Entry> = index.iter().map(|it| (&*it.path, it)).collect();
        // What a sparse checkout leaves out has not been removed.
        let is_left_out = |path: &str| {
            index.get(path).is_some_and(|it| it.is_sparse) && !root.join(path).exists()
        };
        tree.retain(|it| is_copied(&it.path) && !is_left_out(&it.path));
        let (submodules, files): (Vec<&Entry>, _) =
            tree.iter().partition(|it| it.mode == Mode::Submodule);
        if let Some(lacking) = files.iter().find(|it| it.size.is_none()) {
            bail!(
                "this partial clone lacks its {}, and nothing is fetched here; `git diff --stat {commit}` fetches what is needed",
                lacking.path
            );
        }
        let copy = self.copy_of(root);
        fs::create_dir_all(&copy)?;
        // It marks the root. Git stops at it, and finds no repository.
        fs::write(copy.join(".git"), "")?;
        write_all(root, &files, &copy, symlinks)?;

        let is_new = |it: &&Entry| {
            it.mode == Mode::Submodule && submodules.iter().all(|old| old.path != it.path)
        };
        let new = index
            .values()
            .copied()
            .filter(is_new)
            .map(|it| root.join(&it.path));
        self.unread_submodules
            .extend(new.filter(|it| !it.join(".git").exists()));
        for submodule in submodules {
            let inner = root.join(&submodule.path);
            let is_checked_out = inner.join(".git").exists();
            let is_same = index
                .get(&*submodule.path)
                .is_some_and(|it| it.id == submodule.id);
            fs::create_dir_all(copy.join(&submodule.path))?;
            if is_checked_out && git::commit(&inner, &submodule.id).is_some() {
                self.add_repository(&inner, &submodule.id, symlinks)
                    .with_context(|| format!("in the submodule {}", submodule.path))?;
            } else if is_checked_out || !is_same {
                self.unread_submodules.push(inner);
            }
        }
        Ok(())
    }
}

/// Git would not check out a path that leaves its directory. A `.gitignore` hides nothing that is tracked.
fn is_copied(path: &str) -> bool {
    let is_name = |part| matches!(part, Component::Normal(it) if !it.eq_ignore_ascii_case(".git"));
    Path::new(path).components().all(is_name) && !Path::new(path).ends_with(".gitignore")
}

fn write_all(
    root: &Path,
    files: &[&Entry],
    copy: &Path,
    symlinks: &mut Vec<(PathBuf, PathBuf)>,
) -> io::Result<()> {
    let mut directories: Vec<_> = files
        .iter()
        .flat_map(|it| Path::new(&it.path).parent())
        .collect();
    directories.dedup();
    for directory in directories {
        fs::create_dir_all(copy.join(directory))?;
    }
    let (files, too_large): (Vec<&Entry>, _) = files.iter().partition(|it| may_be_read(it));
    for entry in too_large {
        fs::File::create(copy.join(&entry.path))?.set_len(size(entry))?;
    }
    let mut bytes_in_batch = 0;
    let fits = |last: &&Entry, next: &&Entry| {
        bytes_in_batch += size(last);
        let fits = bytes_in_batch + size(next) <= BATCH_BYTES;
        bytes_in_batch *= u64::from(fits);
        fits
    };
    for batch in files.chunk_by(fits) {
        git::read_blobs(root, batch, |entry, bytes| {
            interrupt::check()?;
            let path = copy.join(&entry.path);
            if entry.mode == Mode::Symlink {
                symlinks.push((path, PathBuf::from(&*String::from_utf8_lossy(bytes))));
                return Ok(());
            }
            fs::write(&path, bytes)?;
            #[cfg(unix)]
            if entry.mode == Mode::Executable {
                fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
            }
            Ok(())
        })?;
    }
    Ok(())
}

fn size(entry: &Entry) -> u64 {
    entry.size.unwrap_or_default()
}

fn may_be_read(entry: &Entry) -> bool {
    let name = entry.path.rsplit('/').next().unwrap_or_default();
    let is_manifest = resolve_sinks::is_input_file(name);
    size(entry) <= LARGEST_OTHER_FILE || (is_manifest && size(entry) <= MAX_INPUT_BYTES as u64)
}

fn symlink(target: &Path, path: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, path);
    // Git does the same where there are no symlinks.
    #[cfg(not(unix))]
    fs::write(path, target.as_os_str().as_encoded_bytes())
}
