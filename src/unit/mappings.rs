//! Which mapping an overlay, a chart or a deployed directory is judged with.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Code, Diagnostic};
use crate::host::disk::Disk;
use crate::host::kustomize::parts::MappingInFile;
use crate::host::kustomize::repository::{Overlay, Repository};
use crate::host::paths::{ancestors, parent_directory};
use crate::object::known::SINK_MAPPING;
use crate::object::{File, Object, Source};
use crate::path::FieldPath;

/// There is no mapping, one, or an error for having several.
pub(super) type MappingLookup<'m> = Result<Option<&'m MappingInFile>, Diagnostic>;

/// The SinkMappings in and above the PATHs.
#[derive(Default)]
pub(super) struct Mappings {
    /// By the real paths of their directories.
    by_directory: FxHashMap<String, Vec<MappingInFile>>,
    /// The one among the file PATHs, by the real directories of the kustomizations among them.
    named: FxHashMap<String, MappingInFile>,
    /// The real paths of the files.
    seen: FxHashSet<String>,
}

impl Mappings {
    /// Gives the mappings of the file, unless it has been added before. One that does not parse has none.
    pub(super) fn add(&mut self, file: &File, real: &str) -> Vec<MappingInFile> {
        if !may_hold_one(file) || !self.seen.insert(real.to_owned()) {
            return Vec::new();
        }
        let Ok(source) = Source::parse(file.clone()).map(Arc::new) else {
            return Vec::new();
        };
        let in_file = |object| MappingInFile::new(&source, &object);
        let added: Vec<_> = mappings_in(&source).into_iter().map(in_file).collect();
        for mapping in &added {
            let beside = self.by_directory.entry(parent_directory(real).to_owned());
            beside.or_default().push(mapping.clone());
        }
        added
    }

    pub(super) fn add_above(&mut self, directory: &str, disk: &Disk<'_>) {
        let files = disk.workspace.files_above(directory);
        for file in files.iter().filter(|it| may_hold_one(it)) {
            self.add(file, &disk.place_of(&file.name).real);
        }
    }

    /// Says that `mapping` is a PATH beside the kustomization of this real directory.
    pub(super) fn add_named(&mut self, mapping: &MappingInFile, directory: String) {
        self.named.insert(directory, mapping.clone());
    }

    /// The mapping in this real directory, or else in the nearest one above it.
    pub(super) fn nearest(&self, directory: &str) -> MappingLookup<'_> {
        let nearest = ancestors(directory).find_map(|above| self.by_directory.get(above));
        match nearest.map(Vec::as_slice) {
            Some([only]) => Ok(Some(only)),
            Some([_, second, ..]) => Err(second.object().flag(&FieldPath::default(), several())),
            _ => Ok(None),
        }
    }

    /// For the objects that no transformer gets. A base may hold URLs that were made with a mapping
    /// beside it, so that one comes next. The last resort is one that was named with the overlay.
    pub(super) fn above(&self, repository: &Repository, overlay: &Overlay) -> MappingLookup<'_> {
        for kustomization in repository.kustomizations_of(overlay) {
            if let Some(mapping) = self.nearest(&kustomization.directory.real)? {
                return Ok(Some(mapping));
            }
        }
        // A mapping that is listed as a transformer is meant for the overlays that list it.
        let named = self.named.get(&repository.directory(overlay).real);
        Ok(named.filter(|_| repository.mappings.is_empty()))
    }

    /// For all of an overlay's files at once.
    pub(super) fn of<'m>(
        &'m self,
        repository: &'m Repository,
        overlay: &Overlay,
    ) -> MappingLookup<'m> {
        let mut kustomizations = repository.kustomizations_of(overlay);
        match kustomizations.find_map(|it| it.mappings.last()) {
            Some(&listed) => Ok(Some(&repository.mappings[listed])),
            None => self.above(repository, overlay),
        }
    }
}

pub(super) fn mappings_in(source: &Source) -> Vec<Object<'_>> {
    if !source.tree.text().contains(SINK_MAPPING.kind) {
        return Vec::new();
    }
    let mut objects = Object::all_of(&[source]);
    objects.retain(|object| object.kind == SINK_MAPPING);
    objects
}

/// True if it has any object that is no mapping.
pub(super) fn has_other_object(source: &Source) -> bool {
    let objects = Object::all_of(&[source]);
    objects.iter().any(|it| it.kind != SINK_MAPPING)
}

pub(super) fn may_hold_one(file: &File) -> bool {
    memchr::memmem::find(&file.bytes, SINK_MAPPING.kind.as_bytes()).is_some()
}

fn several() -> Diagnostic {
    Diagnostic::new(
        Code::SeveralMappings,
        "this directory holds more than one SinkMapping, and nothing says which is for the unit in or below it",
        "list one under the overlay's `transformers`, or choose one with `--config`",
    )
}
