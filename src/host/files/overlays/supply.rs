//! Settles the findings about a target that an overlay lacks, with what the rest of the run has.

use rustc_hash::{FxHashMap, FxHashSet};

use super::survey::Judged;
use crate::check::{Inventory, Suppliers};
use crate::diagnostic::{Absence, Finding};
use crate::host::kustomize::repository::{Overlay, Repository};
use crate::host::paths::ancestors;
use crate::object::Key;

pub(super) struct Supply<'s> {
    repository: &'s Repository,
    suppliers: Suppliers<'s>,
    /// The real directory of each overlay, by the number of its inventory.
    directories: FxHashMap<usize, &'s str>,
}

impl<'s> Supply<'s> {
    pub(super) fn new(
        repository: &'s Repository,
        inventories: &'s [Inventory],
        judged: &[Judged<'_>],
    ) -> Self {
        let directory = |it: &Judged<'_>| repository.directories[it.overlay.number].real.as_str();
        Self {
            repository,
            suppliers: Suppliers::new(inventories),
            directories: judged
                .iter()
                .map(|it| (it.inventory, directory(it)))
                .collect(),
        }
    }

    /// The findings that hold whatever the others have.
    pub(super) fn settle(&self, overlay: &Overlay, findings: Vec<Finding>) -> Vec<Finding> {
        let mut settled = Vec::new();
        for mut finding in findings {
            match finding.absence.take() {
                Some(absence) if self.supplies(overlay, &absence) => {}
                Some(absence) if absence.needs_lookalike => {
                    settled.extend(self.with_lookalike(finding, &absence));
                }
                _ => settled.push(finding),
            }
        }
        settled
    }

    /// A kustomization inside one of the overlay's own directories counts as an overlay once it is
    /// dropped from `resources`. That is the very mistake to find, so it supplies nothing here.
    fn supplies(&self, overlay: &Overlay, absence: &Absence) -> bool {
        let own = overlay
            .kustomizations
            .iter()
            .map(|&it| self.repository.directories[it].real.as_str());
        let own: FxHashSet<&str> = own.collect();
        let is_dropped_part =
            |directory: &&str| ancestors(directory).skip(1).any(|it| own.contains(it));
        let mut numbers = self.suppliers.of(absence);
        numbers.any(|number| !self.directories.get(&number).is_some_and(is_dropped_part))
    }

    fn with_lookalike(&self, mut finding: Finding, absence: &Absence) -> Option<Finding> {
        let other = self.suppliers.misspelt(Key::parse(&absence.target)?)?;
        finding
            .message
            .push_str(&format!(", but {other} is in another overlay or package"));
        finding.help = format!("if you mean that one, write `name: {}`", other.name);
        Some(finding)
    }
}
