//! What is wrong, as data. Nothing here prints.
//!
//! The pipeline makes [`Diagnostic`]s, which name an object and a field. Only at its end are they
//! located in a file, which makes them the public [`Finding`]s.

mod anchor;
mod code;
mod collector;
mod finding;
mod remedy;
mod unlocated;

pub(crate) use anchor::{Anchor, FieldAnchor, Mark, ObjectId};
pub(crate) use code::FormerCode;
pub use code::{Code, Severity};
pub(crate) use collector::Diagnostics;
pub use finding::{Finding, Location, ObjectKey, ObjectRef, Position, Related};
pub(crate) use finding::{KnownPlace, Sighting, exit_code, sort};
pub use remedy::{Fix, Safety, TextEdit};
pub(crate) use remedy::{Reshape, Step};
pub(crate) use unlocated::Diagnostic;
