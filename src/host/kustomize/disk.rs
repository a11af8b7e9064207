//! Reads what a kustomization names, and refuses what kustomize would refuse to read.

use std::io;

use rustc_hash::FxHashMap;

use super::kustomization::{FILE_NAMES, is_kustomization};
use super::workspace::Workspace;
use crate::host::paths::{file_name, joined, parent_directory};
use crate::object::File;

pub(crate) type ReadFile<'r> = dyn Fn(&str) -> io::Result<Vec<u8>> + Sync + 'r;

/// A file or a directory.
#[derive(Clone)]
pub(crate) struct Place {
    /// What findings call it.
    pub(crate) name: String,
    /// The same by whichever way it is reached.
    pub(crate) real: String,
}

pub(crate) struct Disk<'r> {
    read: &'r ReadFile<'r>,
    workspace: Option<&'r dyn Workspace>,
    /// The files that the caller has read already, by their real paths.
    walked: FxHashMap<String, File>,
    /// The real paths of the directories that were walked.
    roots: Vec<String>,
}

impl<'r> Disk<'r> {
    pub(crate) fn new(read: &'r ReadFile<'r>, workspace: Option<&'r dyn Workspace>) -> Self {
        Self {
            read,
            workspace,
            walked: FxHashMap::default(),
            roots: Vec::new(),
        }
    }

    /// Takes the files below `root`, and gives their places.
    pub(crate) fn add_walked(&mut self, root: &str, files: Vec<File>) -> Vec<Place> {
        // A walk follows no symlink, so only its root can have another path.
        let real_root = self.real_path(root).unwrap_or_else(|_| root.to_owned());
        let mut places = Vec::new();
        for file in files {
            let inside = file.name.strip_prefix(root).unwrap_or(&file.name);
            let real = joined(&real_root, inside.trim_start_matches('/'));
            places.push(Place {
                name: file.name.clone(),
                real: real.clone(),
            });
            self.walked.insert(real, file);
        }
        self.roots.push(real_root);
        places
    }

    /// Takes files that were named one by one, and gives their places.
    pub(crate) fn add_named(&mut self, files: Vec<File>) -> Vec<Place> {
        let mut places = Vec::new();
        for file in files {
            // A kustomization belongs to the directory that it is named in, even if it is a symlink.
            let real = if is_kustomization(&file.name) {
                self.real_path(parent_directory(&file.name))
                    .map(|directory| joined(&directory, file_name(&file.name)))
            } else {
                self.real_path(&file.name)
            };
            let real = real.unwrap_or_else(|_| file.name.clone());
            places.push(Place {
                name: file.name.clone(),
                real: real.clone(),
            });
            self.walked.insert(real, file);
        }
        places
    }

    /// True if a walk passed this file by.
    pub(crate) fn is_ignored(&self, name: &str) -> bool {
        self.real_path(name).is_ok_and(|real| {
            !self.walked.contains_key(&real) && self.roots.iter().any(|root| is_below(&real, root))
        })
    }

    pub(crate) fn real_path(&self, name: &str) -> io::Result<String> {
        match self.workspace {
            Some(workspace) => workspace.real_path(name),
            None => Ok(name.to_owned()),
        }
    }

    /// As in kustomize, `..` is applied to the real path, before any symlink in `path` is followed.
    pub(crate) fn place(&self, directory: &Place, path: &str) -> io::Result<Place> {
        let real = self.real_path(&joined(&directory.real, path))?;
        let name = match self.walked.get(&real) {
            Some(file) => file.name.clone(),
            None => joined(&directory.name, path),
        };
        Ok(Place { name, real })
    }

    /// The file that a kustomization in `directory` names. The error is the reason, as a clause.
    pub(crate) fn file_place(&self, directory: &Place, path: &str) -> Result<Place, String> {
        let place = self
            .place(directory, path)
            .map_err(|error| unreadable(path, &error))?;
        if is_below(&place.real, &directory.real) || self.builds_in_place(directory) {
            Ok(place)
        } else {
            Err(format!(
                "`{path}` is outside the kustomization's directory, which kustomize refuses"
            ))
        }
    }

    pub(crate) fn read(&self, place: &Place) -> Result<File, String> {
        if let Some(file) = self.walked.get(&place.real) {
            return Ok(file.clone());
        }
        match (self.read)(&place.real) {
            Ok(bytes) => Ok(File::new(&place.name, bytes)),
            Err(error) => Err(unreadable(&place.name, &error)),
        }
    }

    /// The kustomization file of a directory, if it has one.
    pub(crate) fn kustomization(&self, directory: &Place) -> Option<File> {
        FILE_NAMES
            .iter()
            .find_map(|name| self.read(&self.file_place(directory, name).ok()?).ok())
    }

    /// The user's own builder decides for itself what may be read.
    fn builds_in_place(&self, directory: &Place) -> bool {
        self.workspace
            .is_some_and(|workspace| workspace.path_in_place(&directory.real).is_some())
    }
}

fn unreadable(name: &str, error: &io::Error) -> String {
    format!("`{name}` cannot be read: {error}")
}

fn is_below(path: &str, directory: &str) -> bool {
    let inside = if directory.is_empty() {
        Some(path)
    } else {
        path.strip_prefix(directory)
            .and_then(|rest| rest.strip_prefix('/'))
    };
    inside.is_some_and(|inside| !inside.starts_with('/') && !inside.starts_with("../"))
}

/// True for what kustomize would download or clone. It only words a message: whatever this says, no
/// path of the user's gets into the copy.
pub(crate) fn is_remote(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    let host = path.split('/').next().unwrap_or_default();
    path.contains("://") || host.starts_with("github.com") || host.contains(['@', ':'])
}
