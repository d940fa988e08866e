//! What compiling one unit takes and gives.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    /// Whether to run the optional passes. Without them, every operation takes its general form.
    pub optimize: bool,
    /// Whether this is the script that the program starts with, so that no other file has run before it.
    pub entry_script: bool,
}

/// A relocatable module, as [`phpc_abi::module`] describes it. It has not been validated yet.
#[derive(Clone, Debug)]
pub struct ProgramModule {
    pub wasm: Vec<u8>,
    /// Bytes of zeroed memory that it needs from its memory base.
    pub memory_size: u32,
    /// Entries that it needs from its table base.
    pub table_size: u32,
    /// One for each function that the module defines, in order.
    pub origins: Vec<FunctionOrigin>,
    /// Whether each function was too long to optimise. Such code only calls the runtime, however well it is compiled.
    pub is_all_long: bool,
}

/// The PHP function that a Wasm function came from.
#[derive(Clone, Debug)]
pub struct FunctionOrigin {
    pub name: String,
    pub line: u32,
}
