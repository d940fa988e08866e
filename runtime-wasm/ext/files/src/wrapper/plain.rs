//! Files of the system, and those embedded in the module.

use std::rc::Rc;

use phpc_core::os::Errno;
use phpc_core::os::fs::{self, open};
use phpc_core::prelude::*;

use super::{Opening, forget_statuses, reason};
use crate::Stream;
use crate::backend::{Access, Memory, Plain};
use crate::pattern::MAX_PATH_LENGTH;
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

pub(super) fn open(path: &[u8], mode: &[u8], opening: &Opening) -> Result<Rc<Stream>, Str> {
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
    let stream = Plain::new(descriptor.map_err(|error| reason(as_php_sees(error, path)))?).into_file_stream(mode);
    if opening.for_include && !stream.traits().fills_reads {
        // PHP refuses all but a regular file, and then words the last error, of which there is none.
        return Err("Success".into());
    }
    Ok(stream)
}

/// PHP walks the path itself before it opens it, and has fewer words for what it finds.
fn as_php_sees(error: Errno, path: &[u8]) -> Errno {
    match error {
        Errno::NOTDIR | Errno::LOOP => Errno::NOENT,
        Errno::ISDIR if fs::status(path, true) == Err(Errno::NOTDIR) => Errno::NOENT,
        Errno::NAMETOOLONG if path.len() >= MAX_PATH_LENGTH - 1 => Errno::INVAL,
        _ => error,
    }
}
