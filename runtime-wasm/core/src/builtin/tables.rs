//! Finds builtins by name, in the tables that the linker writes.

use std::marker::PhantomData;

use super::{BuiltinClass, BuiltinConstant, BuiltinExtension, BuiltinFunction};
use crate::os::image::{self, BuiltinRow};

/// Builtins of one kind, sorted by name.
pub struct Table<T>(&'static [BuiltinRow], PhantomData<T>);

impl<T: 'static> Table<T> {
    /// # Safety
    /// The statics with the prefix at this index of [`phpc_abi::module::BUILTIN_PREFIXES`] are `T`s.
    pub(crate) unsafe fn at(index: usize) -> Self {
        Self(image::builtins(index), PhantomData)
    }

    fn item(row: &BuiltinRow) -> &'static T {
        // SAFETY: as the caller of `at` promised.
        unsafe { &*row.address.cast() }
    }

    pub fn get(&self, name: &[u8]) -> Option<&'static T> {
        find(self.0, name).map(Self::item)
    }

    pub fn iter(&self) -> impl Iterator<Item = &'static T> + use<T> {
        self.0.iter().map(Self::item)
    }
}

fn find(rows: &'static [BuiltinRow], name: &[u8]) -> Option<&'static BuiltinRow> {
    // Most comparisons end at the first byte, before a call of `memcmp` would have begun.
    rows.binary_search_by(|row| row.name().iter().cmp(name)).ok().map(|index| &rows[index])
}

macro_rules! lookups {
    ($($index:literal $ty:ty: $(#[$doc:meta])* $one:ident, $all:ident;)*) => {$(
        $(#[$doc])*
        pub fn $one(name: &[u8]) -> Option<&'static $ty> {
            // SAFETY: the macros export only statics of this type under this prefix.
            unsafe { Table::at($index) }.get(name)
        }

        pub fn $all() -> impl Iterator<Item = &'static $ty> {
            // SAFETY: as above.
            unsafe { Table::at($index) }.iter()
        }
    )*};
}

lookups! {
    0 BuiltinFunction: /** By its name in lower case. */ function, functions;
    1 BuiltinClass: /** By its name in lower case. */ class, classes;
    2 BuiltinConstant: /** By its name as it is written. */ constant, constants;
    4 BuiltinExtension: /** By its name in lower case. */ extension, extensions;
}
