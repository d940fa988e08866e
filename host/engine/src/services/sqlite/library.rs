//! What SQLite has once for each process.

use std::ffi::{CStr, CString, c_int};
use std::sync::Once;
use std::time::Duration;

use libsqlite3_sys::*;
use phpc_abi::sqlite::Datum::Int;
use phpc_abi::sqlite::encode;

use super::{Scope, c_text, files, memory};

fn start() {
    // SAFETY: nothing else uses SQLite before this has run.
    unsafe {
        // The statistics take a lock that all threads share, and let one program set limits for the others.
        sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
        memory::install();
        // The seed comes from a file, which a sandbox would hide.
        sqlite3_randomness(1, [0_u8].as_mut_ptr().cast());
        files::install(sqlite3_vfs_find(std::ptr::null()));
    }
}

pub(super) fn version() -> Vec<u8> {
    // SAFETY: both are constants.
    unsafe { encode([c_text(sqlite3_libversion()), Int(sqlite3_libversion_number().into())]) }
}

/// Waiting for a lock ends when the program's time does.
extern "C" fn sleep(_: *mut sqlite3_vfs, microseconds: c_int) -> c_int {
    let time = Duration::from_micros(microseconds.max(0) as u64);
    std::thread::sleep(Scope::time_left().map_or(time, |left| left.min(time)));
    microseconds
}

/// One program's copy of SQLite's layer over files. Only connections with the same layer share a cache, so requests
/// that run at the same time do not meet in `file::memory:?cache=shared`.
pub(super) struct Vfs {
    registered: *mut sqlite3_vfs,
    name: CString,
}

impl Vfs {
    pub fn new() -> Self {
        static START: Once = Once::new();
        START.call_once(start);
        // SAFETY: the default layer is a static. Its copy and the name stay where they are until `drop` unregisters it.
        unsafe {
            // No other program can guess the name, and so use the layer after it is gone.
            let mut secret = 0_u128;
            sqlite3_randomness(size_of_val(&secret) as _, (&raw mut secret).cast());
            let name = CString::new(format!("phpc-{secret:x}")).unwrap_or_default();
            let (default, lock) = (sqlite3_vfs_find(std::ptr::null()), sqlite3_mutex_alloc(SQLITE_MUTEX_STATIC_MAIN));
            sqlite3_mutex_enter(lock);
            let registered =
                Box::into_raw(Box::new(sqlite3_vfs { zName: name.as_ptr(), xSleep: Some(sleep), ..*default }));
            sqlite3_mutex_leave(lock);
            sqlite3_vfs_register(registered, 0);
            Self { registered, name }
        }
    }

    pub fn name(&self) -> &CStr {
        &self.name
    }
}

impl Drop for Vfs {
    fn drop(&mut self) {
        // SAFETY: the session has closed its connections, and `new` made the box.
        unsafe {
            sqlite3_vfs_unregister(self.registered);
            drop(Box::from_raw(self.registered));
        }
    }
}
