//! Counts what SQLite allocates towards the cap of the program that it is working for.

use std::ffi::{c_int, c_void};
use std::ptr::null_mut;

use libsqlite3_sys::{SQLITE_CONFIG_MALLOC, SQLITE_OK, sqlite3_config, sqlite3_mem_methods};

use super::Scope;

/// # Safety
/// SQLite has not been initialised.
pub(super) unsafe fn install() {
    extern "C" fn round_up(size: c_int) -> c_int {
        size.saturating_add(7) & !7
    }
    extern "C" fn start(_: *mut c_void) -> c_int {
        SQLITE_OK
    }
    let methods = sqlite3_mem_methods {
        xMalloc: Some(allocate),
        xFree: Some(free),
        xRealloc: Some(resize),
        xSize: Some(size_of),
        xRoundup: Some(round_up),
        xInit: Some(start),
        xShutdown: None,
        pAppData: null_mut(),
    };
    // SAFETY: SQLite copies the methods.
    unsafe { sqlite3_config(SQLITE_CONFIG_MALLOC, &raw const methods) };
}

/// A block starts with its size, which keeps the alignment that SQLite needs.
type Header = usize;

unsafe extern "C" fn size_of(block: *mut c_void) -> c_int {
    // SAFETY: `resize` made the block.
    if block.is_null() { 0 } else { unsafe { *block.cast::<Header>().sub(1) as c_int } }
}

extern "C" fn allocate(size: c_int) -> *mut c_void {
    // SAFETY: it takes null for no block.
    unsafe { resize(null_mut(), size) }
}

unsafe extern "C" fn resize(block: *mut c_void, size: c_int) -> *mut c_void {
    let size = (size.max(0) as usize).next_multiple_of(8);
    if Scope::with(|scope| scope.session.share.take(size)) == Some(false) {
        return null_mut();
    }
    // SAFETY: the block is null or was made here, and the new one has room for its header.
    unsafe {
        let old_size = size_of(block) as usize;
        let start = if block.is_null() { block } else { block.cast::<Header>().sub(1).cast() };
        let header = libc::realloc(start, size + std::mem::size_of::<Header>()).cast::<Header>();
        Scope::with(|scope| scope.session.share.give_back(if header.is_null() { size } else { old_size }));
        if header.is_null() {
            return null_mut();
        }
        header.write(size);
        header.add(1).cast()
    }
}

unsafe extern "C" fn free(block: *mut c_void) {
    // SAFETY: SQLite frees only blocks that `resize` made, and never null.
    unsafe {
        Scope::with(|scope| scope.session.share.give_back(size_of(block) as usize));
        libc::free(block.cast::<Header>().sub(1).cast());
    }
}
