//! IR to WebAssembly. Knows nothing of PHP's syntax or of the operating system.
//!
//! Each body becomes a `graph` with its releases placed, `infer` finds its types, `emit` writes its code, and
//! `module` puts the unit together.

mod emit;
mod graph;
mod infer;
mod module;
mod program;
mod validate;

pub use module::compile;
pub use program::{FunctionOrigin, Options, ProgramModule};
pub use validate::{InternalError, check, validate};
