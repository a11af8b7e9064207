//! `--base`: one check of the work tree, and one of a revision or another directory.

mod both;
mod checkout;
mod choice;
mod paths;

pub use both::{check_both, compare_both};
