//! Keeps what the builders print, under a digest of all that they were given.
//!
//! A template or a replacement can put a Secret's value anywhere, in any encoding, so an entry is
//! encrypted whole. Its key is another digest of the input, and is stored nowhere: only someone who
//! has the input can read it. A damaged entry does not decrypt, and any failure here is a miss.

use std::fs::{self, DirBuilder, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use chacha20poly1305::aead::Aead;
use chacha20poly1305::{ChaCha20Poly1305, KeyInit, Nonce};
use etcetera::BaseStrategy;
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

/// After a run, the entries that were used longest ago go, until the rest fit in this.
const MAX_BYTES: u64 = 128 << 20;
const MAX_ENTRY_BYTES: u64 = MAX_BYTES / 4;
/// What the smallest file takes on a disk.
const BLOCK_BYTES: u64 = 4 << 10;
const NONCE_BYTES: usize = 12;

/// The digest of a build's input.
pub struct Key(Sha256);

impl Key {
    pub fn of<'p>(parts: impl IntoIterator<Item = &'p [u8]>) -> Self {
        let mut digest = Sha256::new_with_prefix(env!("CARGO_PKG_VERSION"));
        for part in parts {
            digest.update((part.len() as u64).to_le_bytes());
            digest.update(part);
        }
        Self(digest)
    }

    fn derive(&self, purpose: &str) -> Sha256 {
        self.0.clone().chain_update(purpose)
    }

    fn file_name(&self) -> String {
        let digest = self.derive("name").finalize();
        digest.iter().map(|byte| format!("{byte:02x}")).collect()
    }

    fn cipher(&self) -> ChaCha20Poly1305 {
        ChaCha20Poly1305::new(&self.derive("key").finalize())
    }

    /// A chart may print another text each time, so the nonce depends on the text.
    fn seal(&self, text: &[u8]) -> Option<Vec<u8>> {
        let digest = self.derive("nonce").chain_update(text).finalize();
        let nonce = Nonce::try_from(&digest[..NONCE_BYTES]).ok()?;
        Some([&nonce[..], &self.cipher().encrypt(&nonce, text).ok()?].concat())
    }

    fn open(&self, entry: &[u8]) -> Option<Vec<u8>> {
        let (nonce, sealed) = entry.split_first_chunk::<NONCE_BYTES>()?;
        self.cipher().decrypt(&Nonce::from(*nonce), sealed).ok()
    }
}

pub struct Cache {
    directory: PathBuf,
    has_grown: AtomicBool,
}

impl Cache {
    /// There is none if the user has no cache directory, or if others could write to it.
    pub fn of_user() -> Option<Self> {
        let base = etcetera::choose_base_strategy().ok()?.cache_dir();
        let directory = std::path::absolute(base.join("resolve-sinks")).ok()?;
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&directory).ok()?;
        let found = fs::symlink_metadata(&directory).ok()?;
        (found.is_dir() && is_private(&found)).then(|| Self {
            directory,
            has_grown: AtomicBool::new(false),
        })
    }

    pub fn get(&self, key: &Key) -> Option<Vec<u8>> {
        let path = self.directory.join(key.file_name());
        let found = fs::symlink_metadata(&path).ok()?;
        if !found.is_file() || !is_private(&found) || found.len() > MAX_ENTRY_BYTES {
            return None;
        }
        let text = key.open(&fs::read(&path).ok()?)?;
        drop(fs::File::open(&path).and_then(|it| it.set_modified(SystemTime::now())));
        Some(text)
    }

    pub fn put(&self, key: &Key, text: &[u8]) {
        let fits = (text.len() as u64) < MAX_ENTRY_BYTES - BLOCK_BYTES;
        if let Some(entry) = fits.then(|| key.seal(text)).flatten() {
            self.has_grown.store(true, Ordering::Relaxed);
            drop(self.write(&key.file_name(), &entry));
        }
    }

    /// Another run sees the whole entry, or none.
    fn write(&self, name: &str, entry: &[u8]) -> io::Result<()> {
        let mut file = NamedTempFile::new_in(&self.directory)?;
        file.write_all(entry)?;
        file.persist(self.directory.join(name))?;
        Ok(())
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        if *self.has_grown.get_mut() {
            drop(prune(&self.directory));
        }
    }
}

fn prune(directory: &Path) -> io::Result<()> {
    let describe = |entry: fs::DirEntry| {
        let found = entry.metadata().ok()?;
        Some((found.modified().ok()?, found.len(), entry.path()))
    };
    let entries = fs::read_dir(directory)?.flatten();
    let mut entries: Vec<_> = entries.filter_map(describe).collect();
    entries.sort_unstable();
    let mut total = 0;
    for (_, bytes, path) in entries.into_iter().rev() {
        total += bytes.max(1).next_multiple_of(BLOCK_BYTES);
        if total > MAX_BYTES {
            drop(fs::remove_file(path));
        }
    }
    Ok(())
}

/// Whoever knows the input could forge an entry, so one that another user can write is not believed.
#[cfg(unix)]
fn is_private(found: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    found.uid() == rustix::process::geteuid().as_raw() && found.mode() & 0o077 == 0
}

/// There the cache directory lies in the user's profile.
#[cfg(not(unix))]
fn is_private(_: &Metadata) -> bool {
    true
}
