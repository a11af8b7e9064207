//! Apply-time mutations: the ways to declare one, and the annotation that they all end up in.

mod annotation;
pub(crate) mod comment;
pub(crate) mod depends_on;
mod entry;
mod ledger;
pub(crate) mod object;

pub(crate) use annotation::Annotation;
pub(crate) use entry::{Declared, Entry, Line, SourceRef};
pub(crate) use ledger::{Ledger, Overwrite};
