//! Files of the system, and those embedded in the module.

use std::rc::Rc;

use phpc_core::os::fs::{self, open};
use phpc_core::prelude::*;

use super::{forget_statuses, reason};
use crate::Stream;
use crate::backend::{Access, Memory, Plain};
use crate::stream::Traits;

fn flags_of(mode: &[u8]) -> Option<u32> {
    let creation = match mode.first()? {
        b'r' => 0,
        b'w' => open::CREATE | open::TRUNCATE,
        b'a' => open::CREATE | open::APPEND,
        b'x' => open::CREATE | open::EXCLUSIVE,
        b'c' => open::CREATE,
        _ => return None,
    };
    let access = match (mode.contains(&b'+'), creation) {
        (true, _) => open::READ | open::WRITE,
        (false, 0) => open::READ,
        (false, _) => open::WRITE,
    };
    Some(creation | access | if mode.contains(&b'n') { open::NON_BLOCKING } else { 0 })
}

pub(super) fn open(path: &[u8], mode: &[u8]) -> Result<Rc<Stream>, Str> {
    let flags = flags_of(mode).ok_or_else(|| text!("`{}' is not a valid mode for fopen", mode))?;
    if flags & open::WRITE != 0 {
        forget_statuses();
    } else if let Some(contents) = fs::embedded(path) {
        return Ok(Stream::new(Memory::new("STDIO", Access::Read, contents.into()), mode, Traits::IN_MEMORY));
    }
    let descriptor =
        fs::open_file(path, flags, 0o666).or_else(|error| match path.windows(3).any(|part| part == b"/..") {
            // PHP steps out of a directory that is not there by the text alone.
            true => fs::absolute(path).and_then(|path| fs::open_file(&path, flags, 0o666)).or(Err(error)),
            false => Err(error),
        });
    Ok(Plain::new(descriptor.map_err(reason)?).into_file_stream(mode))
}
