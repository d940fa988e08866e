//! Finds builtins by name, in the tables that the linker writes.

use std::cell::{Cell, OnceCell};
use std::marker::PhantomData;

use phpc_abi::module::BUILTIN_PREFIXES;

use super::{BuiltinClass, BuiltinConstant, BuiltinExtension, BuiltinFunction};
use crate::Global;
use crate::linking::Installed;
use crate::os::image::{self, BuiltinRow};
use crate::value::string::{bytes_equal, hash_bytes};

/// Builtins of one kind, sorted by name.
pub struct Table<T>(usize, PhantomData<T>);

impl<T: 'static> Table<T> {
    /// # Safety
    /// The statics with the prefix at this index of [`BUILTIN_PREFIXES`] are `T`s.
    pub(crate) unsafe fn at(index: usize) -> Self {
        Self(index, PhantomData)
    }

    fn item(row: &BuiltinRow) -> &'static T {
        // SAFETY: as the caller of `at` promised.
        unsafe { &*row.address.cast() }
    }

    pub fn get(&self, name: &[u8]) -> Option<&'static T> {
        find(self.0, name).map(Self::item)
    }

    pub fn iter(&self) -> impl Iterator<Item = &'static T> + use<T> {
        image::builtins(self.0).iter().map(Self::item)
    }
}

type Search = fn(kind: usize, name: &[u8]) -> Option<&'static BuiltinRow>;

static SEARCH: Installed<Search> = Installed::nothing();

fn find(kind: usize, name: &[u8]) -> Option<&'static BuiltinRow> {
    if let Some(search) = SEARCH.get() {
        return search(kind, name);
    }
    /// About as many searches as take the time to make the hash tables.
    const SEARCHES: u32 = 1000;
    static COUNT: Global<Cell<u32>> = Global::new(Cell::new(0));
    if COUNT.replace(COUNT.get() + 1) == SEARCHES {
        crate::memory::without_limit(index_by_hash);
    }
    let rows = image::builtins(kind);
    rows.binary_search_by(|row| row.name().cmp(name)).ok().map(|index| &rows[index])
}

/// Puts hash tables in place of the binary search, which pays in a large program and in a server's snapshot.
pub(crate) fn index_by_hash() {
    /// An entry has the high half of a name's hash, and one more than its row. Zero is empty.
    static INDICES: Global<OnceCell<[Vec<u32>; BUILTIN_PREFIXES.len()]>> = Global::new(OnceCell::new());
    const ROW: u32 = 0xffff;
    fn places(index: &[u32], hash: u32) -> impl Iterator<Item = usize> + use<> {
        let mask = index.len() - 1;
        (hash as usize & mask..).map(move |place| place & mask)
    }
    let build = |kind: usize| {
        let rows = image::builtins(kind);
        assert!(rows.len() < ROW as usize);
        let mut index = vec![0; (2 * rows.len() + 1).next_power_of_two()];
        for (number, row) in (1..).zip(rows) {
            let hash = hash_bytes(row.name());
            let free = places(&index, hash).find(|&place| index[place] == 0).unwrap_or_default();
            index[free] = hash & !ROW | number;
        }
        index
    };
    INDICES.get_or_init(|| std::array::from_fn(build));
    SEARCH.set(Some(|kind, name| {
        let (index, hash) = (&INDICES.get()?[kind], hash_bytes(name));
        let entries = places(index, hash).map(|place| index[place]).take_while(|&entry| entry != 0);
        let alike = entries.filter(|entry| entry & !ROW == hash & !ROW);
        alike.map(|entry| &image::builtins(kind)[(entry & ROW) as usize - 1]).find(|row| bytes_equal(row.name(), name))
    }));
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
