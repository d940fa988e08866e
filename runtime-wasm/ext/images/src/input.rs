//! The start of a file, read by offset.

use std::cell::{Cell, RefCell};

use phpc_core::prelude::*;

use crate::Complaint;

pub struct Input<'a> {
    bytes: &'a [u8],
    ran_out: Cell<bool>,
    complaints: RefCell<Vec<Complaint>>,
}

impl<'a> Input<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, ran_out: Cell::new(false), complaints: RefCell::default() }
    }

    /// Whether anything was asked for that lies past the end.
    pub fn ran_out(&self) -> bool {
        self.ran_out.get()
    }

    pub fn complain(&self, complaint: Complaint) {
        self.complaints.borrow_mut().push(complaint);
    }

    pub fn warn(&self, message: impl Into<Str>) {
        self.complain(Complaint::Warning(message.into()));
    }

    pub fn into_complaints(self) -> Vec<Complaint> {
        self.complaints.into_inner()
    }

    /// As many of the bytes as there are.
    pub fn up_to(&self, at: usize, length: usize) -> &'a [u8] {
        let rest = self.bytes.get(at..).unwrap_or_default();
        self.ran_out.update(|ran_out| ran_out || rest.len() < length);
        &rest[..rest.len().min(length)]
    }

    pub fn slice(&self, at: usize, length: usize) -> Option<&'a [u8]> {
        Some(self.up_to(at, length)).filter(|bytes| bytes.len() == length)
    }

    pub fn big(&self, at: usize, size: usize) -> Option<u32> {
        Some(self.slice(at, size)?.iter().fold(0, append_byte))
    }

    pub fn little(&self, at: usize, size: usize) -> Option<u32> {
        Some(self.slice(at, size)?.iter().rfold(0, append_byte))
    }
}

fn append_byte(number: u32, byte: &u8) -> u32 {
    number << 8 | u32::from(*byte)
}
