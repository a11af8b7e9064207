//! Settles the findings about a target that an overlay lacks, with what the rest of the run has.

use rustc_hash::{FxHashMap, FxHashSet};

use super::claimed::Claimed;
use super::judge::Judged;
use crate::check::{Inventory, Suppliers};
use crate::diagnostic::{Absence, Condition, Finding};
use crate::host::kustomize::repository::{Overlay, Repository};
use crate::host::paths::ancestors;
use crate::object::Key;

pub(super) struct Supply<'s> {
    repository: &'s Repository,
    applied: &'s FxHashSet<usize>,
    pub(super) suppliers: Suppliers<'s>,
    /// The number of each overlay's own kustomization, by the number of its inventory.
    kustomizations: FxHashMap<usize, usize>,
}

impl<'s> Supply<'s> {
    pub(super) fn new(
        claimed: &'s Claimed<'_>,
        inventories: &'s [Inventory],
        judged: &[Judged<'_>],
    ) -> Self {
        let numbers = judged.iter().map(|it| (it.inventory, it.overlay.number));
        Self {
            repository: &claimed.repository,
            applied: &claimed.applied,
            suppliers: Suppliers::new(inventories),
            kustomizations: numbers.collect(),
        }
    }

    /// The findings that hold whatever the others have.
    pub(super) fn settle(&self, overlay: &Overlay, findings: Vec<Finding>) -> Vec<Finding> {
        let mut settled = Vec::new();
        for mut finding in findings {
            match finding.absence.take() {
                Some(absence) => settled.extend(self.completed(overlay, finding, &absence)),
                None => settled.push(finding),
            }
        }
        settled
    }

    fn completed(
        &self,
        overlay: &Overlay,
        mut finding: Finding,
        absence: &Absence,
    ) -> Option<Finding> {
        let target = Key::parse(&absence.target);
        let addition = match absence.condition {
            Condition::ClosedPort(port) => self.closed_port(absence, target?, port)?,
            _ if self.supplies(overlay, absence) => return None,
            _ if self.suppliers.may_supply_unseen(absence) => return None,
            Condition::Unsupplied | Condition::Nowhere => {
                self.dropped_part(absence).unwrap_or_default()
            }
            Condition::WholeNamespace => self.whole_namespace(absence, target?)?,
            Condition::Lookalike | Condition::LookalikeInUrl => {
                let other = self.suppliers.misspelt(target?)?;
                finding.help = correction(&finding.help, absence.condition, target?, other);
                format!(", but {other} is in another overlay or package")
            }
        };
        finding.message.push_str(&addition);
        Some(finding)
    }

    /// A kustomization inside one of the overlay's own directories counts as an overlay once it is
    /// dropped from `resources`. That is the very mistake to find, so it supplies nothing here. One
    /// that sets its own namespace is more likely meant to be applied alone, and one that Flux or
    /// Argo CD names surely is.
    pub(super) fn supplies(&self, overlay: &Overlay, absence: &Absence) -> bool {
        let directory = |number: usize| self.repository.directories[number].real.as_str();
        let own: FxHashSet<&str> = overlay
            .kustomizations
            .iter()
            .map(|&it| directory(it))
            .collect();
        let is_dropped_part = |&number: &usize| {
            self.repository.kustomizations[number].namespace.is_none()
                && !self.applied.contains(&number)
                && ancestors(directory(number))
                    .skip(1)
                    .any(|it| own.contains(it))
        };
        let mut numbers = self.suppliers.of(absence);
        numbers.any(|number| {
            !self
                .kustomizations
                .get(&number)
                .is_some_and(is_dropped_part)
        })
    }

    /// Nothing supplies the target, so whatever has it is such a part.
    fn dropped_part(&self, absence: &Absence) -> Option<String> {
        let part = self.name(self.suppliers.of(absence).min()?)?;
        Some(format!(
            "; `{part}` has it, but the overlay does not include that"
        ))
    }

    /// A near miss is reported as one, so it is not reported here too.
    fn whole_namespace(&self, absence: &Absence, target: Key<'_>) -> Option<String> {
        let keeper = self.name(self.suppliers.keeper(absence)?)?;
        let is_misspelt = self.suppliers.misspelt(target).is_some();
        (!is_misspelt).then(|| format!(", though `{keeper}` creates its namespace"))
    }

    /// Any of the suppliers may be the one that is applied, so each must lack the port.
    fn closed_port(&self, absence: &Absence, service: Key<'_>, port: u16) -> Option<String> {
        let lack = |number| Some((number, self.suppliers.ports_instead(number, service, port)?));
        let lacks: Option<Vec<_>> = self.suppliers.of(absence).map(lack).collect();
        let (number, has) = lacks?.into_iter().min()?;
        Some(format!(
            ", which in `{}` has only {has}",
            self.name(number)?
        ))
    }

    /// What findings call the overlay with this inventory.
    fn name(&self, inventory: usize) -> Option<&str> {
        let number = *self.kustomizations.get(&inventory)?;
        match self.repository.directories[number].name.as_str() {
            "" => Some("."),
            name => Some(name),
        }
    }
}

/// The help for a link that names `written`, and may mean `meant`.
fn correction(help: &str, condition: Condition, written: Key<'_>, meant: Key<'_>) -> String {
    let path = |key: Key<'_>| format!("/{}/{}", key.namespace.unwrap_or_default(), key.name);
    let way = match meant.namespace {
        _ if condition == Condition::LookalikeInUrl => help.replace(&path(written), &path(meant)),
        Some(namespace) if meant.name == written.name => format!("write `namespace: {namespace}`"),
        _ => format!("write `name: {}`", meant.name),
    };
    format!("if you mean that one, {way}")
}
