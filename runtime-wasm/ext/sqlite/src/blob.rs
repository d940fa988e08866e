//! A blob as a stream.

use std::cell::Cell;
use std::rc::Rc;

use phpc_core::abi::sqlite::Call;
use phpc_core::abi::sqlite::Datum::{self, Int, Text};
use phpc_core::os::fs::Status;
use phpc_core::prelude::*;
use phpc_files::builtins::SEEK_SET;
use phpc_files::{Backend, Stream, Traits};

use crate::service::Handle;
use crate::{Connection, code, open};

struct Blob {
    handle: Handle,
    connection: Rc<Connection>,
    label: &'static str,
    is_writable: bool,
    size: i64,
    position: Cell<i64>,
}

impl Connection {
    /// `place` names the database, the table and the column. If it fails, the connection says why.
    pub fn open_blob(
        self: &Rc<Self>,
        ctx: &mut Ctx,
        place: [&[u8]; 3],
        row: i64,
        flags: i64,
        label: &'static str,
    ) -> Result<Option<Resource>> {
        let ([database, table, column], is_writable) = (place.map(Text), flags & open::READ_WRITE != 0);
        let reply = self.call(ctx, Call::OpenBlob, &[database, table, column, Int(row), Int(is_writable.into())])?;
        Ok(reply.handle(1).map(|handle| {
            self.open_blobs.update(|count| count + 1);
            let (connection, size) = (self.clone(), reply.number(2));
            let blob = Blob { handle, connection, label, is_writable, size, position: Cell::new(0) };
            Stream::new(blob, if is_writable { b"r+b" } else { b"rb" }, Traits::SEEKABLE).into_resource()
        }))
    }
}

impl Drop for Blob {
    fn drop(&mut self) {
        self.connection.open_blobs.update(|count| count - 1);
    }
}

impl Blob {
    fn advance(&self, stream: &Stream, count: usize) -> usize {
        self.position.update(|position| position + count as i64);
        if self.position.get() == self.size {
            stream.found_end();
        }
        count
    }
}

impl Backend for Blob {
    fn label(&self) -> &'static str {
        self.label
    }

    fn read(&self, ctx: &mut Ctx, stream: &Stream, buffer: &mut [u8]) -> Result<Option<usize>> {
        let (position, length) = (self.position.get(), buffer.len().min((self.size - self.position.get()) as usize));
        if length > 0 {
            let range = [Int(position), Int(length as i64)];
            let reply = self.connection.call_on(ctx, &self.handle, Call::ReadBlob, &range)?;
            let (code::OK, Some(Datum::Blob(bytes))) = (reply.number(0), reply.data().nth(1)) else { return Ok(None) };
            buffer[..length].copy_from_slice(bytes);
        }
        Ok(Some(self.advance(stream, length)))
    }

    fn write(&self, ctx: &mut Ctx, stream: &Stream, bytes: &[u8]) -> Result<Option<usize>> {
        if !self.is_writable {
            return ctx.builtin_warning("Can't write to blob stream: is open as read only").map(|()| None);
        }
        if self.position.get() + bytes.len() as i64 > self.size {
            return ctx.builtin_warning("It is not possible to increase the size of a BLOB").map(|()| None);
        }
        let arguments = [Int(self.position.get()), Datum::Blob(bytes)];
        let reply = self.connection.call_on(ctx, &self.handle, Call::WriteBlob, &arguments)?;
        Ok((reply.number(0) == code::OK).then(|| self.advance(stream, bytes.len())))
    }

    fn seek(&self, _: &mut Ctx, stream: &Stream, offset: i64, whence: i64) -> Result<bool> {
        let target = if whence == SEEK_SET { offset } else { offset.saturating_add(self.size) };
        let is_inside = (0..=self.size).contains(&target);
        self.position.set(target.clamp(0, self.size));
        stream.set_position(if is_inside { target } else { -1 });
        Ok(is_inside)
    }

    fn status(&self, _: &mut Ctx) -> Result<Option<Status>> {
        Ok(Some(Status { size: self.size, ..Status::default() }))
    }
}
