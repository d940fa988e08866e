//! Where a stream's bytes come from and go to.

mod gzip;
mod listing;
mod memory;
mod plain;
mod printer;
mod temporary;
mod user;

use std::any::Any;

use phpc_core::os::fs::{Descriptor, Status};
use phpc_core::prelude::*;

pub use self::gzip::Gzip;
pub use self::listing::{Listing, Matches};
pub use self::memory::{Access, Memory};
pub use self::plain::Plain;
pub use self::printer::Printer;
pub use self::temporary::{Temporary, create_temporary_file, temporary_directory};
pub use self::user::{User, status_from};
use crate::Stream;

/// What the `stream_set_*` functions change.
#[derive(Clone, Copy)]
pub enum Tuning {
    Blocking(bool),
    Timeout { seconds: i64, microseconds: i64 },
    ReadBuffer(i64),
    WriteBuffer(i64),
}

/// `None` and `false` stand for a failure, which has been reported if PHP reports it.
#[allow(unused_variables)]
pub trait Backend: Any {
    /// The `stream_type` of the metadata.
    fn label(&self) -> &'static str;

    /// Tells the stream when it finds the end.
    fn read(&self, ctx: &mut Ctx, stream: &Stream, buffer: &mut [u8]) -> Result<Option<usize>> {
        Ok(None)
    }

    fn write(&self, ctx: &mut Ctx, stream: &Stream, bytes: &[u8]) -> Result<Option<usize>> {
        Ok(None)
    }

    fn flush(&self, ctx: &mut Ctx) -> Result<bool> {
        Ok(true)
    }

    /// Moves from the start or the end, and tells the stream its position.
    fn seek(&self, ctx: &mut Ctx, stream: &Stream, offset: i64, whence: i64) -> Result<bool> {
        Ok(false)
    }

    fn status(&self, ctx: &mut Ctx) -> Result<Option<Status>> {
        Ok(None)
    }

    /// Whether the end has come, for a backend that can tell without reading.
    fn has_ended(&self, ctx: &mut Ctx) -> Result<bool> {
        Ok(false)
    }

    fn can_truncate(&self) -> bool {
        false
    }

    fn truncate(&self, ctx: &mut Ctx, length: i64) -> Result<bool> {
        Ok(false)
    }

    fn can_lock(&self, ctx: &mut Ctx) -> Result<bool> {
        Ok(false)
    }

    /// Takes the operation of PHP's `flock`. A failure says whether it would have had to wait.
    fn lock(&self, ctx: &mut Ctx, operation: i64) -> Result<Result<(), bool>> {
        Ok(Err(false))
    }

    /// `None` if the backend knows nothing of it.
    fn tune(&self, ctx: &mut Ctx, tuning: Tuning) -> Result<Option<bool>> {
        Ok(None)
    }

    /// The system's descriptor, to wait on or to hand to a child process.
    fn descriptor(&self, ctx: &mut Ctx, for_waiting: bool) -> Result<Option<Descriptor>> {
        Ok(None)
    }

    /// Metadata in place of `timed_out`, `blocked` and `eof`.
    fn metadata(&self) -> Option<Array> {
        None
    }

    /// The next name in a directory.
    fn next_entry(&self, ctx: &mut Ctx) -> Result<Option<Str>> {
        Ok(None)
    }

    /// Whether `close` must run. Otherwise dropping the backend does as well.
    fn needs_closing(&self) -> bool {
        false
    }

    fn close(&self, ctx: &mut Ctx) -> Result<()> {
        Ok(())
    }
}
