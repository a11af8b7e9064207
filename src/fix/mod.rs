//! From the edit that a help names to new text for the files.
//!
//! A check attaches steps on fields. `view` finds where their author wrote them, `mend` makes
//! splices of them, and `trial` keeps those that a second run of the check bears out.

mod blame;
mod mend;
mod texts;
mod trial;
mod view;
mod words;

pub use mend::attach_fixes;
pub use trial::{Fixed, fix};
