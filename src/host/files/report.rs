//! What a run over files gives.

use crate::check::{Inventory, Suppliers, awaits_overlays};
use crate::diagnostic::{self, Code, Diagnostic, Diagnostics, Finding};
use crate::explain::{LinkKind, Wire, merge_overlays};
use crate::yaml::Encoding;

/// A file whose content is to be replaced.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// The name that it was given by.
    pub name: String,
    /// Its text as it was read.
    pub old_text: String,
    /// Its new text.
    pub new_text: String,
    pub(super) encoding: Encoding,
}

impl Change {
    /// The content that was read.
    pub fn old_bytes(&self) -> Vec<u8> {
        self.encoding.encode(self.old_text.clone())
    }

    /// The new content, in the file's own encoding.
    pub fn new_bytes(&self) -> Vec<u8> {
        self.encoding.encode(self.new_text.clone())
    }
}

/// What [`run_files`](crate::run_files) gives.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Report {
    /// Errors first.
    pub findings: Vec<Finding>,
    /// Empty if there is any error.
    pub changes: Vec<Change>,
    /// For [`Task::Explain`](crate::Task::Explain): the Destinations.
    pub wires: Vec<Wire>,
    /// Likewise: every link, be it a Destination or not.
    pub links: Vec<Wire>,
    /// The directories that were left to kustomize.
    pub left_to_kustomize: Vec<String>,
    /// The files that were not read because they are templates, in order of name.
    pub skipped_templates: Vec<String>,
    /// How the kustomize overlays were judged.
    pub overlays: OverlayCounts,
    /// The manifests with links that are below a kustomization, but in no overlay. They were judged
    /// as written.
    pub outside_overlays: Vec<String>,
    /// 0 with no errors, 1 with errors, 2 if some input could not be read.
    pub exit_code: u8,
}

/// How many kustomize overlays were judged in each way. [`Code::OverlayNotBuilt`] gives the reasons.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct OverlayCounts {
    /// As they are applied.
    pub built: usize,
    /// Without their remote bases, charts and plugins.
    pub partly_built: usize,
    /// Only as written.
    pub not_built: usize,
    /// Not at all, since they hold nothing to check.
    pub without_links: usize,
}

/// What a run has found so far.
#[derive(Default)]
pub(super) struct PartialReport {
    pub(super) findings: Vec<Finding>,
    pub(super) changes: Vec<Change>,
    pub(super) wires: Vec<Wire>,
    /// One for each package or overlay.
    pub(super) inventories: Vec<Inventory>,
    pub(super) left_to_kustomize: Vec<String>,
    pub(super) skipped_templates: Vec<String>,
    pub(super) overlays: OverlayCounts,
    /// It is of the whole run, so it is not absorbed.
    pub(super) outside_overlays: Vec<String>,
    pub(super) found_objects: bool,
}

impl PartialReport {
    pub(super) fn add(&mut self, diagnostics: impl Into<Diagnostics>) {
        self.findings.extend(diagnostics.into().into_findings());
    }

    pub(super) fn absorb(&mut self, other: Self) {
        self.findings.extend(other.findings);
        self.changes.extend(other.changes);
        self.wires.extend(other.wires);
        self.inventories.extend(other.inventories);
        self.left_to_kustomize.extend(other.left_to_kustomize);
        self.skipped_templates.extend(other.skipped_templates);
        // Overlays are built last, and counted in the report of the whole run.
        self.overlays.not_built += other.overlays.not_built;
        self.found_objects |= other.found_objects;
    }

    /// What one package lacks, another of the run may have.
    fn drop_supplied_absences(&mut self) {
        let of_findings = self.findings.iter().map(|finding| &finding.absence);
        let of_wires = self.wires.iter().map(|wire| &wire.absence);
        if of_findings.chain(of_wires).all(Option::is_none) {
            return;
        }
        let suppliers = Suppliers::new(&self.inventories);
        self.findings.retain(|finding| !suppliers.refute(finding));
        for wire in &mut self.wires {
            wire.absence.take_if(|absence| suppliers.supply(absence));
        }
    }

    pub(super) fn finish(mut self, strict: bool) -> Report {
        self.drop_supplied_absences();
        if !self.left_to_kustomize.is_empty() {
            self.findings.retain(|finding| !awaits_overlays(finding));
        }
        self.wires = merge_overlays(std::mem::take(&mut self.wires));
        if !self.found_objects && self.left_to_kustomize.is_empty() && self.findings.is_empty() {
            let help = "name a directory with manifests, and check `.gitignore` and `.krmignore`";
            self.add(Diagnostic::new(
                Code::InvalidInput,
                "no Kubernetes objects were found",
                help,
            ));
        }
        if strict {
            diagnostic::raise_warnings(&mut self.findings);
        }
        let exit_code = diagnostic::exit_code(&self.findings);
        if exit_code != 0 {
            self.changes.clear();
        }
        self.changes.sort_by(|a, b| a.name.cmp(&b.name));
        self.skipped_templates.sort();
        let destinations = self
            .wires
            .iter()
            .filter(|wire| wire.kind == LinkKind::Destination);
        Report {
            findings: diagnostic::sort(self.findings),
            changes: self.changes,
            wires: destinations.cloned().collect(),
            links: self.wires,
            left_to_kustomize: self.left_to_kustomize,
            skipped_templates: self.skipped_templates,
            overlays: self.overlays,
            outside_overlays: self.outside_overlays,
            exit_code,
        }
    }
}
