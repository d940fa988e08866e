//! Runs phpc's modules on wasmtime. Knows nothing of PHP source, the compiler or the cache.

mod engine;
mod process;
mod services;
mod wasi;

pub use engine::{Effort, Engine, Module, STACK_SIZE};
pub use process::{Compiler, Grant, Process, Rights, Source, Unit};
