//! The directories that Flux or Argo CD applies by themselves, whatever else includes them.

use memchr::memmem;

use crate::host::kustomize::disk::Disk;
use crate::host::kustomize::parts::Register;
use crate::host::paths::{ancestors, joined, parent_directory};
use crate::object::{File, GroupKind, Object, Source};

const FLUX: GroupKind<'static> = GroupKind::new("kustomize.toolkit.fluxcd.io", "Kustomization");
const ARGO_CD: GroupKind<'static> = GroupKind::new("argoproj.io", "Application");

/// A path that a Flux Kustomization or an Argo CD Application names.
pub(crate) struct AppliedPath {
    /// The directory of the file that names it.
    named_in: String,
    /// From the root of the Git repository.
    path: String,
}

impl AppliedPath {
    pub(crate) fn all_in(files: &[File]) -> Vec<Self> {
        let mut all = Vec::new();
        let candidates = files.iter().filter(|file| may_name_one(file));
        for source in candidates.filter_map(|file| Source::parse(file.clone()).ok()) {
            for path in Object::all_of(&[&source]).iter().flat_map(paths) {
                all.push(Self {
                    named_in: parent_directory(&source.name).to_owned(),
                    path: joined("", path.trim_start_matches('/')),
                });
            }
        }
        // The root is no base, and as a path it would fit any directory with a kustomization.
        all.retain(|it| !it.path.is_empty());
        all
    }

    /// The number of its kustomization. The repository's root is not known, so this takes the
    /// outermost directory above the naming file from which the path leads to one.
    pub(super) fn kustomization(&self, disk: &Disk<'_>, register: &Register) -> Option<usize> {
        let named_in = disk.real_path(&self.named_in).ok()?;
        ancestors(&named_in)
            .filter_map(|root| register.directories.number(&joined(root, &self.path)))
            .last()
    }
}

fn may_name_one(file: &File) -> bool {
    let has = |word: &str| memmem::find(&file.bytes, word.as_bytes()).is_some();
    has(FLUX.group) || (has(ARGO_CD.group) && has(ARGO_CD.kind))
}

fn paths<'a>(object: &Object<'a>) -> Vec<&'a str> {
    let mut sources = Vec::new();
    if object.kind == FLUX {
        sources.extend(object.node.get("spec"));
    } else if object.kind == ARGO_CD {
        sources.extend(object.node.get_in(&["spec", "source"]));
        sources.extend(object.node.items_in(&["spec", "sources"]));
    }
    let paths = sources.into_iter().filter_map(|it| it.get_str("path"));
    paths.collect()
}
