//! IR to WebAssembly. Knows nothing of PHP's syntax or of the operating system.

mod program;

pub use program::{FunctionOrigin, Options, ProgramModule};
