//! One block of executable memory for many modules. Each module on its own costs a mapping, two changes of protection
//! and a fault for each page, and then has the first lines of its code compete with all others' for the same cache sets.

use std::ops::Range;
use std::sync::RwLock;
use std::{io, ptr, slice};

use wasmtime::CustomCodeMemory;

const HUGE_PAGE: usize = 2 << 20;

static SEALED: RwLock<Vec<Range<usize>>> = RwLock::new(Vec::new());

/// Memory that is written once, and then can only be read and run. It is never unmapped.
pub struct Arena(&'static mut [u8]);

impl Arena {
    /// Other processors need their caches flushed, which is left to wasmtime.
    pub const IS_SUPPORTED: bool = cfg!(target_arch = "x86_64");

    pub fn new(size: usize) -> io::Result<Self> {
        let (access, flags) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
        // SAFETY: the mapping is new, and has room for `size` bytes from its first huge page on.
        unsafe {
            let start = libc::mmap(ptr::null_mut(), size + 2 * HUGE_PAGE, access, flags, -1, 0);
            if start == libc::MAP_FAILED {
                return Err(io::Error::last_os_error());
            }
            let start = start.map_addr(|address| address.next_multiple_of(HUGE_PAGE));
            // A huge page that would be mostly empty is not worth clearing.
            libc::madvise(start, (size + HUGE_PAGE * 3 / 4) / HUGE_PAGE * HUGE_PAGE, libc::MADV_HUGEPAGE);
            Ok(Self(slice::from_raw_parts_mut(start.cast(), size)))
        }
    }

    pub fn bytes(&mut self) -> &mut [u8] {
        self.0
    }

    pub fn seal(self) -> io::Result<&'static [u8]> {
        let start = self.0.as_ptr();
        protect(start, self.0.len().next_multiple_of(HUGE_PAGE), libc::PROT_READ | libc::PROT_EXEC)?;
        SEALED.write().expect("no holder panics").push(start.addr()..start.addr() + self.0.len());
        Ok(self.0)
    }
}

fn protect(start: *const u8, length: usize, access: i32) -> io::Result<()> {
    // SAFETY: callers own the pages, and no longer use them in a way that this forbids.
    if unsafe { libc::mprotect(start.cast_mut().cast(), length, access) } == 0 {
        Ok(())
    } else {
        Err(io::Error::last_os_error())
    }
}

fn is_sealed(start: *const u8) -> bool {
    SEALED.read().expect("no holder panics").iter().any(|range| range.contains(&start.addr()))
}

/// Leaves arenas as they are, and treats the code that wasmtime maps as wasmtime would.
pub(crate) struct Publisher;

impl CustomCodeMemory for Publisher {
    fn required_alignment(&self) -> usize {
        1
    }

    fn publish_executable(&self, start: *const u8, length: usize) -> wasmtime::Result<()> {
        if is_sealed(start) { Ok(()) } else { Ok(protect(start, length, libc::PROT_READ | libc::PROT_EXEC)?) }
    }

    fn unpublish_executable(&self, start: *const u8, length: usize) -> wasmtime::Result<()> {
        if is_sealed(start) { Ok(()) } else { Ok(protect(start, length, libc::PROT_READ)?) }
    }
}
