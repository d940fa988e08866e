//! Locks on files by their paths. WASI has no locks, so these serve a sandbox too.

use std::ffi::CString;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Duration;

use rustix::fs::{self, AtFlags, CWD, FlockOperation, Mode, OFlags};
use rustix::io::{Errno, retry_on_intr};

use crate::Rights;
use crate::caps::Deadline;

/// Each takes one of the host's descriptors.
const MOST_LOCKS: usize = 16;

#[derive(Default)]
pub(super) struct Locks([Option<OwnedFd>; MOST_LOCKS]);

impl Locks {
    pub fn take(&mut self, rights: &Rights, path: &Path, mode: i64, deadline: Option<Deadline>) -> io::Result<i64> {
        let number = self.0.iter().position(Option::is_none).ok_or(Errno::NOLCK)?;
        let (directory, name) = match rights.locate(path, true)? {
            Some((directory, name)) => (Some(directory), name),
            None => (None, CString::new(path.as_os_str().as_bytes())?),
        };
        let directory = directory.as_ref().map_or(CWD, AsFd::as_fd);
        let flags = OFlags::RDWR | OFlags::CREATE | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        loop {
            let file = fs::openat(directory, &name, flags, Mode::from_bits_retain(mode as u32 & 0o777))?;
            lock(&file, deadline)?;
            // The last holder may have removed or replaced it.
            let inode = fs::fstat(&file)?.st_ino;
            if fs::statat(directory, &name, AtFlags::SYMLINK_NOFOLLOW).is_ok_and(|named| named.st_ino == inode) {
                self.0[number] = Some(file);
                return Ok(number as i64);
            }
        }
    }

    pub fn release(&mut self, number: i64) -> io::Result<()> {
        Ok(self.0.get_mut(number as usize).and_then(Option::take).map(drop).ok_or(Errno::BADF)?)
    }
}

/// The system cannot wait for a limited time, so with a deadline this keeps trying.
fn lock(file: &OwnedFd, deadline: Option<Deadline>) -> Result<(), Errno> {
    const PAUSE: Duration = Duration::from_millis(2);
    let Some(deadline) = deadline else { return retry_on_intr(|| fs::flock(file, FlockOperation::LockExclusive)) };
    loop {
        match fs::flock(file, FlockOperation::NonBlockingLockExclusive) {
            Err(Errno::WOULDBLOCK) if !deadline.has_passed() => std::thread::sleep(PAUSE),
            outcome => return outcome,
        }
    }
}
