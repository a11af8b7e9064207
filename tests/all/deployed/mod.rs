//! `check` judges wiring as Helm, Flux and Argo CD deploy it.

mod application_sets;
mod applications;
mod committed;
mod false_alarms;
mod flux;
mod helm_releases;
pub mod repository;
mod safety;
mod urls;
