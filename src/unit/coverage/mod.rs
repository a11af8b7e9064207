//! Accounts for every file that may hold wiring: it is judged, off, or gets `not-checked`.

pub(crate) mod digest;
pub(super) mod non_objects;
pub(super) mod reading;
pub(super) mod symlinks;

use rustc_hash::FxHashSet;

use crate::diagnostic::{Code, Diagnostic, Diagnostics, FormerCode, Location};
use crate::object::Identity;
use crate::unit::judge::Judged;
use crate::unit::run::Task;

/// What a run has found out about the files that are in no unit.
#[derive(Default)]
pub(crate) struct Coverage {
    diagnostics: Diagnostics,
    /// The objects that files which we could not read seem to hold.
    pub(crate) unread_objects: Vec<Identity>,
    /// The namespaces that deployers fill from sources outside the input.
    pub(crate) open_namespaces: Vec<String>,
    /// Each is about a file that holds wiring, and stands unless a unit uses that file after all.
    templates: Vec<Diagnostic>,
}

/// For wiring that was not judged as it will be deployed.
pub(crate) fn not_checked(reason: impl Into<String>, help: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::NotChecked, reason, help)
}

/// For something that was left out, with no wiring known to go unjudged.
pub(crate) fn left_out(reason: impl Into<String>, help: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::LeftOut, reason, help)
}

impl Coverage {
    pub(crate) fn add(&mut self, diagnostics: impl Into<Diagnostics>) {
        self.diagnostics.extend(diagnostics.into());
    }

    /// Takes note of a file whose wiring only some other program turns into objects.
    fn add_template(&mut self, reason: &str, location: Location) {
        let help =
            "pipe what is made of it into `resolve-sinks check -`, and pass it by with `--exclude`";
        let warning = not_checked(reason, help).formerly(FormerCode::Template);
        self.templates.push(warning.at(location));
    }

    /// Likewise, for a file of a chart.
    pub(super) fn add_chart_file(&mut self, name: &str) {
        let reason =
            "this file of a chart holds wiring, and this run renders no release that has it";
        self.add_template(reason, Location::file(name));
    }

    /// True if the run has met nothing that it could say anything of.
    pub(crate) fn is_empty(&self) -> bool {
        self.diagnostics.is_empty() && self.templates.is_empty()
    }

    /// What is said of the files that none of `judged` accounts for.
    pub(crate) fn findings(&self, judged: &[Judged<'_>], task: Task) -> Diagnostics {
        let used: FxHashSet<_> = judged.iter().flat_map(|it| &it.used).collect();
        let off: FxHashSet<_> = judged.iter().flat_map(|it| &it.off).collect();
        let mut seen = FxHashSet::default();
        let mut unused: Diagnostics = self.diagnostics.iter().cloned().collect();
        for template in &self.templates {
            let name = &template.file().unwrap_or_default().to_owned();
            if used.contains(name) || !seen.insert(template.file()) {
                continue;
            }
            let note = if off.contains(name) {
                left_out(
                    "the values leave this template off, so its wiring was not judged",
                    "turn it on in a `ci/*-values.yaml`, or with `--values`",
                )
            } else if task.changes_files() {
                left_out(
                    "this is a template, so it was not rewritten",
                    "pipe its output through resolve-sinks",
                )
            } else {
                unused.push(template.clone());
                continue;
            };
            unused.push(note.formerly(FormerCode::Template).at(Location::file(name)));
        }
        unused
    }
}
