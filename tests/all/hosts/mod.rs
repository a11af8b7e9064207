//! Tests against the real programs. Those that compile the crate again are `#[ignore]`d, and `scripts/test` runs them.

mod apply;
mod install;
mod kpt;
mod kustomize;
mod recipes;
