//! The files of a run that are kustomize's.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::applied::AppliedPath;
use crate::host::files::run::Run;
use crate::host::kustomize::disk::{Disk, Place};
use crate::host::kustomize::kustomization::is_kustomization;
use crate::host::kustomize::parts::Register;
use crate::host::kustomize::repository::{Overlay, Repository};
use crate::host::paths::{enclosing, parent_directory};
use crate::object::File;

/// What one directory PATH, or all the file PATHs, leave to kustomize.
pub(crate) struct Claim {
    /// The directory PATH, if it is one.
    pub(crate) root: Option<String>,
    /// The directories with a kustomization, and `root` if it is below one.
    pub(crate) directories: BTreeSet<String>,
    /// All the files below those.
    pub(crate) files: Vec<File>,
    /// The names of those that are listed as patches.
    pub(crate) patches: FxHashSet<String>,
    /// The files below `root` that may hold a mapping, whoever's they are.
    pub(crate) with_mappings: Vec<File>,
}

/// The claims of all the PATHs, since an overlay in one may include a base in another.
pub(super) struct Claimed<'r> {
    pub(super) disk: Disk<'r>,
    pub(super) repository: Repository,
    pub(super) overlays: Vec<Overlay>,
    /// The numbers of the kustomizations that Flux or Argo CD applies.
    pub(super) applied: FxHashSet<usize>,
    /// The files that may be manifests, under the name of the nearest directory that is kustomize's.
    pub(super) by_directory: BTreeMap<String, Vec<Place>>,
}

impl<'r> Claimed<'r> {
    pub(super) fn read(run: &Run<'r>, claims: Vec<Claim>, applied: &[AppliedPath]) -> Self {
        let (mut disk, mut register) = (Disk::new(run.read, run.workspace), Register::default());
        let (mut walked, mut asked_for) = (Vec::new(), Vec::new());
        let mut by_directory: BTreeMap<String, Vec<Place>> = BTreeMap::new();
        let mut seen = FxHashSet::default();
        for claim in claims {
            let mut places = match &claim.root {
                Some(root) => disk.add_walked(root, claim.files),
                None => disk.add_named(claim.files),
            };
            places.sort_by(|a, b| a.name.cmp(&b.name));
            for place in places {
                if is_kustomization(&place.name) {
                    let Some(number) = add_kustomization(&place, &disk, &mut register) else {
                        continue;
                    };
                    walked.push(number);
                    // A glob names the kustomizations of bases too, so a file asks for no more than a walk.
                    if Some(parent_directory(&place.name)) == claim.root.as_deref() {
                        asked_for.push(number);
                    }
                } else if !claim.patches.contains(&place.name) && seen.insert(place.real.clone()) {
                    let directory = enclosing(&claim.directories, &place.name).next();
                    by_directory
                        .entry(directory.unwrap_or_default().to_owned())
                        .or_default()
                        .push(place);
                }
            }
        }
        let applied: FxHashSet<usize> = applied
            .iter()
            .filter_map(|path| path.kustomization(&disk, &register))
            .collect();
        asked_for.extend(&applied);
        let repository = Repository::read(register, &disk, &run.budget);
        let overlays = repository.overlays(&walked, &asked_for);
        for places in by_directory.values_mut() {
            places.retain(|place| !repository.auxiliary.contains(&place.real));
        }
        Self {
            disk,
            repository,
            overlays,
            applied,
            by_directory,
        }
    }

    /// The listed files that do not parse, but for those that the walk was told to ignore.
    pub(super) fn unparsed(&self) -> Vec<File> {
        let mut files = self.repository.unparsed.clone();
        files.retain(|file| !self.disk.is_ignored(&file.name));
        files
    }

    pub(super) fn files(&self, places: &[Place]) -> Vec<File> {
        places
            .iter()
            .filter_map(|place| self.disk.read(place).ok())
            .collect()
    }
}

fn add_kustomization(file: &Place, disk: &Disk<'_>, register: &mut Register) -> Option<usize> {
    let directory = Place {
        name: parent_directory(&file.name).to_owned(),
        real: parent_directory(&file.real).to_owned(),
    };
    Some(
        register
            .directories
            .add(directory.real.clone(), (directory, disk.read(file).ok()?)),
    )
}
