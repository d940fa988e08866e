//! SQLite reaches every file through a table of system calls, in which these replace all that take a path. So a
//! sandbox holds for journals, `ATTACH`, `VACUUM INTO` and URIs alike, and SQLite sees the paths that the program sees.

use std::ffi::{CStr, CString, OsStr, c_char, c_int};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use libc::{AT_FDCWD, AT_REMOVEDIR, AT_SYMLINK_NOFOLLOW, mode_t};
use libsqlite3_sys::sqlite3_vfs;

use super::Scope;
use crate::Rights;

/// Makes a call of the `…at` family, which gets a directory, a path from there, and whether it is confined.
///
/// # Safety
/// The path ends with a zero byte.
unsafe fn at(path: *const c_char, writes: bool, call: impl FnOnce(c_int, *const c_char, bool) -> isize) -> isize {
    // SAFETY: the caller's promise.
    let text = Path::new(OsStr::from_bytes(unsafe { CStr::from_ptr(path) }.to_bytes()));
    let error = match Scope::with(|scope| scope.session.rights.locate(text, writes).transpose()) {
        Some(None) => return call(AT_FDCWD, path, false),
        Some(Some(Ok((directory, name)))) => match call(directory.as_raw_fd(), name.as_ptr(), true) {
            ..0 => io::Error::last_os_error().raw_os_error(),
            done => return done,
        },
        Some(Some(Err(error))) => error.raw_os_error(),
        // Whose rights hold is not known.
        None => None,
    };
    // SAFETY: it is this thread's own `errno`.
    unsafe { *libc::__errno_location() = error.unwrap_or(libc::EACCES) };
    -1
}

fn no_follow(is_confined: bool) -> c_int {
    if is_confined { AT_SYMLINK_NOFOLLOW } else { 0 }
}

/// Each is called as its namesake in C is, and passes its pointers on to the `…at` form of that.
macro_rules! replacements {
    ($($name:ident($path:ident $(, $parameter:ident: $type:ty)*) -> $result:ty, $writes:expr, $call:expr;)*) => {
        $(unsafe extern "C" fn $name($path: *const c_char $(, $parameter: $type)*) -> $result {
            // SAFETY: SQLite gives pointers that are right for the call.
            unsafe { at($path, $writes, $call) as $result }
        })*

        /// # Safety
        /// It is SQLite's own layer for Unix, and no connection is open.
        pub(super) unsafe fn install(vfs: *mut sqlite3_vfs) {
            for (name, function) in [$((stringify!($name), $name as *const ()),)* ("getcwd", getcwd as *const ())] {
                let name = CString::new(name).unwrap_or_default();
                // SAFETY: SQLite casts the function back to the type that it has for that name.
                let code = unsafe {
                    let function = std::mem::transmute::<*const (), unsafe extern "C" fn()>(function);
                    (*vfs).xSetSystemCall.map(|set| set(vfs, name.as_ptr(), Some(function)))
                };
                assert_eq!(code, Some(0), "SQLite has no system call {name:?}");
            }
        }
    };
}

replacements! {
    open(path, flags: c_int, mode: c_int) -> c_int, flags & (libc::O_ACCMODE | libc::O_CREAT | libc::O_TRUNC) != 0,
        |at, name, confined| libc::openat(at, name, flags | if confined { libc::O_NOFOLLOW } else { 0 }, mode) as _;
    access(path, mode: c_int) -> c_int, mode & libc::W_OK != 0,
        |at, name, confined| libc::faccessat(at, name, mode, no_follow(confined)) as _;
    stat(path, status: *mut libc::stat) -> c_int, false,
        |at, name, confined| libc::fstatat(at, name, status, no_follow(confined)) as _;
    lstat(path, status: *mut libc::stat) -> c_int, false,
        |at, name, _| libc::fstatat(at, name, status, AT_SYMLINK_NOFOLLOW) as _;
    readlink(path, buffer: *mut c_char, size: usize) -> isize, false,
        |at, name, _| libc::readlinkat(at, name, buffer, size);
    unlink(path) -> c_int, true, |at, name, _| libc::unlinkat(at, name, 0) as _;
    mkdir(path, mode: mode_t) -> c_int, true, |at, name, _| libc::mkdirat(at, name, mode) as _;
    rmdir(path) -> c_int, true, |at, name, _| libc::unlinkat(at, name, AT_REMOVEDIR) as _;
}

unsafe extern "C" fn getcwd(buffer: *mut c_char, size: usize) -> *mut c_char {
    let directory = Scope::with(|scope| match &scope.session.rights {
        _ if scope.directory.starts_with(b"/") => Some(OsStr::from_bytes(scope.directory).into()),
        Rights::Sandbox { working_directory, .. } => Some(working_directory.clone()),
        Rights::User => std::env::current_dir().ok(),
    });
    match directory.flatten().and_then(|path: PathBuf| CString::new(path.as_os_str().as_bytes()).ok()) {
        // SAFETY: the buffer has room for the text and its zero byte.
        Some(text) if text.count_bytes() < size => unsafe { libc::strcpy(buffer, text.as_ptr()) },
        _ => std::ptr::null_mut(),
    }
}
