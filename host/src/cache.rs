//! The user's cache of compiled code. An entry is named by a hash of all that went into it, so it is never stale.

use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Context, Result};
use etcetera::BaseStrategy;

use crate::runtime;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// An entry that has not been read for this long is deleted.
const LIFETIME: Duration = DAY.saturating_mul(30);

/// The folder for compiled code, unless there is none that can be written.
static ROOT: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    let root = || -> Result<PathBuf> {
        let root = match runtime::external_directory() {
            Some(directory) => directory.join("cache"),
            None => etcetera::choose_base_strategy()?.cache_dir().join("phpc/compiled"),
        };
        fs::create_dir_all(&root).with_context(|| format!("cannot create {}", root.display()))?;
        Ok(root)
    };
    root().inspect_err(warn).ok()
});

fn warn(error: &anyhow::Error) {
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| eprintln!("phpc: warning: compiled code is not being cached: {error:#}"));
}

/// The name of an entry.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    folder: &'static str,
    hash: blake3::Hash,
}

impl Key {
    pub fn new(folder: &'static str, inputs: &[&[u8]]) -> Self {
        let mut hasher = blake3::Hasher::new();
        for input in inputs {
            hasher.update(&input.len().to_le_bytes()).update(input);
        }
        Self { folder, hash: hasher.finalize() }
    }

    pub fn encode_list(keys: &[Self]) -> Vec<u8> {
        keys.iter().flat_map(|key| *key.hash.as_bytes()).collect()
    }

    pub fn decode_list(folder: &'static str, bytes: &[u8]) -> Vec<Self> {
        bytes.as_chunks().0.iter().map(|&hash| Self { folder, hash: hash.into() }).collect()
    }

    fn path(&self) -> Option<PathBuf> {
        Some(ROOT.as_ref()?.join(self.folder).join(&self.hash.to_hex()[..32]))
    }

    fn open(&self) -> Option<File> {
        File::open(self.path()?).ok()
    }

    /// Puts the entry in place whole. A failure costs only time, so it is a warning.
    fn store(&self, contents: &[u8]) {
        let Some(path) = self.path() else { return };
        let store = |folder: &Path| -> std::io::Result<()> {
            fs::create_dir_all(folder)?;
            prune_daily(folder)?;
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(contents)?;
            file.persist(&path)?;
            Ok(())
        };
        if let Some(Err(error)) = path.parent().map(store) {
            warn(&anyhow::Error::new(error).context(format!("cannot write {}", path.display())));
        }
    }

    /// The contents of an entry, unless it is missing or damaged.
    pub fn stored(&self) -> Option<Vec<u8>> {
        let mut stored = fs::read(self.path()?).ok()?;
        let (contents, _) =
            stored.split_last_chunk().filter(|(contents, checksum)| blake3::hash(contents) == **checksum)?;
        stored.truncate(contents.len());
        Some(stored)
    }

    pub fn write(&self, contents: &[u8]) {
        self.store(&[contents, blake3::hash(contents).as_bytes()].concat());
    }

    /// The contents of an entry, which are made if they are not stored.
    pub fn read(&self, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<Vec<u8>> {
        self.stored().map_or_else(|| make().inspect(|contents| self.write(contents)), Ok)
    }

    /// Opens a large entry. If it is missing or `open` refuses it, one process makes it while others wait.
    pub fn open_large<T>(&self, open: impl Fn(File) -> Result<T>, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<T> {
        let cached = || open(self.open()?).ok();
        if let Some(found) = cached() {
            return Ok(found);
        }
        let lock = self.path().and_then(|path| {
            fs::create_dir_all(path.parent()?).ok()?;
            File::create(path.with_extension("lock")).ok().filter(|lock| lock.lock().is_ok())
        });
        if let Some(found) = lock.as_ref().and_then(|_| cached()) {
            return Ok(found);
        }
        let contents = make()?;
        self.store(&contents);
        match self.open() {
            Some(file) => {
                // It is not checksummed, so it must not be left half written by a loss of power.
                file.sync_data()?;
                open(file)
            }
            None => {
                let mut file = tempfile::tempfile().context("cannot create a temporary file")?;
                file.write_all(&contents)?;
                file.rewind()?;
                open(file)
            }
        }
    }
}

fn prune_daily(folder: &Path) -> std::io::Result<()> {
    let is_older = |time: std::io::Result<std::time::SystemTime>, age| {
        time.is_ok_and(|time| time.elapsed().is_ok_and(|t| t > age))
    };
    let stamp = folder.join("pruned");
    if fs::metadata(&stamp).is_ok_and(|stamp| !is_older(stamp.modified(), DAY)) {
        return Ok(());
    }
    fs::write(&stamp, "")?;
    for entry in fs::read_dir(folder)?.flatten() {
        if entry.metadata().is_ok_and(|entry| is_older(entry.accessed(), LIFETIME)) {
            // Another process may have been quicker.
            let _ = fs::remove_file(entry.path());
        }
    }
    Ok(())
}
