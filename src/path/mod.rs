//! Paths into an object: concrete ones, and JSONPath queries in the applier's dialect.

#![allow(dead_code)]

mod applier;
mod data;
mod field;
mod query;
mod select;

pub(crate) use data::{Data, Shape};
pub(crate) use field::{FieldPath, Segment};
pub(crate) use query::{Query, Step, unquoted};
