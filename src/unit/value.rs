//! What tells one unit from another.

use crate::diagnostic::ObjectRef;
use crate::host::paths::is_below;

/// What builds a unit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UnitKind {
    /// A plain directory, or named files.
    Files,
    /// A kpt package, with its subpackages.
    Kpt,
    /// A kustomize overlay.
    Kustomize,
    /// A chart with its values.
    Helm,
}

impl UnitKind {
    /// The lower-case name.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Files => "files",
            Self::Kpt => "kpt",
            Self::Kustomize => "kustomize",
            Self::Helm => "helm",
        }
    }
}

pub(crate) struct UnitFacts {
    /// Its place among the run's units.
    pub(crate) number: usize,
    pub(crate) kind: UnitKind,
    pub(crate) path: String,
    /// The Flux or Argo CD object whose settings it has.
    pub(crate) deployer: Option<ObjectRef>,
    /// The files of values that tell it from the other units of its chart.
    pub(crate) values: Vec<String>,
    pub(super) choices: Vec<Choice>,
}

/// One answer to a question that has only one on a cluster, such as "which Flux cluster is this?".
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Choice {
    pub(super) question: String,
    pub(super) answer: String,
}

impl Choice {
    pub(super) fn new(question: impl Into<String>, answer: impl Into<String>) -> Self {
        Self {
            question: question.into(),
            answer: answer.into(),
        }
    }

    /// An answer may be a directory, which agrees with those below it.
    fn contradicts(&self, other: &Self) -> bool {
        let (one, another) = (&self.answer, &other.answer);
        self.question == other.question
            && one != another
            && !is_below(one, another)
            && !is_below(another, one)
    }
}

impl UnitFacts {
    /// True if the two are known to go to different clusters.
    pub(crate) fn excludes(&self, other: &Self) -> bool {
        let mut choices = self.choices.iter();
        choices.any(|one| other.choices.iter().any(|it| one.contradicts(it)))
    }
}
