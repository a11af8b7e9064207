//! Reads stdin and files, within the limit on input.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use anyhow::{Context, Result, bail};
use resolve_sinks::{Code, File, MAX_INPUT_BYTES};

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// The path with `/` between its parts and no `.` among them.
pub fn display_name(path: &Path) -> String {
    let tidy: PathBuf = path
        .components()
        .filter(|part| *part != Component::CurDir)
        .collect();
    tidy.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

#[derive(Default)]
pub struct Reader {
    /// By their real paths, files that are read as if they had this content.
    pending: HashMap<PathBuf, Vec<u8>>,
    bytes_read: AtomicUsize,
    has_read_stdin: AtomicBool,
}

impl Reader {
    pub fn as_if_written(pending: HashMap<PathBuf, Vec<u8>>) -> Self {
        Self {
            pending,
            ..Self::default()
        }
    }

    fn spend(&self, bytes: usize, name: &str) -> Result<()> {
        let bytes = bytes.min(MAX_INPUT_BYTES + 1);
        if self.bytes_read.fetch_add(bytes, Ordering::Relaxed) + bytes > MAX_INPUT_BYTES {
            bail!(
                "{}: with {name}, the input is over the limit of {} MiB; run on less at a time, or leave large files out with --exclude",
                Code::InputTooLarge,
                MAX_INPUT_BYTES >> 20
            );
        }
        Ok(())
    }

    /// `expected` is paid for first, so that a huge file is refused unread.
    fn read(&self, from: impl Read, expected: usize, name: String) -> Result<File> {
        self.spend(expected, &name)?;
        let mut bytes = Vec::with_capacity(expected + 1);
        from.take(MAX_INPUT_BYTES as u64 + 1)
            .read_to_end(&mut bytes)
            .with_context(|| format!("cannot read {name}"))?;
        self.spend(bytes.len().saturating_sub(expected), &name)?;
        bytes.shrink_to_fit();
        Ok(File::new(name, bytes))
    }

    pub fn stdin(&self) -> Result<File> {
        if self.has_read_stdin.swap(true, Ordering::Relaxed) {
            bail!(
                "stdin can hold only one of the manifests, --observed and --config; give the others as files"
            );
        }
        self.read(io::stdin().lock(), 0, "<stdin>".to_owned())
    }

    pub fn file_or_stdin(&self, path: &Path) -> Result<File> {
        if is_stdin(path) {
            self.stdin()
        } else {
            self.file(path)
        }
    }

    pub fn file(&self, path: &Path) -> Result<File> {
        let name = display_name(path);
        if !self.pending.is_empty()
            && let Some(bytes) = fs::canonicalize(path)
                .ok()
                .and_then(|it| self.pending.get(&it))
        {
            return self.read(&bytes[..], bytes.len(), name);
        }
        let file = fs::File::open(path).with_context(|| format!("cannot read {name}"))?;
        let size = file.metadata().map_or(0, |metadata| {
            usize::try_from(metadata.len()).unwrap_or(usize::MAX)
        });
        self.read(file, size, name)
    }
}
