//! Running cargo from a test.

use std::path::Path;

use crate::support::Dir;

/// Makes cargo reuse what was compiled for the tests, and put what it makes in `target` of `dir`.
pub fn share_dependencies(dir: &mut Dir) {
    let built = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    dir.set("CARGO", env!("CARGO"));
    dir.set("CARGO_BUILD_BUILD_DIR", built);
    dir.set("CARGO_TARGET_DIR", dir.path("target"));
}
