//! The files of a run by their real paths, and those beyond them that a kustomization or a chart names.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashSet;

use super::paths::{KUSTOMIZATION_FILES, file_name, is_below, joined, parent_directory};
use super::workspace::Workspace;
use crate::object::File;

/// A file or a directory.
#[derive(Clone, Default)]
pub(crate) struct Place {
    /// What findings call it.
    pub(crate) name: String,
    /// The same by whichever way it is reached.
    pub(crate) real: String,
}

impl Place {
    pub(crate) fn parent(&self) -> Self {
        Self {
            name: parent_directory(&self.name).to_owned(),
            real: parent_directory(&self.real).to_owned(),
        }
    }
}

struct Listed {
    name: String,
    /// Absent if it is to be read when it is needed.
    bytes: Option<Vec<u8>>,
}

/// A directory that was walked.
struct Root {
    place: Place,
    /// The real path of its Git repository.
    repository: Option<String>,
}

pub(crate) struct Disk<'w> {
    pub(crate) workspace: &'w dyn Workspace,
    listed: BTreeMap<String, Listed>,
    roots: Vec<Root>,
    /// The real paths of the files that were read on demand.
    visited: Mutex<FxHashSet<String>>,
}

impl<'w> Disk<'w> {
    pub(crate) fn new(workspace: &'w dyn Workspace) -> Self {
        Self {
            workspace,
            listed: BTreeMap::new(),
            roots: Vec::new(),
            visited: Mutex::default(),
        }
    }

    /// Takes note of a directory that was walked.
    pub(crate) fn add_root(&mut self, name: &str) -> Place {
        let place = self.place_of(name);
        self.roots.push(Root {
            repository: self.workspace.repository_of(&place.real),
            place: place.clone(),
        });
        place
    }

    /// Takes note of a file below `root`. A walk follows no symlink, so only its root can have another path.
    pub(crate) fn add_walked(&mut self, root: &Place, name: &str) -> Place {
        let inside = name.strip_prefix(&root.name).unwrap_or(name);
        self.add(name, joined(&root.real, inside.trim_start_matches('/')))
    }

    /// Takes note of a file that is a PATH. It belongs to the directory that it is named in, even if it is a symlink.
    pub(crate) fn add_named(&mut self, name: &str) -> Place {
        let directory = self.place_of(parent_directory(name));
        self.add(name, joined(&directory.real, file_name(name)))
    }

    fn add(&mut self, name: &str, real: String) -> Place {
        let name = name.to_owned();
        let listed = Listed {
            name: name.clone(),
            bytes: None,
        };
        self.listed.insert(real.clone(), listed);
        Place { name, real }
    }

    /// Saves reading a listed file again.
    pub(crate) fn keep(&mut self, place: &Place, file: File) {
        if let Some(listed) = self.listed.get_mut(&place.real) {
            listed.bytes = Some(file.bytes);
        }
    }

    pub(crate) fn place_of(&self, name: &str) -> Place {
        let real = self.workspace.real_path(name);
        Place {
            name: name.to_owned(),
            real: real.unwrap_or_else(|_| name.to_owned()),
        }
    }

