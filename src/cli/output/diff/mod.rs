//! What `diff` prints, in each format.

pub mod json;
pub mod markdown;
pub mod text;
pub mod words;
