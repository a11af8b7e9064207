//! Filters that know a kind. The caller supplies them, in terms that name no template engine.

use super::blocked::Blocked;
use super::view::ObjectView;
use crate::object::Key;
use crate::path::FieldPath;

type ObjectFunction = dyn Fn(Key<'_>, &ObjectView) -> Result<String, Blocked> + Send + Sync;

pub(crate) enum CustomFilter {
    /// `text | name(argument)`.
    OfText(fn(&str, &str) -> String),
    /// `object | name`, for an object of the package.
    OfObject {
        /// Fields that must have a value. They are read first, and `explain` lists them.
        requires: Vec<FieldPath>,
        apply: Box<ObjectFunction>,
    },
}
