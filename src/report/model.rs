//! What a run gives.

use crate::diagnostic::{self, Finding, ObjectRef, Severity};
use crate::explain::{EventFlow, Route};
use crate::unit::coverage::digest::Digests;
use crate::unit::{Change, UnitFacts, UnitKind};

/// What [`run`](crate::run) gives.
#[derive(Debug, Clone, Default)]
pub struct Report {
    /// Errors first.
    pub findings: Vec<Finding>,
    /// Empty if there is any error.
    pub changes: Vec<Change>,
    /// For [`Task::Explain`](crate::Task::Explain): every link.
    pub routes: Vec<Route>,
    /// For [`Task::Explain`](crate::Task::Explain): how events move along those links.
    pub flow: EventFlow,
    /// The sets of objects that are applied together.
    pub units: Vec<UnitReport>,
    /// The wiring that was not judged, even where that finding is silenced.
    pub skipped: Vec<Skipped>,
    /// For [`Task::Check`](crate::Task::Check): the text behind each path of `skipped`.
    pub(crate) unjudged: Digests,
}

/// A set of objects that is applied together.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UnitReport {
    /// What builds it.
    pub kind: UnitKind,
    /// Its directory.
    pub path: String,
    /// The Flux or Argo CD object whose settings it has.
    pub deployer: Option<ObjectRef>,
    /// The files of values that tell it from the other units of its chart.
    pub values: Vec<String>,
    /// How many links it has.
    pub links: usize,
}

/// A file with wiring that was not judged.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Skipped {
    /// The file, or the one that defines the overlay, the chart or the package.
    pub path: String,
    /// Why.
    pub reason: String,
}

impl Report {
    /// 2 if some input could not be read, 1 with a finding of this severity or worse, else 0.
    pub fn exit_code(&self, fail_on: Severity) -> u8 {
        let fails = self.findings.iter().any(|it| it.severity <= fail_on);
        diagnostic::exit_code(&self.findings).max(fails.into())
    }
}

impl UnitReport {
    pub(crate) fn of(unit: &UnitFacts) -> Self {
        Self {
            kind: unit.kind,
            path: unit.path.clone(),
            deployer: unit.deployer.clone(),
            values: unit.values.clone(),
            links: 0,
        }
    }

    /// What tells it from other units with the same lines. Plain files that no deployer names need nothing.
    pub fn label(&self) -> Option<String> {
        let noun = match self.kind {
            UnitKind::Kustomize => "overlay",
            UnitKind::Helm => "chart",
            UnitKind::Files | UnitKind::Kpt => self.deployer.as_ref().and(Some("directory"))?,
        };
        let mut label = format!("{noun} {}", self.path);
        if !self.values.is_empty() {
            label += &format!(" with {}", self.values.join(" and "));
        }
        label.extend(self.deployer.iter().map(|it| format!(" by {it}")));
        Some(label)
    }
}
