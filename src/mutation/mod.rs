//! Apply-time mutations: the three ways to declare one, the annotation that they all end up in,
//! and whether `kpt live apply` will accept it.

mod annotation;
pub(crate) mod comment;
mod entry;
pub(crate) mod graph;
mod ledger;
pub(crate) mod object;
pub(crate) mod verdict;

pub(crate) use annotation::Annotation;
pub(crate) use entry::{Declared, Entry, SourceRef};
pub(crate) use ledger::{Ledger, Line};
