//! Tests against the real programs. Those that compile the crate again are `#[ignore]`d, and `scripts/test` runs them.

mod action;
mod apply;
mod argo_cd;
mod browser;
mod cargo;
mod charts;
mod cluster;
mod fields;
mod flux;
mod flux_build;
mod helm;
mod image;
mod install;
mod kpt;
mod kpt_pipeline;
mod kpt_update;
mod kustomize;
mod pre_commit;
mod recipes;

/// What `examples/ping-job` resolves to.
const PI: &str = "http://runner.demo.svc.cluster.local:8080/pi/${sink0}";
