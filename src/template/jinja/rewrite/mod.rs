//! Copies a template's syntax tree so that every read and every print goes through the session.

mod expressions;
mod rewriter;
mod statements;

pub(super) use rewriter::{Names, Rewriter};
