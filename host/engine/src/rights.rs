//! What a program may reach.

use std::ffi::{CString, OsStr};
use std::fs::{File, Metadata};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use cap_primitives::fs::{OpenOptions, OpenOptionsExt};
use rustix::io::Errno;

/// A directory that a sandboxed program may use, and the absolute path by which it sees it.
#[derive(Clone)]
pub struct Grant {
    pub host: PathBuf,
    pub guest: String,
    pub is_writable: bool,
    /// It is opened once, so that a program cannot put a link in its place for a later request to follow.
    directory: Arc<File>,
}

impl Grant {
    pub fn open(host: &Path, guest: &Path, is_writable: bool) -> Result<Self> {
        let guest = guest.to_str().with_context(|| format!("WASI cannot name {}: it is not UTF-8", guest.display()))?;
        let directory = cap_primitives::fs::open_ambient_dir(host, cap_primitives::ambient_authority())
            .with_context(|| format!("cannot open the directory {}", host.display()))?;
        Ok(Self { host: host.into(), guest: guest.into(), is_writable, directory: directory.into() })
    }

    /// A path that leads to the open directory, for what takes only paths.
    pub(crate) fn pinned_path(&self) -> PathBuf {
        format!("/proc/self/fd/{}", self.directory.as_raw_fd()).into()
    }
}

#[derive(Clone)]
pub enum Rights {
    /// All that the user may do.
    User,
    /// Only the standard streams, the clocks and these directories.
    Sandbox { grants: Vec<Grant>, working_directory: PathBuf },
}

/// The innermost grant that holds an absolute path, and the path from there, which may yet lead out of it.
fn holder<'a>(grants: &'a [Grant], guest: &Path) -> io::Result<(&'a Grant, PathBuf)> {
    let holders = grants.iter().filter_map(|grant| Some((grant, guest.strip_prefix(&grant.guest).ok()?)));
    let innermost = holders.min_by_key(|(_, rest)| rest.as_os_str().len());
    innermost.map(|(grant, rest)| (grant, Path::new(".").join(rest))).ok_or(Errno::NOENT.into())
}

impl Rights {
    /// Fails if a read-only directory could be changed through another grant.
    pub fn check(&self) -> Result<()> {
        let Self::Sandbox { grants, .. } = self else { return Ok(()) };
        let (writable, read_only): (Vec<_>, Vec<_>) = grants.iter().partition(|grant| grant.is_writable);
        for (inner, outer) in read_only.iter().flat_map(|inner| writable.iter().map(move |outer| (inner, outer))) {
            if inner.pinned_path().read_link()?.starts_with(outer.pinned_path().read_link()?) {
                bail!(
                    "{} cannot be read-only: it lies in {}, which is writable",
                    inner.host.display(),
                    outer.host.display()
                );
            }
        }
        Ok(())
    }

    pub(crate) fn is_sandbox(&self) -> bool {
        matches!(self, Self::Sandbox { .. })
    }

    /// In a sandbox, the directory that holds a file and its name there. The caller must not follow a link of that name.
    pub(crate) fn locate(&self, guest: &Path, writes: bool) -> io::Result<Option<(File, CString)>> {
        let Self::Sandbox { grants, .. } = self else { return Ok(None) };
        let (grant, rest) = holder(grants, guest)?;
        if writes && !grant.is_writable {
            return Err(Errno::ROFS.into());
        }
        let (parent, name) = rest.parent().zip(rest.file_name()).unwrap_or((&rest, OsStr::new(".")));
        Ok(Some((cap_primitives::fs::open_dir(&grant.directory, parent)?, CString::new(name.as_bytes())?)))
    }

    /// Where a path is on this machine, by its text alone. It is not for a path that a program chose.
    pub fn host_path(&self, guest: &Path) -> Option<PathBuf> {
        let Self::Sandbox { grants, .. } = self else { return Some(guest.into()) };
        holder(grants, guest).ok().map(|(grant, rest)| grant.host.join(rest).components().collect())
    }

    pub(crate) fn read(&self, guest: &Path) -> io::Result<Vec<u8>> {
        let mut contents = Vec::new();
        io::Read::read_to_end(&mut self.open(guest)?, &mut contents).map(|_| contents)
    }

    pub(crate) fn metadata(&self, guest: &Path) -> io::Result<Metadata> {
        if self.is_sandbox() { self.open(guest)?.metadata() } else { guest.metadata() }
    }

    /// Opens a file for reading, if the program may. It does not wait for the other end of a pipe.
    pub(crate) fn open(&self, guest: &Path) -> io::Result<File> {
        let Self::Sandbox { grants, .. } = self else {
            return std::os::unix::fs::OpenOptionsExt::custom_flags(File::options().read(true), libc::O_NONBLOCK)
                .open(guest);
        };
        let (grant, rest) = holder(grants, guest)?;
        cap_primitives::fs::open(&grant.directory, &rest, OpenOptions::new().read(true).custom_flags(libc::O_NONBLOCK))
    }
}
