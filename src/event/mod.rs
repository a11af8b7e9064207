//! What is known of an event, and whether a Trigger's filter lets it through: yes, no or maybe.

pub(crate) mod asked;
pub(crate) mod attributes;
pub(crate) mod cesql;
mod comparison;
mod evaluate;
pub(crate) mod filters;
mod fuel;
#[cfg(feature = "fuzzing")]
pub(crate) mod fuzzing;
pub(crate) mod sources;
#[cfg(test)]
mod tests;
pub(crate) mod verdict;
