//! The runtime's one way to the operating system. It uses the services of `phpc` where they are there, and WASI
//! preview 1 otherwise. It knows nothing of PHP's values.

mod errno;
pub mod fs;
mod gateway;
pub mod image;
pub mod prepared;
mod process;
pub mod service;
mod units;

pub use errno::Errno;
pub use gateway::{GATEWAY, Gateway};
pub use phpc_abi::service::SHADOW_STACK_SIZE;
pub use process::{
    arguments, environment, exit, is_terminal, monotonic, now, random, read_stdin, set_time_limit, settings, sleep,
    stack_budget, write_stderr, write_stdout,
};
pub(crate) use units::link;
pub use units::{LoadedUnit, SourceKind, compile, compiled_unit, entry_unit, make_resumable};

pub type Result<T> = std::result::Result<T, Errno>;
