//! What an instance's snapshot holds ready for requests, and what is worth adding to it.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs::Metadata;
use std::io::Read;
use std::mem::take;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use phpc_abi::module::prepare;

use crate::Rights;

/// A file may change twice within one tick of the file system's clock, so a newer one is not trusted to show a change.
const SETTLED: Duration = Duration::from_millis(50);
/// The same where times are whole seconds.
const SETTLED_COARSE: Duration = Duration::from_secs(3);
/// Requests choose these names and bytes, so there are bounds on what is kept of them.
const MAX_NAMES: usize = 50_000;
const MAX_SUGGESTED_BYTES: usize = 1 << 20;
const MAX_PATTERN_BYTES: usize = 512 << 10;
/// What keeping a suggestion costs besides its bytes.
const OVERHEAD: usize = 128;

/// Differs after any change to a file.
#[derive(Clone, Copy, PartialEq)]
struct Version([i64; 5]);

impl Version {
    fn of(file: &Metadata) -> Self {
        Self([file.dev() as i64, file.ino() as i64, file.size() as i64, file.ctime(), file.ctime_nsec()])
    }
}

pub(crate) struct File {
    pub path: PathBuf,
    pub code: Vec<u8>,
    version: Version,
}

#[derive(Clone, Copy)]
struct Known {
    address: u32,
    version: Version,
    /// The name still led to that version after this moment.
    checked: Option<Instant>,
}

impl Known {
    fn is_current(&mut self, name: &Path, rights: &Rights, since: Instant) -> bool {
        // A sandboxed program changes files by way of WASI, which does not move `since` on.
        if self.checked <= Some(since) || !matches!(rights, Rights::User) {
            let now = Instant::now();
            self.checked = rights.metadata(name).is_ok_and(|file| Version::of(&file) == self.version).then_some(now);
        }
        self.checked.is_some()
    }
}

type Suggestion = (&'static str, Vec<u8>);

#[derive(Default)]
pub(crate) struct Prepared {
    /// By real path, as the program sees it.
    files: HashMap<OsString, Known>,
    /// By any other name that has led to one of them.
    aliases: HashMap<OsString, Known>,
    is_outdated: bool,
    /// The files that this request had compiled, with their sources.
    compiled: Vec<(PathBuf, Vec<u8>)>,
    /// A suggestion is taken when it comes again, since much is made up for one request.
    suggested: HashMap<Suggestion, bool>,
    suggested_bytes: usize,
    pattern_bytes: usize,
    repeated: Vec<Suggestion>,
}

impl Prepared {
    pub fn count(&self) -> usize {
        self.files.len()
    }

    /// Whether a file has changed. Classes are linked to each other, so it cannot be replaced alone.
    pub fn is_outdated(&self) -> bool {
        self.is_outdated
    }

    /// Costs at most one `stat` for a name that has been seen, and none if it has had one after `since`.
    pub fn find(&mut self, name: &Path, rights: &Rights, since: Instant) -> Option<u32> {
        if let Some(known) = self.files.get_mut(name.as_os_str()) {
            let is_current = known.is_current(name, rights, since);
            self.is_outdated |= !is_current;
            return is_current.then_some(known.address);
        }
        // In a sandbox, only the runtime may follow links and `..`.
        if self.files.is_empty() || !matches!(rights, Rights::User) {
            return None;
        }
        if let Some(known) = self.aliases.get_mut(name.as_os_str())
            && known.is_current(name, rights, since)
        {
            return Some(known.address);
        }
        let mut known = Known { checked: None, ..*self.files.get(crate::real_path(name).ok()?.as_os_str())? };
        if !known.is_current(name, rights, since) {
            return None;
        }
        if self.aliases.len() == MAX_NAMES {
            self.aliases.clear();
        }
        self.aliases.insert(name.into(), known);
        Some(known.address)
    }

    pub fn note_file(&mut self, path: &[u8], code: &[u8]) {
        let path = Path::new(OsStr::from_bytes(path));
        if path.is_absolute() && !self.files.contains_key(path.as_os_str()) && self.files.len() < MAX_NAMES {
            self.compiled.push((path.into(), code.into()));
        }
    }

    /// The files that were noted and are still on disk as they were.
    pub fn take_files(&mut self, rights: &Rights) -> Vec<File> {
        let mut compiled = take(&mut self.compiled);
        compiled.sort();
        compiled.dedup();
        let confirm = |(path, code): (PathBuf, Vec<u8>)| {
            // Opening a pipe would block.
            rights.metadata(&path).ok().filter(Metadata::is_file)?;
            let file = rights.open(&path).ok()?;
            let status = file.metadata().ok().filter(|status| status.is_file() && is_settled(status))?;
            let mut stored = Vec::new();
            file.take(code.len() as u64 + 1).read_to_end(&mut stored).ok()?;
            (stored == code).then(|| File { path, code, version: Version::of(&status) })
        };
        compiled.into_iter().filter_map(confirm).collect()
    }

    pub fn add(&mut self, file: File, address: u32) {
        self.files.insert(file.path.into(), Known { address, version: file.version, checked: None });
    }

    pub fn suggest(&mut self, export: &[u8], bytes: &[u8]) {
        let Some(export) = [prepare::FILE, prepare::PATTERN].into_iter().find(|name| name.as_bytes() == export) else {
            return;
        };
        let cost = bytes.len() + OVERHEAD;
        if export == prepare::PATTERN && self.pattern_bytes + cost > MAX_PATTERN_BYTES {
            return;
        }
        let suggestion = (export, bytes.to_vec());
        match self.suggested.get_mut(&suggestion) {
            Some(true) => {}
            Some(is_taken) => {
                *is_taken = true;
                self.pattern_bytes += if export == prepare::PATTERN { cost } else { 0 };
                self.repeated.push(suggestion);
            }
            None => {
                self.suggested_bytes += cost;
                if self.suggested_bytes > MAX_SUGGESTED_BYTES {
                    self.suggested.retain(|_, is_taken| *is_taken);
                    self.suggested_bytes = cost;
                }
                self.suggested.insert(suggestion, false);
            }
        }
    }

    pub fn take_suggestions(&mut self) -> Vec<Suggestion> {
        take(&mut self.repeated)
    }
}

fn is_settled(file: &Metadata) -> bool {
    let changed = SystemTime::UNIX_EPOCH + Duration::new(file.ctime().max(0) as u64, file.ctime_nsec() as u32);
    changed.elapsed().is_ok_and(|age| age > if file.ctime_nsec() == 0 { SETTLED_COARSE } else { SETTLED })
}
