use std::cell::{Cell, RefCell};

use phpc_core::os::{self, fs};
use phpc_core::prelude::*;

use super::Backend;
use crate::Stream;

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

    pub fn of_matches(paths: &[Vec<u8>]) -> Self {
        let names = paths.iter().map(|path| path.rsplit(|&byte| byte == b'/').next().unwrap_or_default().to_vec());
        Self { directory: None, names: RefCell::new(names.collect()), next: Cell::new(0) }
    }
}

impl Backend for Listing {
    fn label(&self) -> &'static str {
        if self.directory.is_some() { "dir" } else { "glob" }
    }

    fn next_entry(&self, _: &mut Ctx) -> Result<Option<Str>> {
        let name = self.names.borrow().get(self.next.get()).map(|name| Str::from(&name[..]));
        self.next.update(|next| next + usize::from(name.is_some()));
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
