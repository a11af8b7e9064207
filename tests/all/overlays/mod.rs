//! `check` and `explain` in a kustomize repository, with the real kustomize.

mod builder;
mod cache;
mod config;
mod final_runs;
mod finding;
mod mapping;
mod renames;
mod safety;
mod shop;
mod side_by_side;
mod targets;
