//! The files under a kustomization are not what gets applied. So each overlay is judged as it is built.

mod built;
mod early;
mod overlay;

pub(super) use overlay::Kustomize;
