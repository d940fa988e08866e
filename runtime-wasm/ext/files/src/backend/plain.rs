use std::cell::Cell;
use std::rc::Rc;

use phpc_core::os::fs::{self, Descriptor, Status};
use phpc_core::os::service::Argument::Number;
use phpc_core::os::service::{self, Request};
use phpc_core::os::{self, Errno};
use phpc_core::output;
use phpc_core::prelude::*;

use super::{Backend, Tuning};
use crate::stream::{SEEK_CUR, Traits};
use crate::wrapper::forget_statuses;
use crate::{Stream, report};

/// A descriptor of the system's.
pub struct Plain {
    descriptor: Cell<Option<Descriptor>>,
    is_owned: bool,
    /// Whether it may lead where `echo` does, or to someone who waits for that output.
    is_shared: bool,
    is_blocking: Cell<bool>,
    /// What to do once the descriptor is closed.
    afterwards: Cell<Option<Box<dyn FnOnce()>>>,
    has_afterwards: bool,
}

impl Plain {
    pub fn new(descriptor: Descriptor) -> Self {
        Self {
            descriptor: Cell::new(Some(descriptor)),
            is_owned: true,
            is_shared: true,
            is_blocking: Cell::new(true),
            afterwards: Cell::new(None),
            has_afterwards: false,
        }
    }

    /// Closing the stream leaves the descriptor open.
    pub(crate) fn borrowed(mut self) -> Self {
        self.is_owned = false;
        self
    }

    pub fn when_closed(mut self, action: impl FnOnce() + 'static) -> Self {
        self.afterwards.set(Some(Box::new(action)));
        self.has_afterwards = true;
        self
    }

    /// A stream on a file that was opened by name.
    pub(crate) fn into_file_stream(mut self, mode: &[u8]) -> Rc<Stream> {
        if !self.with(Descriptor::status).is_ok_and(|status| status.is_file()) {
            return self.into_stream(mode);
        }
        self.is_shared = false;
        Stream::new(self, mode, Traits { fills_reads: true, ..Traits::SEEKABLE })
    }

    pub fn into_stream(self, mode: &[u8]) -> Rc<Stream> {
        let position = self.with(|descriptor| descriptor.seek(0, SEEK_CUR));
        let stream = Stream::new(self, mode, Traits { seekable: position.is_ok(), ..Traits::SEEKABLE });
        stream.set_position(position.unwrap_or(-1));
        stream
    }

    fn with<T>(&self, action: impl FnOnce(Descriptor) -> os::Result<T>) -> os::Result<T> {
        action(self.descriptor.get().ok_or(Errno::BADF)?)
    }

    fn request(&self, request: Request, argument: i64) -> os::Result<i64> {
        self.with(|descriptor| service::request(request, &mut [descriptor.argument(), Number(argument)]))
    }

    fn before_transfer(&self) {
        if self.is_shared {
            output::flush_to_os();
        }
        forget_statuses();
    }

    fn release(&self) {
        if let Some(descriptor) = self.descriptor.take().filter(|_| self.is_owned) {
            if self.is_shared {
                output::flush_to_os();
            }
            // PHP reports no failure here either.
            descriptor.close().ok();
        }
        if let Some(action) = self.afterwards.take() {
            action();
        }
    }

    pub(crate) fn is_blocking(&self) -> bool {
        self.is_blocking.get()
    }

    pub(crate) fn sync(&self, data_only: bool) -> bool {
        self.with(|descriptor| descriptor.sync(data_only)).is_ok()
    }
}

impl Drop for Plain {
    fn drop(&mut self) {
        self.release();
    }
}

fn failure(ctx: &mut Ctx, verb: &str, count: usize, error: Errno) -> Result<Option<usize>> {
    let message = text!("{} of {} bytes failed with errno={} {}", verb, count, i64::from(error.0), error.message());
    report::notice(ctx, message).map(|()| None)
}

impl Backend for Plain {
    fn label(&self) -> &'static str {
        "STDIO"
    }

    fn read(&self, ctx: &mut Ctx, stream: &Stream, buffer: &mut [u8]) -> Result<Option<usize>> {
        self.before_transfer();
        let outcome = self.with(|descriptor| descriptor.read(buffer));
        if !matches!(outcome, Ok(1..) | Err(Errno::AGAIN | Errno::BADF)) {
            stream.found_end();
        }
        match outcome {
            Ok(count) => Ok(Some(count)),
            Err(Errno::AGAIN) => Ok(Some(0)),
            Err(error) => failure(ctx, "Read", buffer.len(), error),
        }
    }

    fn write(&self, ctx: &mut Ctx, _: &Stream, bytes: &[u8]) -> Result<Option<usize>> {
        self.before_transfer();
        match self.with(|descriptor| descriptor.write(bytes)) {
            Ok(count) => Ok(Some(count)),
            Err(Errno::AGAIN) => Ok(Some(0)),
            Err(error) => failure(ctx, "Write", bytes.len(), error),
        }
    }

    fn flush(&self, _: &mut Ctx) -> Result<bool> {
        self.before_transfer();
        Ok(true)
    }

    fn seek(&self, _: &mut Ctx, stream: &Stream, offset: i64, whence: i64) -> Result<bool> {
        Ok(self.with(|descriptor| descriptor.seek(offset, whence)).map(|at| stream.set_position(at)).is_ok())
    }

    fn status(&self, _: &mut Ctx) -> Result<Option<Status>> {
        Ok(self.with(Descriptor::status).ok())
    }

    fn can_truncate(&self) -> bool {
        true
    }

    fn truncate(&self, _: &mut Ctx, length: i64) -> Result<bool> {
        forget_statuses();
        Ok(self.with(|descriptor| descriptor.truncate(length)).is_ok())
    }

    fn can_lock(&self, _: &mut Ctx) -> Result<bool> {
        Ok(fs::is_native())
    }

    fn lock(&self, _: &mut Ctx, operation: i64) -> Result<Result<(), bool>> {
        /// The system's number for what PHP calls 3.
        const UNLOCK: i64 = 8;
        output::flush_to_os();
        let operation = if operation & 3 == 3 { operation & !3 | UNLOCK } else { operation };
        Ok(self.request(Request::Lock, operation).map(drop).map_err(|error| error == Errno::AGAIN))
    }

    fn tune(&self, _: &mut Ctx, tuning: Tuning) -> Result<Option<bool>> {
        let Tuning::Blocking(is_blocking) = tuning else { return Ok(None) };
        let is_set =
            is_blocking == self.is_blocking() || self.request(Request::SetBlocking, is_blocking.into()).is_ok();
        if is_set {
            self.is_blocking.set(is_blocking);
        }
        Ok(Some(is_set))
    }

    fn descriptor(&self, _: &mut Ctx, _: bool) -> Result<Option<Descriptor>> {
        Ok(self.descriptor.get())
    }

    fn needs_closing(&self) -> bool {
        self.has_afterwards
    }

    fn close(&self, _: &mut Ctx) -> Result<()> {
        self.release();
        Ok(())
    }
}
