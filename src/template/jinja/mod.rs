//! minijinja templates.
//!
//! A deferred field never becomes a value of the template language, so no filter, test or operator
//! can meet one. `rewrite` turns each field access and each print into a call of one of `methods`,
//! and only a print that goes straight to the output may end at a deferred field.

mod address;
mod attributes;
mod built_ins;
mod chain;
mod composed;
mod engine;
mod errors;
mod fields;
mod filters;
mod methods;
mod parse;
mod print;
mod regexes;
mod retrace;
mod rewrite;
mod session;
mod text;

pub(crate) use engine::{Binding, Engine, Template};
pub(crate) use session::Trace;