    /// The listed files below a directory, in order, each with its path from there.
    pub(crate) fn below<'d>(
        &'d self,
        directory: &Place,
    ) -> impl Iterator<Item = (&'d str, Place)> + use<'d> {
        let mut prefix = directory.real.clone();
        prefix.extend((!prefix.is_empty()).then_some('/'));
        let rest = self.listed.range(prefix.clone()..);
        rest.map_while(move |(real, listed)| {
            let place = Place {
                name: listed.name.clone(),
                real: real.clone(),
            };
            Some((real.strip_prefix(&prefix)?, place))
        })
    }

    /// The place of this real path, if it is a listed file or a directory with some.
    pub(crate) fn listed(&self, real: &str) -> Option<Place> {
        let mut place = Place {
            name: String::new(),
            real: real.to_owned(),
        };
        if let Some(listed) = self.listed.get(real) {
            place.name.clone_from(&listed.name);
            return Some(place);
        }
        let (inside, file) = self.below(&place).next()?;
        let name = file.name.strip_suffix(inside)?;
        place.name = name.trim_end_matches('/').to_owned();
        // A kustomization that is named stands for its directory.
        let is_listed = |name: &&str| self.listed.contains_key(&joined(real, name));
        (self.is_walked(real) || KUSTOMIZATION_FILES.iter().any(is_listed)).then_some(place)
    }

    fn is_walked(&self, real: &str) -> bool {
        self.root_of(real).is_some()
    }

    /// The real path of the walked directory that holds this one.
    pub(crate) fn root_of(&self, real: &str) -> Option<&str> {
        let mut roots = self.roots.iter().map(|root| root.place.real.as_str());
        roots.find(|root| *root == real || is_below(real, root))
    }

    /// True if this real path is in a walked directory, or in the repository of one.
    pub(crate) fn is_in_reach(&self, real: &str) -> bool {
        self.is_walked(real) || self.repository_of(real).is_some()
    }

    /// True if a walk passed this file by.
    pub(crate) fn is_ignored(&self, name: &str) -> bool {
        let real = self.place_of(name).real;
        !self.listed.contains_key(&real) && self.is_walked(&real)
    }

    /// True if the run has read the file at this real path, or will.
    pub(crate) fn has_read(&self, real: &str) -> bool {
        let visited = self.visited.lock().unwrap_or_else(PoisonError::into_inner);
        self.listed.contains_key(real) || visited.contains(real)
    }

    /// The real path of the Git repository that holds this one.
    pub(crate) fn repository_of(&self, real: &str) -> Option<&str> {
        let repositories = self.roots.iter().filter_map(|it| it.repository.as_deref());
        let around = repositories.filter(|root| *root == real || is_below(real, root));
        around.max_by_key(|root| root.len())
    }

    /// As in kustomize, `..` is applied to the real path, before any symlink in `path` is followed.
    /// Nothing leads out of a Git repository, unless the user's own builder is to decide that.
    pub(crate) fn place(&self, directory: &Place, path: &str) -> io::Result<Place> {
        let real = self.workspace.real_path(&joined(&directory.real, path))?;
        if self.repository_of(&directory.real).is_some()
            && self.repository_of(&real).is_none()
            && !self.builds_in_place(directory)
        {
            return Err(io::Error::other("it is outside the repository"));
        }
        // A checkout in CI keeps its token there.
        if real.split('/').any(|it| it == ".git") {
            return Err(io::Error::other("it is one of Git's own files"));
        }
        let name = match self.listed.get(&real) {
            Some(listed) => listed.name.clone(),
            None => joined(&directory.name, path),
        };
        Ok(Place { name, real })
    }

    /// The error is the reason, as a clause.
    pub(crate) fn read(&self, place: &Place) -> Result<File, String> {
        if let Some(bytes) = self.listed.get(&place.real).and_then(|it| it.bytes.clone()) {
            return Ok(File::new(&place.name, bytes));
        }
        let bytes = self.workspace.read(&place.real);
        let bytes = bytes.map_err(|error| unreadable(&place.name, &error))?;
        let mut visited = self.visited.lock().unwrap_or_else(PoisonError::into_inner);
        visited.insert(place.real.clone());
        Ok(File::new(&place.name, bytes))
    }

    /// The file at `path` from `directory`. The error is the reason, as a clause.
    pub(crate) fn read_at(&self, directory: &Place, path: &str) -> Result<(Place, File), String> {
        let place = self.place(directory, path);
        let place = place.map_err(|error| unreadable(path, &error))?;
        let file = self.read(&place)?;
        Ok((place, file))
    }

    pub(crate) fn builds_in_place(&self, directory: &Place) -> bool {
        self.workspace.path_in_place(&directory.real).is_some()
    }
}

fn unreadable(name: &str, error: &io::Error) -> String {
    format!("`{name}` cannot be read: {error}")
}
