use std::cell::{Cell, RefCell};

use phpc_core::os::{self, fs};
use phpc_core::prelude::*;

use super::Backend;
use crate::Stream;

/// What a listing of a pattern knows besides the names.
pub struct Matches {
    pub count: usize,
    /// Of the name that was read last.
    pub directory: Str,
}

fn split(path: &[u8]) -> (&[u8], &[u8]) {
    memchr::memrchr(b'/', path).map_or((b"", path), |slash| (&path[..slash.max(1)], &path[slash + 1..]))
}

/// The names in a directory, or those that match a pattern.
pub struct Listing {
    /// The directory to read again on a rewind.
    directory: Option<Vec<u8>>,
    names: RefCell<Vec<Vec<u8>>>,
    next: Cell<usize>,
}

impl Listing {
    pub fn of_directory(path: &[u8]) -> os::Result<Self> {
        let names = fs::list_directory(path)?.into();
        Ok(Self { directory: Some(fs::real_path(path).unwrap_or_else(|_| path.into())), names, next: Cell::new(0) })
    }

    pub fn of_matches(paths: Vec<Vec<u8>>) -> Self {
        Self { directory: None, names: paths.into(), next: Cell::new(0) }
    }

    pub fn matches(&self) -> Option<Matches> {
        let paths = self.names.borrow();
        let directory = paths.get(self.next.get().saturating_sub(1)).map_or(&[][..], |path| split(path).0);
        self.directory.is_none().then(|| Matches { count: paths.len(), directory: directory.into() })
    }
}

impl Backend for Listing {
    fn label(&self) -> &'static str {
        if self.directory.is_some() { "dir" } else { "glob" }
    }

    fn next_entry(&self, _: &mut Ctx) -> Result<Option<Str>> {
        let name = self.names.borrow().get(self.next.get()).map(|path| Str::from(split(path).1));
        self.next.update(|next| next.saturating_add(1));
        Ok(name)
    }

    fn seek(&self, _: &mut Ctx, _: &Stream, _: i64, _: i64) -> Result<bool> {
        if let Some(directory) = self.directory.as_ref().filter(|_| self.next.get() > 0) {
            self.names.replace(fs::list_directory(directory).unwrap_or_default());
        }
        self.next.set(0);
        Ok(true)
    }
}
