//! Runs phpc's modules on wasmtime. Knows nothing of PHP source, the compiler or the cache.

mod arena;
mod caps;
mod engine;
mod exchange;
mod process;
mod rights;
mod sampling;
mod services;
mod wasi;
mod worker;

pub use arena::Arena;
pub use caps::Caps;
pub use engine::{Effort, Engine, Function, Module, STACK_SIZE};
pub use exchange::{Exchange, Output};
pub use process::{Compiler, Process, Source, Unit};
pub use rights::{Grant, Rights};
pub use sampling::{Samples, sample};
pub use services::real_path;
pub use worker::Worker;

/// glibc grows a thread's heap by a page at a time, with a system call for each, unless it is told to take more.
pub fn tune_allocator() {
    #[cfg(target_env = "gnu")]
    // SAFETY: these only set numbers that the allocator reads.
    unsafe {
        libc::mallopt(libc::M_TOP_PAD, 16 << 20);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 4 << 20);
    }
}

/// The result of a C function that sets `errno`.
fn checked(status: libc::c_int) -> std::io::Result<()> {
    if status < 0 { Err(std::io::Error::last_os_error()) } else { Ok(()) }
}
