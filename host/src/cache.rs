//! The user's cache of compiled code. An entry is named by a hash of all that went into it, so it is never stale. It is
//! put in place whole and ends with a checksum, so one that is damaged or misplaced counts as missing.

pub mod space;

use std::fs::{self, File};
use std::io::{Seek, Write};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use etcetera::BaseStrategy;
use rustix::fs::{MemfdFlags, memfd_create};
use xxhash_rust::xxh3::xxh3_128_with_seed;

use crate::runtime;

/// Part of every key, so that no version reads an entry of another format.
const FORMAT: u8 = 3;

pub fn directory() -> Result<PathBuf> {
    let chosen = std::env::var_os("PHPC_CACHE_DIR").filter(|path| !path.is_empty());
    // Always a folder of our own, since all that is in it may be deleted.
    Ok(match (chosen, runtime::external_directory()) {
        (Some(chosen), _) => Path::new(&chosen).join("phpc-compiled"),
        (None, Some(directory)) => directory.join("cache"),
        (None, None) => etcetera::choose_base_strategy()?.cache_dir().join("phpc/compiled"),
    })
}

static ROOT: LazyLock<Option<PathBuf>> = LazyLock::new(|| directory().inspect_err(warn).ok());

fn warn(error: &anyhow::Error) {
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| eprintln!("phpc: warning: compiled code is not being cached: {error:#}"));
}

/// Runs a costly check of a file, unless the file has passed it and has not been touched since.
pub fn check_once(file: &File, check: impl FnOnce() -> Result<()>) -> Result<()> {
    let file = file.metadata()?;
    let identity = [file.dev(), file.ino(), file.len(), file.ctime() as u64, file.ctime_nsec() as u64];
    Key::new("verified", &[identity.map(u64::to_le_bytes).as_flattened()])
        .read(|| check().map(|()| Vec::new()))
        .map(drop)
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
        hasher.update(&[FORMAT]);
        for input in inputs {
            // BLAKE3 is several times faster on a long input if that comes first.
            hasher.update(blake3::hash(input).as_bytes());
        }
        Self { folder, hash: hasher.finalize() }
    }

    pub fn encode_list(keys: &[Self]) -> Vec<u8> {
        keys.iter().flat_map(|key| *key.hash.as_bytes()).collect()
    }

    pub fn decode_list(folder: &'static str, bytes: &[u8]) -> Vec<Self> {
        bytes.as_chunks().0.iter().map(|&hash| Self { folder, hash: hash.into() }).collect()
    }

    fn path_in(&self, root: &Path) -> PathBuf {
        root.join(self.folder).join(&self.hash.to_hex()[..32])
    }

    fn path(&self) -> Option<PathBuf> {
        ROOT.as_deref().map(|root| self.path_in(root))
    }

    fn checksum(&self, contents: &[u8]) -> [u8; 16] {
        let seed = u64::from_le_bytes(self.hash.as_bytes().as_chunks().0[0]);
        xxh3_128_with_seed(contents, seed).to_le_bytes()
    }

    fn intact<'a>(&self, entry: &'a [u8]) -> Option<&'a [u8]> {
        let (contents, checksum) = entry.split_last_chunk()?;
        (self.checksum(contents) == *checksum).then_some(contents)
    }

    /// The contents of an entry, unless it is missing or damaged.
    pub fn stored(&self) -> Option<Vec<u8>> {
        let mut entry = fs::read(self.path()?).ok()?;
        entry.truncate(self.intact(&entry)?.len());
        Some(entry)
    }

    /// The size of an entry, checksum included.
    pub fn size(&self) -> Option<usize> {
        fs::metadata(self.path()?).ok()?.len().try_into().ok()
    }

    /// As [`Self::stored`], into a buffer of the entry's size. Gives the length of the contents.
    pub fn read_into(&self, buffer: &mut [u8]) -> Option<usize> {
        File::open(self.path()?).ok()?.read_exact_at(buffer, 0).ok()?;
        Some(self.intact(buffer)?.len())
    }

    /// A failure costs only time, so it is a warning.
    pub fn write(&self, contents: &[u8]) {
        if let Some(root) = &*ROOT
            && let Err(error) = self.store(root, contents, false)
        {
            warn(&error);
        }
    }

    fn store(&self, root: &Path, contents: &[u8], durably: bool) -> Result<()> {
        let (folder, path) = (root.join(self.folder), self.path_in(root));
        let store = || -> std::io::Result<()> {
            fs::create_dir_all(&folder)?;
            let mut file = tempfile::NamedTempFile::new_in(&folder).map_err(|error| error.kind())?;
            file.as_file_mut().write_all(contents)?;
            file.as_file_mut().write_all(&self.checksum(contents))?;
            if durably {
                file.as_file().sync_data()?;
            }
            file.persist(&path)?;
            Ok(())
        };
        store().with_context(|| format!("cannot write in {}", folder.display()))?;
        space::account_for(root, contents.len() as u64)
    }

    /// The contents of an entry, which are made if they are not stored.
    pub fn read(&self, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<Vec<u8>> {
        self.stored().map_or_else(|| make().inspect(|contents| self.write(contents)), Ok)
    }

    fn open_intact(&self) -> Option<File> {
        let file = File::open(self.path()?).ok()?;
        let check = || {
            let mut entry = vec![0; file.metadata()?.len() as usize];
            file.read_exact_at(&mut entry, 0)?;
            ensure!(self.intact(&entry).is_some(), "damaged");
            Ok(())
        };
        check_once(&file, check).ok().map(|()| file)
    }

    /// Gives `open` a file that starts with a large entry. If that is missing, one process makes it while others wait.
    pub fn open_large<T>(&self, open: impl Fn(File) -> Result<T>, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<T> {
        let cached = || {
            let (file, path) = self.open_intact().zip(self.path())?;
            Some(open(file).with_context(|| format!("cannot load {}", path.display())))
        };
        if let Some(found) = cached() {
            return found;
        }
        let lock = self.path().and_then(|path| {
            fs::create_dir_all(path.parent()?).ok()?;
            File::create(path.with_extension("lock")).ok().filter(|lock| lock.lock().is_ok())
        });
        if let Some(found) = lock.as_ref().and_then(|_| cached()) {
            return found;
        }
        let contents = make()?;
        // It is checked only once, so it must not be left half written by a loss of power after that.
        if let Some(Err(error)) = ROOT.as_deref().map(|root| self.store(root, &contents, true)) {
            warn(&error);
        }
        cached().unwrap_or_else(|| {
            let mut file = File::from(memfd_create("phpc", MemfdFlags::CLOEXEC)?);
            file.write_all(&contents)?;
            file.rewind()?;
            open(file)
        })
    }
}
