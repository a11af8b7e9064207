//! Plain files and kpt packages, as `render` sees them.

mod passes;
mod step;
mod texts;
mod tree;

pub(super) use tree::PackageTree;
