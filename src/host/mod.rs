//! The front ends. Each turns its input into packages for the pipeline.
//!
//! Nothing outside this module reads a Kptfile, a kustomization or an annotation of their tools.

mod annotations;
pub(crate) mod files;
mod flags;
pub(crate) mod function;
mod kpt;
pub(crate) mod kustomize;
mod local_config;
pub(crate) mod options;
mod package;
mod paths;
mod results;
