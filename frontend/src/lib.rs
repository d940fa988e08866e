//! PHP source to IR. Knows nothing of Wasm or of the operating system.

pub mod builtins;
pub mod ir;
