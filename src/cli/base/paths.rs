//! Paths that must mean the same in two trees.

use std::path::{Component, Path, PathBuf};
use std::{env, fs, io};

/// As [`fs::canonicalize`], but the end of the path need not exist.
pub fn real(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    let from = |above: &Path| {
        let mut real = fs::canonicalize(above).ok()?;
        real.extend(path.strip_prefix(above).ok()?);
        Some(real)
    };
    path.ancestors().find_map(from).unwrap_or(path.clone())
}

/// True for a relative path with no `..`.
pub fn is_downward(path: &Path) -> bool {
    let mut parts = path.components();
    parts.all(|it| matches!(it, Component::Normal(_) | Component::CurDir))
}

/// The way from one real path to another.
pub fn relative(from: &Path, to: &Path) -> PathBuf {
    let shared = from.iter().zip(to).take_while(|(a, b)| a == b).count();
    let up = from.iter().skip(shared).map(|_| "..".as_ref());
    let way: PathBuf = up.chain(to.iter().skip(shared)).collect();
    if way.as_os_str().is_empty() {
        ".".into()
    } else {
        way
    }
}

/// Does `work` in another working directory. No other thread may use a relative path meanwhile.
pub fn within<T>(directory: &Path, work: impl FnOnce() -> T) -> io::Result<T> {
    let here = env::current_dir()?;
    // TMPDIR may be relative. It is an error only to set this twice.
    drop(tempfile::env::override_temp_dir(
        &here.join(env::temp_dir()),
    ));
    env::set_current_dir(directory)?;
    let result = work();
    env::set_current_dir(here)?;
    Ok(result)
}
