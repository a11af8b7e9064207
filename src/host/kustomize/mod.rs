//! What we know of kustomize.
//!
//! An overlay is built by the real kustomize, from a copy that is safe to build:
//!
//! repository → copy → build → probe → trace

pub(super) mod build;
pub(crate) mod config;
mod copy;
mod counterpart;
pub(super) mod disk;
mod failure;
mod flow;
pub(super) mod history;
mod inline;
mod keys;
pub(super) mod kustomization;
pub(super) mod parts;
mod patches;
pub(super) mod plugins;
mod probe;
pub(super) mod repository;
mod secrets;
pub(super) mod trace;
pub(crate) mod workspace;
