//! Starting a process and waiting for it.

use std::cell::Cell;

use phpc_core::os::fs::{self, Descriptor};
use phpc_core::os::service::Argument::{Bytes, Number};
use phpc_core::os::service::{self, Request};
use phpc_core::prelude::*;
use phpc_core::{os, output};

pub fn require_right(ctx: &mut Ctx) -> Result<()> {
    if fs::is_native() {
        return Ok(());
    }
    let remedy = "this program is in a sandbox or on another engine; run it with phpc, and a module with --allow-all";
    Err(ctx.error(text!("{}() cannot start a process: {}", ctx.builtin_name(), remedy)))
}

/// A descriptor that is closed when it is dropped.
pub struct Owned(Descriptor);

impl Owned {
    pub fn copy_of(descriptor: Descriptor) -> os::Result<Self> {
        service::request(Request::Duplicate, &mut [descriptor.argument()]).map(|copy| Self(Descriptor(copy as u32)))
    }

    /// The reading end and the writing end of one of the kinds in `channel`.
    pub fn pipe(kind: i64) -> os::Result<(Self, Self)> {
        let ends = service::request(Request::Pipe, &mut [Number(kind)])?;
        Ok((Self(Descriptor((ends >> 32) as u32)), Self(Descriptor(ends as u32))))
    }

    pub fn null() -> os::Result<Self> {
        fs::open_file(b"/dev/null", fs::open::READ | fs::open::WRITE, 0).map(Self)
    }

    pub fn get(&self) -> Descriptor {
        self.0
    }

    pub fn release(self) -> Descriptor {
        std::mem::ManuallyDrop::new(self).0
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        // Nothing was written that could be lost.
        self.0.close().ok();
    }
}

pub fn through_shell(command: &Str) -> Vec<Str> {
    vec![literal!("/bin/sh"), literal!("-c"), command.clone()]
}

/// A text as the host takes it in a list. It ends at its first zero byte, or the rest would pass for another text.
fn terminated(text: &[u8]) -> impl Iterator<Item = u8> {
    until_nul(text).iter().copied().chain([0])
}

pub fn environment_of(ctx: &mut Ctx, variables: &Array) -> Result<Vec<u8>> {
    let mut block = Vec::new();
    for (name, value) in variables {
        let value = value.to_plain().to_str(ctx)?;
        let entry = if let Key::Str(name) = name { text!("{}={}", name, value) } else { value };
        block.extend(terminated(&entry));
    }
    Ok(block)
}

/// What `waitpid` tells.
#[derive(Clone, Copy)]
pub enum Report {
    Exited(i64),
    Killed { signal: i64, raw: i64 },
    Stopped(i64),
}

pub struct Child {
    pub id: i64,
    /// The system tells how a process ended only once.
    end: Cell<Option<Report>>,
}

impl Child {
    /// Each of `descriptors` has the number that the child knows it by.
    pub fn start(
        words: &[Str],
        environment: &[u8],
        directory: &[u8],
        descriptors: &[(i32, Owned)],
    ) -> os::Result<Self> {
        let words: Vec<u8> = words.iter().flat_map(|word| terminated(word)).collect();
        let pairs: Vec<u8> = descriptors
            .iter()
            .flat_map(|(number, ours)| [*number, ours.0.0 as i32])
            .flat_map(i32::to_le_bytes)
            .collect();
        output::flush_to_os();
        let id = service::request(
            Request::Spawn,
            &mut [Bytes(&words), Bytes(environment), Bytes(directory), Bytes(&pairs)],
        )?;
        Ok(Self { id, end: Cell::new(None) })
    }

    pub fn has_ended(&self) -> bool {
        self.end.get().is_some()
    }

    /// `None` while it runs.
    pub fn poll(&self, waits: bool) -> Option<Report> {
        self.end.get().or_else(|| {
            output::flush_to_os();
            let raw = service::request(Request::Wait, &mut [Number(self.id), Number(waits.into())]).ok()?;
            phpc_files::forget_statuses();
            self.end.set(Some(match raw & 0x7f {
                0x7f => return Some(Report::Stopped(raw >> 8 & 0xff)),
                0 => Report::Exited(raw >> 8 & 0xff),
                signal => Report::Killed { signal, raw },
            }));
            self.end.get()
        })
    }

    pub fn wait(&self) -> i64 {
        match self.poll(true) {
            Some(Report::Exited(status) | Report::Killed { raw: status, .. }) => status,
            _ => -1,
        }
    }
}
