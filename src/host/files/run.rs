//! What all the packages of a run share.

use crate::host::kustomize::disk::ReadFile;
use crate::host::kustomize::workspace::Workspace;
use crate::host::options::ParsedOptions;
use crate::mapping::Layer;
use crate::object::Package;
use crate::pipeline::{Goal, Job};
use crate::record::observed::Observed;
use crate::yaml::NodeBudget;

/// What to do with the files.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Task {
    /// Resolve refs and compile mutations.
    Render,
    /// Only report findings.
    Check,
    /// Describe each Destination.
    Explain,
    /// Undo what a render did.
    Restore,
}

impl Task {
    pub(super) fn goal(self) -> Goal {
        match self {
            Self::Render | Self::Restore => Goal::Render,
            Self::Check => Goal::Check,
            Self::Explain => Goal::Explain,
        }
    }

    pub(super) fn changes_files(self) -> bool {
        matches!(self, Self::Render | Self::Restore)
    }
}

pub(super) struct Run<'r> {
    pub(super) task: Task,
    pub(super) options: &'r ParsedOptions,
    pub(super) observed: Option<&'r Observed<'r>>,
    pub(super) read: &'r ReadFile<'r>,
    pub(super) workspace: Option<&'r dyn Workspace>,
    pub(super) budget: NodeBudget,
}

impl Run<'_> {
    pub(super) fn job<'j>(&'j self, package: &'j Package<'j>, layers: &'j [Layer<'j>]) -> Job<'j> {
        Job {
            package,
            layers,
            observed: self.observed,
            goal: self.task.goal(),
            strict: self.options.strict,
            is_final: self.options.is_final,
        }
    }
}
