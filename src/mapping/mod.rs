//! The mapping: where it comes from, and the settings laid over it. Templates are compiled elsewhere.

mod fields;
mod load;
mod loaded;
mod matcher;
mod schema;
mod settings;
mod shortlist;
mod spec;
mod validate;

pub(crate) use fields::{FieldPlace, FieldSpec};
pub(crate) use load::{Layer, load};
pub(crate) use loaded::{Mapping, MappingField};
pub(crate) use matcher::Matcher;
pub use schema::mapping_schema;
pub(crate) use schema::read_typed;
pub(crate) use shortlist::{Feature, Shortlist};
pub(crate) use spec::{ActionSpec, OnDeferred, RuleSpec, Selector, Unmapped, VARIABLES};
