//! What a run finds in its PATHs.

use std::collections::BTreeMap;

use crate::host::disk::Disk;
use crate::host::kustomize::repository::Repository;
use crate::unit::coverage::Coverage;
use crate::unit::mappings::Mappings;
use crate::unit::part::Unit;
use crate::unit::run::Run;
use crate::unit::survey::Survey;

pub(crate) struct Discovery<'r> {
    pub(crate) survey: Survey<'r>,
    /// Those that see files as `render` does come first, so that their advice is given.
    pub(crate) units: Vec<Unit>,
    pub(crate) coverage: Coverage,
}

impl<'r> Discovery<'r> {
    pub(crate) fn empty(run: &Run<'r>) -> Self {
        Self {
            survey: Survey {
                disk: Disk::new(run.workspace),
                repository: Repository::default(),
                charts: BTreeMap::new(),
                mappings: Mappings::default(),
                leaves_overlays: false,
            },
            units: Vec::new(),
            coverage: Coverage::default(),
        }
    }
}
