//! What we know of the programs that give us objects: kpt, kustomize, Helm and Flux.
//!
//! Nothing outside this module reads a Kptfile, a kustomization, a chart or an annotation of their tools.

pub(crate) mod annotations;
pub(crate) mod disk;
pub(crate) mod flags;
mod flow;
pub(crate) mod gap;
pub(crate) mod helm;
pub(crate) mod kpt;
pub(crate) mod kustomize;
pub(crate) mod options;
pub(crate) mod outline;
pub(crate) mod package;
pub(crate) mod paths;
pub(crate) mod substitution;
pub(crate) mod words;
pub(crate) mod workspace;
