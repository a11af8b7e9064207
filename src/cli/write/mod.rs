//! Replaces files so that a failure, a kill, an editor or a second run loses nothing.

mod lock;
mod replacement;
mod temporary;

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rayon::prelude::*;
use resolve_sinks::Change;

use super::interrupt;
pub use lock::Lock;
use replacement::Replacement;
pub use temporary::is_leftover;

/// Writes every new file beside its old one, and only then swaps them into place.
pub fn replace_all(
    changes: &[Change],
    paths: &HashMap<String, PathBuf>,
    leftovers: &[PathBuf],
    lock: &Lock,
) -> Result<()> {
    // Without the lock, they could belong to a run that is still going.
    if lock.is_held() {
        for leftover in leftovers {
            drop(fs::remove_file(leftover));
        }
    }
    // A signal stops the preparing, but waits for the swaps, so that it changes all files or none.
    let _delay = interrupt::Delay::start()?;
    let prepared = changes.par_iter().map(|change| {
        interrupt::check()?;
        let name = &change.name;
        let path = paths.get(name).map_or(Path::new(name), PathBuf::as_path);
        Replacement::prepare(change, path)
            .with_context(|| format!("no file was changed, because {name} cannot be written"))
    });
    replacement::commit(prepared.collect::<Result<_>>()?)
}
