//! Temporary files, and `php://temp`.

use std::cell::RefCell;
use std::rc::Rc;

use phpc_core::ini::access;
use phpc_core::os::fs::{self, Descriptor, Status, open};
use phpc_core::os::{self, Errno};
use phpc_core::prelude::*;

use super::{Access, Backend, Memory, Plain};
use crate::Stream;
use crate::stream::{SEEK_SET, Traits};
use crate::wrapper::Wrapper;

ini_settings! {
    static SYS_TEMP_DIR = "sys_temp_dir", None, access = access::SYSTEM;
}

pub fn temporary_directory() -> Str {
    let from_environment = || os::environment().iter().find_map(|pair| pair.strip_prefix(b"TMPDIR=").map(Str::from));
    let is_usable = |path: &Str| !path.is_empty();
    let path = SYS_TEMP_DIR.get().filter(is_usable).or_else(from_environment).filter(is_usable);
    path.map_or(literal!("/tmp"), |path| path.strip_suffix(b"/").unwrap_or(&path).into())
}

/// Makes a file with a name that no other has, and gives that too.
pub fn create_temporary_file(directory: &[u8], prefix: &[u8]) -> os::Result<(Descriptor, Str)> {
    const LETTERS: &[u8; 32] = b"0123456789abcdefghijklmnopqrstuv";
    let directory = fs::real_path(directory)?;
    loop {
        let mut name = [0; 19];
        os::random(&mut name);
        let name = name.map(|byte| LETTERS[usize::from(byte) % LETTERS.len()]);
        let path = text!("{}/{}{}", directory.strip_suffix(b"/").unwrap_or(&directory), prefix, name);
        match fs::open_file(&path, open::READ | open::WRITE | open::CREATE | open::EXCLUSIVE, 0o600) {
            Err(Errno::EXIST) => {}
            outcome => return outcome.map(|descriptor| (descriptor, path)),
        }
    }
}

/// Bytes in memory that move to a file when there are many.
pub struct Temporary {
    label: &'static str,
    inner: RefCell<Rc<Stream>>,
    limit: i64,
    metadata: Array,
}

impl Temporary {
    pub const DEFAULT_LIMIT: i64 = 2 << 20;

    pub fn new(label: &'static str, access: Access, contents: Str, limit: i64, metadata: Array) -> Self {
        let inner = Stream::new(Memory::new("MEMORY", access, contents), access.mode(), Traits::IN_MEMORY);
        Self { label, inner: inner.into(), limit, metadata }
    }

    /// A file that is removed when it is closed.
    pub fn file() -> Option<Rc<Stream>> {
        let (descriptor, path) = create_temporary_file(&temporary_directory(), b"php").ok()?;
        let doomed = path.clone();
        let stream = Plain::new(descriptor).when_closed(move || _ = fs::unlink(&doomed)).into_file_stream(b"r+b");
        stream.set_origin(Wrapper::Plain, Some(path));
        Some(stream)
    }

    fn inner(&self) -> Rc<Stream> {
        self.inner.borrow().clone()
    }

    /// Where no file can be made, as in a sandbox, the bytes stay in memory.
    fn move_to_file(&self, ctx: &mut Ctx) -> Result<()> {
        let inner = self.inner();
        if let Some(memory) = inner.backend_as::<Memory>().filter(|_| inner.mode() != Access::Read.mode())
            && let Some(file) = Self::file()
            && file.write(ctx, &memory.contents())? == Some(memory.contents().len())
        {
            file.seek(ctx, inner.position(), SEEK_SET)?;
            self.inner.replace(file);
        }
        Ok(())
    }
}

impl Backend for Temporary {
    fn label(&self) -> &'static str {
        self.label
    }

    fn read(&self, ctx: &mut Ctx, stream: &Stream, buffer: &mut [u8]) -> Result<Option<usize>> {
        let inner = self.inner();
        let count = inner.read_into(ctx, buffer)?;
        if inner.is_at_end(ctx)? {
            stream.found_end();
        }
        Ok(count)
    }

    fn write(&self, ctx: &mut Ctx, _: &Stream, bytes: &[u8]) -> Result<Option<usize>> {
        let position = self.inner().position();
        if (position..=position.saturating_add(bytes.len() as i64)).contains(&self.limit) {
            self.move_to_file(ctx)?;
        }
        self.inner().write(ctx, bytes)
    }

    fn seek(&self, ctx: &mut Ctx, stream: &Stream, offset: i64, whence: i64) -> Result<bool> {
        let moved = self.inner().seek(ctx, offset, whence)?;
        stream.set_position(self.inner().position());
        if moved {
            stream.forget_end();
        }
        Ok(moved)
    }

    fn status(&self, ctx: &mut Ctx) -> Result<Option<Status>> {
        self.inner().backend().status(ctx)
    }

    fn can_truncate(&self) -> bool {
        true
    }

    fn truncate(&self, ctx: &mut Ctx, length: i64) -> Result<bool> {
        self.inner().backend().truncate(ctx, length)
    }

    fn can_lock(&self, ctx: &mut Ctx) -> Result<bool> {
        self.inner().backend().can_lock(ctx)
    }

    fn lock(&self, ctx: &mut Ctx, operation: i64) -> Result<Result<(), bool>> {
        self.inner().backend().lock(ctx, operation)
    }

    fn descriptor(&self, ctx: &mut Ctx, for_waiting: bool) -> Result<Option<Descriptor>> {
        self.move_to_file(ctx)?;
        self.inner().backend().descriptor(ctx, for_waiting)
    }

    fn metadata(&self) -> Option<Array> {
        Some(self.metadata.clone())
    }
}
