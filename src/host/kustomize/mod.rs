//! What we know of kustomize.
//!
//! An overlay is built by the real kustomize, from a copy that is safe to build:
//!
//! repository → copy → build → probe → authorship

mod authorship;
pub(crate) mod build;
mod charts;
pub(crate) mod config;
mod copy;
mod counterpart;
mod failure;
pub(crate) mod history;
mod inline;
mod keys;
pub(crate) mod kustomization;
pub(crate) mod manifest;
pub(crate) mod parts;
mod patches;
pub(crate) mod plugins;
pub(crate) mod probe;
mod remote;
pub(crate) mod repository;
mod secrets;
