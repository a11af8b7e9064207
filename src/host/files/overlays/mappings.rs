//! Which mapping an overlay is judged with. No other overlay's matters.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::claimed::{Claim, Claimed};
use crate::diagnostic::{Code, Diagnostic};
use crate::host::files::run::Run;
use crate::host::kustomize::disk::Disk;
use crate::host::kustomize::parts::MappingInFile;
use crate::host::kustomize::repository::{Overlay, Repository};
use crate::host::kustomize::workspace::Workspace;
use crate::host::paths::{ancestors, parent_directory};
use crate::object::known::SINK_MAPPING;
use crate::object::{File, Object, Source};
use crate::path::FieldPath;

/// There is no mapping, one, or an error for having several.
pub(super) type Choice<'m> = Result<Option<&'m MappingInFile>, Diagnostic>;

/// The SinkMappings in and above the PATHs.
#[derive(Default)]
pub(super) struct Mappings {
    /// By the real paths of their directories.
    by_directory: FxHashMap<String, Vec<MappingInFile>>,
    pub(super) in_paths: Vec<MappingInFile>,
    /// The one among the file PATHs, by the real directories of the kustomizations among them.
    named: FxHashMap<String, MappingInFile>,
    /// The real paths of the files.
    seen: FxHashSet<String>,
}

impl Mappings {
    pub(super) fn find(run: &Run<'_>, claims: &mut [Claim]) -> Self {
        let disk = Disk::new(run.read, run.workspace);
        let mut mappings = Self::default();
        for claim in claims.iter_mut() {
            let files = claim.with_mappings.drain(..);
            let added: Vec<_> = files.flat_map(|file| mappings.add(file, &disk)).collect();
            if let (None, [only]) = (&claim.root, &added[..]) {
                let directories = claim.directories.iter().flat_map(|it| disk.real_path(it));
                mappings
                    .named
                    .extend(directories.map(|real| (real, only.clone())));
            }
            mappings.in_paths.extend(added);
        }
        if let Some(workspace) = run.workspace {
            let above = claims
                .iter()
                .flat_map(|claim| files_above(workspace, claim));
            for file in above.filter(may_hold_one) {
                mappings.add(file, &disk);
            }
        }
        mappings
    }

    /// A file that does not parse adds none. The walk reports it.
    fn add(&mut self, file: File, disk: &Disk<'_>) -> Vec<MappingInFile> {
        let mut added = Vec::new();
        if let Ok(real) = disk.real_path(&file.name)
            && self.seen.insert(real.clone())
            && let Ok(source) = Source::parse(file).map(Arc::new)
        {
            for (position, object) in Object::all_of(&[&source]).iter().enumerate() {
                if object.kind == SINK_MAPPING {
                    let mapping = MappingInFile {
                        source: Arc::clone(&source),
                        position,
                    };
                    let directory = parent_directory(&real).to_owned();
                    self.by_directory
                        .entry(directory)
                        .or_default()
                        .push(mapping.clone());
                    added.push(mapping);
                }
            }
        }
        added
    }

    /// The mapping in this real directory, or else in the nearest one above it.
    fn nearest(&self, directory: &str) -> Choice<'_> {
        match ancestors(directory)
            .find_map(|above| self.by_directory.get(above))
            .map(Vec::as_slice)
        {
            Some([only]) => Ok(Some(only)),
            Some([_, second, ..]) => Err(second.object().flag(&FieldPath::default(), several())),
            _ => Ok(None),
        }
    }

    /// For the objects that no transformer gets. A base may hold URLs that were made with a mapping
    /// beside it, so that one comes next. The last resort is one that was named with the overlay.
    pub(super) fn above(&self, repository: &Repository, overlay: &Overlay) -> Choice<'_> {
        for &number in overlay.kustomizations.iter().rev() {
            if let Some(mapping) = self.nearest(&repository.directories[number].real)? {
                return Ok(Some(mapping));
            }
        }
        // A mapping that is listed as a transformer is meant for the overlays that list it.
        let named = self.named.get(&repository.directories[overlay.number].real);
        Ok(named.filter(|_| repository.mappings.is_empty()))
    }

    /// For all of an overlay's files at once.
    pub(super) fn of<'m>(&'m self, repository: &'m Repository, overlay: &Overlay) -> Choice<'m> {
        let mut kustomizations = overlay.kustomizations.iter().rev();
        match kustomizations.find_map(|&it| repository.kustomizations[it].mappings.last()) {
            Some(&listed) => Ok(Some(&repository.mappings[listed])),
            None => self.above(repository, overlay),
        }
    }

    /// For each directory's own files: the nearest mapping, else that of an overlay of the directory.
    pub(super) fn of_directories<'m>(
        &'m self,
        claimed: &'m Claimed<'_>,
    ) -> FxHashMap<&'m str, &'m MappingInFile> {
        let repository = &claimed.repository;
        let mut of_overlays = FxHashMap::default();
        for overlay in &claimed.overlays {
            if let Ok(Some(mapping)) = self.of(repository, overlay) {
                for &number in &overlay.kustomizations {
                    of_overlays
                        .entry(repository.directories[number].real.as_str())
                        .or_insert(mapping);
                }
            }
        }
        let choose = |directory: &'m String| {
            let real = claimed.disk.real_path(directory).ok()?;
            let nearest = self.nearest(&real).ok()?;
            Some((
                directory.as_str(),
                nearest.or(of_overlays.get(real.as_str()).copied())?,
            ))
        };
        claimed.by_directory.keys().filter_map(choose).collect()
    }
}

fn files_above(workspace: &dyn Workspace, claim: &Claim) -> Vec<File> {
    if let Some(root) = &claim.root {
        return workspace.files_above(root);
    }
    // Overlays that lie side by side have the same files above them.
    let mut parents = FxHashSet::default();
    let directories = claim.directories.iter();
    directories
        .filter(|it| it.is_empty() || parents.insert(parent_directory(it)))
        .flat_map(|it| workspace.files_above(it))
        .collect()
}

pub(crate) fn may_hold_one(file: &File) -> bool {
    memchr::memmem::find(&file.bytes, SINK_MAPPING.kind.as_bytes()).is_some()
}

fn several() -> Diagnostic {
    Diagnostic::new(
        Code::SeveralMappings,
        "this directory holds more than one SinkMapping, and an overlay in or below it lists none",
        "list one under the overlay's `transformers`, or choose one with `--config`",
    )
}
