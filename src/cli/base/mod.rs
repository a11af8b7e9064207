//! `--base`: one check of the work tree, and one of a revision or another directory.

mod checkout;
mod choice;
mod paths;
mod sides;

pub use sides::{Sides, check_both};
