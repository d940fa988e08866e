//! Runs phpc's modules on wasmtime. Knows nothing of PHP source, the compiler or the cache.

mod arena;
mod engine;
mod exchange;
mod process;
mod sampling;
mod services;
mod wasi;
mod worker;

pub use arena::Arena;
pub use engine::{Effort, Engine, Function, Module, STACK_SIZE};
pub use exchange::{Exchange, Output};
pub use process::{Compiler, Grant, Process, Rights, Source, Unit};
pub use sampling::{Samples, sample};
pub use worker::Worker;

/// The result of a C function that sets `errno`.
fn checked(status: libc::c_int) -> std::io::Result<()> {
    if status < 0 { Err(std::io::Error::last_os_error()) } else { Ok(()) }
}
