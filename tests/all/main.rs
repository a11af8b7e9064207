//! The integration tests that are written in Rust, in one binary so that they link once.

mod appliers;
mod command;
mod coverage;
mod deployed;
mod diff;
mod docs;
mod explanations;
mod files;
mod fix;
mod flow;
mod hosts;
mod ignore;
mod init;
mod layers;
mod limits;
mod links;
mod nested;
mod overlays;
mod pictures;
mod properties;
mod record;
mod released;
mod sarif;
mod secrets;
mod stdin;
mod summary;
#[path = "../support/mod.rs"]
mod support;
mod threads;
mod trace;
mod verdict;
mod writes;
