//! The tables that the linker writes into a module. See [`phpc_abi::module::BUILTIN_TABLES`].

use phpc_abi::module::BUILTIN_PREFIXES;

use super::LoadedUnit;

const COMPILED_FILES: usize = BUILTIN_PREFIXES.len();
const EMBEDDED_FILES: usize = COMPILED_FILES + 1;
const LINKS: usize = EMBEDDED_FILES + 1;
const ENTRY_PATH: usize = LINKS + 1;

/// Not zero, so that it lies in a data segment that the linker can write to.
const UNLINKED: [usize; 2] = [1, 0];

#[unsafe(export_name = "phpc_tables")]
static mut TABLES: [[usize; 2]; ENTRY_PATH + 1] = [UNLINKED; ENTRY_PATH + 1];

/// # Safety
/// The words must be the address and the count of `T`s that the linker wrote.
unsafe fn linked<T>([address, count]: [usize; 2]) -> &'static [T] {
    // SAFETY: the linker's data is aligned and never changes.
    if count == 0 {
        &[]
    } else {
        unsafe { std::slice::from_raw_parts(std::ptr::with_exposed_provenance(address), count) }
    }
}

/// # Safety
/// `T` must be the type of that table's rows.
unsafe fn table<T>(index: usize) -> &'static [T] {
    // SAFETY: nothing writes the tables at run time. The read is volatile as their contents are not the initialiser's.
    unsafe { linked((&raw const TABLES[index]).read_volatile()) }
}

#[repr(C)]
pub struct BuiltinRow {
    name: [usize; 2],
    /// The static that describes the builtin.
    pub address: *const u8,
}

impl BuiltinRow {
    pub fn name(&self) -> &'static [u8] {
        // SAFETY: only the linker makes rows.
        unsafe { linked(self.name) }
    }
}

/// The builtins of one of [`BUILTIN_PREFIXES`], sorted by name.
pub fn builtins(kind: usize) -> &'static [BuiltinRow] {
    assert!(kind < COMPILED_FILES);
    // SAFETY: the tables of builtins come first.
    unsafe { table(kind) }
}

#[repr(C)]
struct FileRow {
    path: [usize; 2],
    words: [usize; 2],
}

impl FileRow {
    fn path(&self) -> &'static [u8] {
        // SAFETY: only the linker makes rows.
        unsafe { linked(self.path) }
    }
}

fn files(index: usize) -> &'static [FileRow] {
    // SAFETY: this module passes only the indices of the tables of files.
    unsafe { table(index) }
}

fn rows_from(index: usize, path: &[u8]) -> &'static [FileRow] {
    let rows = files(index);
    &rows[rows.partition_point(|row| row.path() < path)..]
}

fn find(index: usize, path: &[u8]) -> Option<[usize; 2]> {
    rows_from(index, path).first().filter(|row| row.path() == path).map(|row| row.words)
}

/// The script that a built module starts with.
pub fn entry_path() -> Option<&'static [u8]> {
    // SAFETY: that pair is the address and the length of a path.
    Some(unsafe { table(ENTRY_PATH) }).filter(|path| !path.is_empty())
}

pub(super) fn compiled_file(path: &[u8]) -> Option<LoadedUnit> {
    find(COMPILED_FILES, path)
        .map(|[memory, table]| LoadedUnit { memory_base: memory as u32, table_base: table as u32 })
}

pub(super) fn embedded_file(path: &[u8]) -> Option<&'static [u8]> {
    // SAFETY: the words of an embedded file are the address and the length of its contents.
    find(EMBEDDED_FILES, path).map(|contents| unsafe { linked(contents) })
}

/// The real path that a symbolic link leads to.
pub(super) fn link_target(path: &[u8]) -> Option<&'static [u8]> {
    // SAFETY: the words of a link are the address and the length of its target.
    find(LINKS, path).map(|target| unsafe { linked(target) })
}

/// The paths under a directory, from there on. `directory` ends with a slash.
pub(super) fn paths_under(directory: &[u8]) -> impl Iterator<Item = &'static [u8]> {
    [COMPILED_FILES, EMBEDDED_FILES, LINKS].into_iter().flat_map(move |index| {
        rows_from(index, directory).iter().map_while(move |row| row.path().strip_prefix(directory))
    })
}

/// Whether this is a built module.
pub(super) fn has_files() -> bool {
    !files(COMPILED_FILES).is_empty()
}
