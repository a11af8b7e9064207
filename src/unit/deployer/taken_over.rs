//! What the deployers' units have taken over. It is judged only with their settings.

use rustc_hash::FxHashSet;

use crate::host::kustomize::repository::{Overlay, Repository};
use crate::unit::part::Unit;
use crate::unit::pass::Standing;
use crate::unit::survey::Survey;

#[derive(Default)]
pub(in crate::unit) struct TakenOver {
    /// The real paths of overlays and charts.
    pub(super) directories: FxHashSet<String>,
    /// The names of manifests.
    pub(in crate::unit) files: FxHashSet<String>,
    /// The names of those that a deployer's directory rules leave out.
    pub(super) left_out: FxHashSet<String>,
}

impl TakenOver {
    pub(super) fn add_overlay(&mut self, overlay: &Overlay, repository: &Repository) {
        for kustomization in repository.kustomizations_of(overlay) {
            self.directories
                .insert(kustomization.directory.real.clone());
        }
        for manifest in repository.manifests_of(overlay) {
            self.files.insert(manifest.place.name.clone());
            if manifest.release().is_some() {
                self.directories.insert(manifest.place.real.clone());
            }
        }
    }

    pub(in crate::unit) fn has_unit(&self, unit: &Unit, survey: &Survey<'_>) -> bool {
        let mut directories = unit.parts.iter().filter_map(|it| it.directory(survey));
        directories.any(|it| self.directories.contains(it))
    }

    /// The standing that a plain file has where it is read with no deployer, if not the usual one.
    pub(in crate::unit) fn standing(&self, name: &str) -> Option<Standing> {
        if self.files.contains(name) {
            return Some(Standing::Replaced);
        }
        self.left_out.contains(name).then_some(Standing::Loose)
    }
}
