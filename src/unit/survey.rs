//! What a run knows of the repository, beyond its units.

use super::mappings::Mappings;
use crate::host::disk::Disk;
use crate::host::helm::chart::Charts;
use crate::host::kustomize::repository::Repository;
use crate::yaml::NodeBudget;

pub(crate) struct Survey<'w> {
    pub(super) disk: Disk<'w>,
    pub(super) repository: Repository,
    pub(super) charts: Charts,
    pub(super) mappings: Mappings,
    /// There are overlays that this run does not build.
    pub(super) leaves_overlays: bool,
}

impl Survey<'_> {
    /// Reads the kustomizations that have been added.
    pub(super) fn read_kustomizations(&mut self, budget: &NodeBudget) {
        self.repository.read_new(&self.disk, &self.charts, budget);
    }
}
