//! What a run over files gives.

use crate::diagnostic::{self, Code, Diagnostic, Diagnostics, Finding};
use crate::explain::Wire;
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
    /// For [`Task::Explain`](crate::Task::Explain).
    pub wires: Vec<Wire>,
    /// The directories that were left to kustomize.
    pub left_to_kustomize: Vec<String>,
    /// The files that were not read because they are templates, in order of name.
    pub skipped_templates: Vec<String>,
    /// 0 with no errors, 1 with errors, 2 if some input could not be read.
    pub exit_code: u8,
}

/// What a run has found so far.
#[derive(Default)]
pub(super) struct PartialReport {
    pub(super) findings: Vec<Finding>,
    pub(super) changes: Vec<Change>,
    pub(super) wires: Vec<Wire>,
    pub(super) left_to_kustomize: Vec<String>,
    pub(super) skipped_templates: Vec<String>,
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
        self.left_to_kustomize.extend(other.left_to_kustomize);
        self.skipped_templates.extend(other.skipped_templates);
        self.found_objects |= other.found_objects;
    }

    pub(super) fn finish(mut self, strict: bool) -> Report {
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
        Report {
            findings: diagnostic::sort(self.findings),
            changes: self.changes,
            wires: self.wires,
            left_to_kustomize: self.left_to_kustomize,
            skipped_templates: self.skipped_templates,
            exit_code,
        }
    }
}
