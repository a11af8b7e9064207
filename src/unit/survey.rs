//! What a run knows of the repository, beyond its units.

use super::mappings::Mappings;
use crate::host::disk::Disk;
use crate::host::helm::chart::Charts;
use crate::host::kustomize::repository::Repository;
use crate::object::File;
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
    /// The file with this name, if it is in the PATHs.
    pub(crate) fn listed_file(&self, name: &str) -> Option<File> {
        let place = self.disk.listed(&self.disk.place_of(name).real)?;
        let file = self.disk.read(&place).ok()?;
        Some(File::new(name, file.bytes))
    }

    /// True if a PATH is the root of its Git repository. Outside one, the working directory stands for that.
    pub(crate) fn is_whole_repository(&self) -> bool {
        let here = self.disk.place_of("").real;
        let top = self.disk.workspace.repository_of(&here).unwrap_or(here);
        self.disk.root_of(&top).is_some()
    }

    /// Reads the kustomizations that have been added.
    pub(super) fn read_kustomizations(&mut self, budget: &NodeBudget) {
        self.repository.read_new(&self.disk, &self.charts, budget);
    }
}
