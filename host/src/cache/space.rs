//! Keeps the cache within its limit.
//!
//! To add up all entries at each write would be slow. So writers append a byte to a *ledger* for each block that they
//! store, and the one that brings it to a share of the limit makes that much room again.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use crate::settings;

pub const LIMIT_VARIABLE: &str = "PHPC_CACHE_LIMIT";
const DEFAULT_LIMIT: u64 = 2 << 30;
/// The room that is made is the limit divided by this.
const SHARES: u64 = 8;
const BLOCK: u64 = 4096;
const LEDGER: &str = "ledger";

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// An entry that has not been read for this long goes even if there is room.
const LIFETIME: Duration = DAY.saturating_mul(30);
/// The folder of the runtime, which takes by far the longest to compile and so counts as read this much later.
const FAVOURED: (&str, Duration) = ("runtime", DAY.saturating_mul(7));

struct Entry {
    path: PathBuf,
    size: u64,
    used: SystemTime,
}

/// In bytes.
pub fn limit() -> Result<u64> {
    let Some(text) = std::env::var_os(LIMIT_VARIABLE).filter(|text| !text.is_empty()) else { return Ok(DEFAULT_LIMIT) };
    settings::quantity(text.as_encoded_bytes())
        .with_context(|| format!("{LIMIT_VARIABLE} is `{}`, which is not a size such as 500M or 4G", text.display()))
}

fn blocks(size: u64) -> u64 {
    size / BLOCK + 1
}

/// Another process may delete one at any moment.
fn entries(root: &Path) -> Vec<Entry> {
    let entry = |found: walkdir::DirEntry| {
        let metadata = found.metadata().ok().filter(fs::Metadata::is_file)?;
        let favour = if found.path().parent()?.ends_with(FAVOURED.0) { FAVOURED.1 } else { Duration::ZERO };
        let used = metadata.accessed().ok()?.checked_add(favour)?;
        Some(Entry { path: found.into_path(), size: blocks(metadata.len()) * BLOCK, used })
    };
    WalkDir::new(root).min_depth(2).into_iter().flatten().filter_map(entry).collect()
}

/// In bytes.
pub fn used(root: &Path) -> u64 {
    entries(root).iter().map(|entry| entry.size).sum()
}

fn remove(entry: &Entry) -> Result<()> {
    match fs::remove_file(&entry.path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        outcome => outcome.with_context(|| format!("cannot delete {}", entry.path.display())),
    }
}

/// Deletes every entry, and gives the bytes that they took.
pub fn clear(root: &Path) -> Result<u64> {
    entries(root).iter().map(|entry| remove(entry).map(|()| entry.size)).sum()
}

/// Takes note of a new entry, and makes room if it is time to.
pub(super) fn account_for(root: &Path, size: u64) -> Result<()> {
    static LIMIT: std::sync::LazyLock<u64> = std::sync::LazyLock::new(|| {
        limit().inspect_err(|error| eprintln!("phpc: warning: {error}; it is ignored")).unwrap_or(DEFAULT_LIMIT)
    });
    let (path, share) = (root.join(LEDGER), *LIMIT / SHARES);
    let note = || -> std::io::Result<bool> {
        let mut ledger = File::options().append(true).create(true).open(&path)?;
        ledger.write_all(&vec![0; blocks(size) as usize])?;
        let is_due = ledger.metadata()?.len() * BLOCK > share;
        if is_due {
            ledger.set_len(0)?;
        }
        Ok(is_due)
    };
    let is_due = note().with_context(|| format!("cannot write {}", path.display()))?;
    if is_due { shrink(root, *LIMIT - share) } else { Ok(()) }
}

/// Deletes what has gone unused for longest.
fn shrink(root: &Path, room: u64) -> Result<()> {
    let mut entries = entries(root);
    entries.sort_by_key(|entry| std::cmp::Reverse(entry.used));
    let mut kept = 0;
    for entry in &entries {
        if kept + entry.size > room || entry.used.elapsed().is_ok_and(|age| age > LIFETIME) {
            remove(entry)?;
        } else {
            kept += entry.size;
        }
    }
    Ok(())
}
