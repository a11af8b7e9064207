//! What a deployer does to the objects once they are built.

use std::sync::Arc;

use crate::host::kustomize::parts::MappingInFile;
use crate::object::Source;

#[derive(Default)]
pub(super) struct AfterBuild {
    /// It goes to the objects that name none.
    pub(super) namespace: Option<Arc<str>>,
    pub(super) applier: Applier,
    /// These three are what our Argo CD plugin runs with.
    pub(super) mapping: Option<MappingInFile>,
    pub(super) settings: Vec<(String, String)>,
    pub(super) observed: Option<Source>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Applier {
    #[default]
    Unknown,
    /// It runs no plugin, and drops `local-config` objects.
    Flux,
    /// What kustomize builds for it has no `local-config` objects.
    ArgoCd,
    /// It applies even those.
    ArgoCdDirectory,
    /// It runs the mapping.
    OurPlugin,
}
