//! Where compiled files come from: the module itself, or the host's compiler.

use std::alloc::{Layout, alloc_zeroed, handle_alloc_error};

use super::service::{self, Argument, Request};
use super::{exit, image, write_stderr};

/// An instance of a program module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoadedUnit {
    pub memory_base: u32,
    pub table_base: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceKind {
    File,
    Eval,
}

/// The script that the program starts with.
pub fn entry_unit() -> LoadedUnit {
    let unit = match image::entry_path() {
        Some(path) => image::compiled_file(path),
        None => load(Request::CompileEntry, &mut []),
    };
    unit.unwrap_or_else(|| {
        let _ = write_stderr(b"This module holds no PHP program.\n");
        exit(255)
    })
}

/// A file that was compiled into this module.
pub fn compiled_unit(real_path: &[u8]) -> Option<LoadedUnit> {
    image::compiled_file(real_path)
}

/// Compiles and links a new unit, unless the host has no compiler.
pub fn compile(source: &[u8], path: &[u8], kind: SourceKind) -> Option<LoadedUnit> {
    let is_eval = Argument::Number((kind == SourceKind::Eval).into());
    load(Request::Compile, &mut [Argument::Bytes(source), Argument::Bytes(path), is_eval])
}

/// Has the host replace every function in the table with one that a fiber can suspend. Gives whether it could.
pub fn make_resumable() -> bool {
    service::request(Request::MakeResumable, &mut []) == Ok(1)
}

fn load(request: Request, arguments: &mut [Argument<'_>]) -> Option<LoadedUnit> {
    link(service::request(request, arguments).ok()? as usize)
}

/// Links what the host compiled last, which needs `size` bytes.
pub(crate) fn link(size: usize) -> Option<LoadedUnit> {
    // Sixteen more than it needs, so that the base can be rounded up whatever alignment the allocator has.
    let layout = Layout::from_size_align(size + 16, 8).ok()?;
    // SAFETY: the size is not zero. The memory is never freed, since the unit's code stays in the table.
    let memory = unsafe { alloc_zeroed(layout) };
    if memory.is_null() {
        handle_alloc_error(layout);
    }
    let memory_base = memory.expose_provenance().next_multiple_of(16) as u32;
    let table_base = service::request(Request::Link, &mut [Argument::Number(memory_base.into())]).ok()? as u32;
    Some(LoadedUnit { memory_base, table_base })
}
