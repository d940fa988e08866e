use std::cell::{Cell, RefCell};

use phpc_core::os::fs::Status;
use phpc_core::prelude::*;

use super::Backend;
use crate::Stream;
use crate::stream::{SEEK_END, SEEK_SET};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
    Append,
}

impl Access {
    pub fn of_mode(mode: &[u8]) -> Self {
        match (mode.contains(&b'a'), mode.iter().any(|letter| b"w+".contains(letter))) {
            (true, _) => Self::Append,
            (_, true) => Self::Write,
            _ => Self::Read,
        }
    }

    pub fn mode(self) -> &'static [u8] {
        match self {
            Self::Read => b"rb",
            Self::Write => b"w+b",
            Self::Append => b"a+b",
        }
    }
}

/// Bytes in memory.
pub struct Memory {
    label: &'static str,
    access: Access,
    bytes: RefCell<Str>,
    /// It may lie past the end.
    position: Cell<u64>,
}

impl Memory {
    pub fn new(label: &'static str, access: Access, bytes: Str) -> Self {
        Self { label, access, bytes: bytes.into(), position: Cell::new(0) }
    }

    pub fn contents(&self) -> Str {
        self.bytes.borrow().clone()
    }

    fn length(&self) -> u64 {
        self.bytes.borrow().len() as u64
    }

    fn resize(&self, length: u64) {
        // More than any string can hold, so that it ends in PHP's memory error.
        let length = usize::try_from(length).unwrap_or_else(|_| Str::with_size(length).len());
        self.bytes.borrow_mut().resize(length, 0);
    }
}

impl Backend for Memory {
    fn label(&self) -> &'static str {
        self.label
    }

    fn read(&self, _: &mut Ctx, stream: &Stream, buffer: &mut [u8]) -> Result<Option<usize>> {
        let bytes = self.bytes.borrow();
        let rest = &bytes[self.position.get().min(bytes.len() as u64) as usize..];
        if rest.is_empty() {
            stream.found_end();
        }
        let count = rest.len().min(buffer.len());
        buffer[..count].copy_from_slice(&rest[..count]);
        self.position.update(|position| position + count as u64);
        Ok(Some(count))
    }

    fn write(&self, _: &mut Ctx, _: &Stream, new: &[u8]) -> Result<Option<usize>> {
        let start = match self.access {
            Access::Read => return Ok(None),
            Access::Write => self.position.get(),
            Access::Append => self.length(),
        };
        if start > self.length() {
            self.resize(start);
        }
        let mut bytes = self.bytes.borrow_mut();
        let (over, past) = new.split_at(new.len().min(bytes.len() - start as usize));
        if !over.is_empty() {
            bytes.make_mut()[start as usize..][..over.len()].copy_from_slice(over);
        }
        bytes.push_bytes(past);
        self.position.set(start + new.len() as u64);
        Ok(Some(new.len()))
    }

    fn seek(&self, _: &mut Ctx, stream: &Stream, offset: i64, whence: i64) -> Result<bool> {
        let target = match whence {
            SEEK_SET => offset,
            SEEK_END => offset.saturating_add(self.length() as i64),
            _ => return Ok(false),
        };
        if target >= 0 || whence == SEEK_END {
            self.position.set(target.max(0) as u64);
            stream.set_position(target.max(-1));
        }
        if target >= 0 {
            stream.forget_end();
        }
        Ok(target >= 0)
    }

    fn status(&self, _: &mut Ctx) -> Result<Option<Status>> {
        let mode = Status::FILE | if self.access == Access::Read { 0o444 } else { 0o666 };
        let unknown = Status { special_device: -1, block_size: -1, blocks: -1, ..Status::default() };
        Ok(Some(Status { device: 12, mode, links: 1, size: self.length() as i64, ..unknown }))
    }

    fn can_truncate(&self) -> bool {
        true
    }

    fn truncate(&self, _: &mut Ctx, length: i64) -> Result<bool> {
        if self.access == Access::Read {
            return Ok(false);
        }
        if length as u64 <= self.length() {
            self.position.update(|position| position.min(length as u64));
        }
        self.resize(length as u64);
        Ok(true)
    }
}
