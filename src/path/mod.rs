//! Paths into an object: concrete ones, and JSONPath queries.
//!
//! A filter has two readers. `kpt live apply` reads it in the dialect of its library, ajson. On
//! data that a template has at hand, it means what RFC 9535 says.

mod applier;
mod data;
mod evaluate;
mod field;
mod filter;
mod query;
mod rfc;
mod scan;
mod select;
mod tokens;

pub(crate) use data::{Data, Shape};
pub(crate) use evaluate::SelectError;
pub(crate) use field::{FieldPath, Segment};
pub(crate) use filter::Filter;
pub(crate) use query::{Query, Step, respelt, same_path};
pub(crate) use scan::unquoted;
