use super::super::service::Argument::{Bytes, Number};
use super::super::service::{self, Request};
use super::{Descriptor, Result, absolute, open, open_file};

/// A file that is open for reading and writing, and that no other process or request has locked.
pub struct LockedFile {
    descriptor: Descriptor,
    _lock: Lock,
}

struct Lock(i64);

impl LockedFile {
    /// Creates the file if need be, and waits for the lock. It does not follow a link of that name.
    pub fn open(path: &[u8], mode: u32) -> Result<Self> {
        let lock = Lock(service::request(Request::LockFile, &mut [Bytes(&absolute(path)?), Number(mode.into())])?);
        Ok(Self { descriptor: open_file(path, open::READ | open::WRITE, 0)?, _lock: lock })
    }

    pub fn descriptor(&self) -> Descriptor {
        self.descriptor
    }
}

impl Drop for LockedFile {
    fn drop(&mut self) {
        self.descriptor.close().ok();
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        service::request(Request::UnlockFile, &mut [Number(self.0)]).ok();
    }
}
