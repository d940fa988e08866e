//! The builtins that work on paths and on open streams.

mod compressed;
pub mod contents;
mod control;
mod directories;
mod formatted;
pub mod handles;
pub mod links;
mod metadata;
pub mod paths;
pub mod status;
