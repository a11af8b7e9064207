//! The integration tests, in one binary so that they link once.

mod cases;
mod command;
mod docs;
mod files;
mod golden;
mod hosts;
mod limits;
mod properties;
mod released;
mod support;
mod threads;
