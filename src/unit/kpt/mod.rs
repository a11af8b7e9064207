//! Plain files and kpt packages, as `render` sees them.

mod packages;
mod step;
mod tree;

pub(super) use packages::Packages;
pub(super) use tree::PackageTree;
