use super::super::service::Argument::{Buffer, Bytes, Number};
use super::super::service::{self, Request};
use super::{Errno, Result, Status, is_native, native, wasi};

/// An open file, pipe or standard stream. It stays open until [`Descriptor::close`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Descriptor(pub u32);

impl Descriptor {
    /// The descriptor as an argument of a request.
    pub fn argument(self) -> service::Argument<'static> {
        Number(self.0.into())
    }

    pub fn read(self, buffer: &mut [u8]) -> Result<usize> {
        if is_native() {
            return service::request(Request::Read, &mut [self.argument(), Buffer(buffer)]).map(|count| count as usize);
        }
        // SAFETY: the buffer is writable for its length.
        Ok(unsafe { wasip1::fd_read(self.0, &[wasip1::Iovec { buf: buffer.as_mut_ptr(), buf_len: buffer.len() }]) }?)
    }

    pub fn read_to_end(self) -> Result<Vec<u8>> {
        let (mut contents, mut length) = (vec![0; self.status()?.size.clamp(0, 1 << 30) as usize + 1], 0);
        loop {
            if length == contents.len() {
                contents.resize(2 * length + 4096, 0);
            }
            match self.read(&mut contents[length..])? {
                0 => break,
                count => length += count,
            }
        }
        contents.truncate(length);
        Ok(contents)
    }

    pub fn write(self, bytes: &[u8]) -> Result<usize> {
        if is_native() {
            return service::request(Request::Write, &mut [self.argument(), Bytes(bytes)]).map(|count| count as usize);
        }
        loop {
            // SAFETY: the bytes are readable for their length.
            match unsafe { wasip1::fd_write(self.0, &[wasip1::Ciovec { buf: bytes.as_ptr(), buf_len: bytes.len() }]) } {
                // Node makes the pipes of its standard streams non-blocking.
                Err(wasip1::ERRNO_AGAIN) => {}
                outcome => return Ok(outcome?),
            }
        }
    }

    pub fn write_all(self, mut bytes: &[u8]) -> Result<()> {
        while !bytes.is_empty() {
            bytes = &bytes[self.write(bytes)?..];
        }
        Ok(())
    }

    /// `whence` is 0 for the start, 1 for the current position and 2 for the end.
    pub fn seek(self, offset: i64, whence: i64) -> Result<i64> {
        if is_native() {
            return service::request(Request::Seek, &mut [self.argument(), Number(offset), Number(whence)]);
        }
        let whence =
            *[wasip1::WHENCE_SET, wasip1::WHENCE_CUR, wasip1::WHENCE_END].get(whence as usize).ok_or(Errno::INVAL)?;
        // SAFETY: it only writes its result.
        Ok(unsafe { wasip1::fd_seek(self.0, offset, whence) }? as i64)
    }

    pub fn truncate(self, length: i64) -> Result<()> {
        if is_native() {
            return native(Request::Truncate, &mut [self.argument(), Number(length)]);
        }
        // SAFETY: it takes no pointers.
        Ok(unsafe { wasip1::fd_filestat_set_size(self.0, length as u64) }?)
    }

    pub fn sync(self, data_only: bool) -> Result<()> {
        if is_native() {
            return native(Request::Sync, &mut [self.argument(), Number(data_only.into())]);
        }
        // SAFETY: they take no pointers.
        Ok(unsafe { if data_only { wasip1::fd_datasync(self.0) } else { wasip1::fd_sync(self.0) } }?)
    }

    pub fn status(self) -> Result<Status> {
        if is_native() {
            let reply = service::reply(Request::DescriptorStatus, &mut [self.argument()])?;
            return Ok(Status::from_fields(service::words(&reply)));
        }
        // SAFETY: it only writes its result.
        Ok(wasi::to_status(unsafe { wasip1::fd_filestat_get(self.0) }?))
    }

    pub fn is_terminal(self) -> bool {
        if is_native() {
            return service::request(Request::IsTerminal, &mut [self.argument()]) == Ok(1);
        }
        // SAFETY: it only writes its result.
        unsafe { wasip1::fd_fdstat_get(self.0) }.is_ok_and(|status| {
            status.fs_filetype == wasip1::FILETYPE_CHARACTER_DEVICE
                && status.fs_rights_base & wasip1::RIGHTS_FD_SEEK == 0
        })
    }

    pub fn close(self) -> Result<()> {
        if is_native() {
            return native(Request::Close, &mut [self.argument()]);
        }
        // SAFETY: it takes no pointers.
        Ok(unsafe { wasip1::fd_close(self.0) }?)
    }
}
