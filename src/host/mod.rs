//! The front ends. Each turns its input into packages for the pipeline.

pub(crate) mod files;
pub(crate) mod function;
pub(crate) mod options;
