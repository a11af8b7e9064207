//! What `diff` prints, in each format.

pub mod json;
pub mod markdown;
pub mod sides;
pub mod text;
pub mod words;
