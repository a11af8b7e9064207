//! CESQL, the language of a `cesql` filter, as Knative reads and runs it.

mod evaluate;
mod functions;
mod like;
pub(crate) mod mistakes;
mod parse;
mod syntax;
#[cfg(test)]
mod tests;
mod token;
mod value;

pub(super) use evaluate::Evaluator;
pub(super) use parse::parse;
pub(crate) use syntax::Expression;
pub(super) use value::Type;
