//! What we know of kustomize.

pub(super) mod history;
pub(super) mod kustomization;
