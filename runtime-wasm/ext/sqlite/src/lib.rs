//! The host's SQLite in terms of PHP's values. `SQLite3` and PDO are both built on it.

#![forbid(unsafe_code)]

mod blob;
mod callbacks;
mod connection;
mod service;
mod statement;

pub use callbacks::Dialect;
pub use connection::{Connection, Failure, Progress, version};
pub use phpc_core::abi::sqlite::Datum;
pub use statement::{Column, Description, Kind, Statement};

/// SQLite's result codes.
pub mod code {
    pub const OK: i64 = 0;
    pub const ERROR: i64 = 1;
    pub const BUSY: i64 = 5;
    pub const LOCKED: i64 = 6;
    pub const NO_MEMORY: i64 = 7;
    pub const INTERRUPT: i64 = 9;
    pub const NOT_FOUND: i64 = 12;
    pub const TOO_BIG: i64 = 18;
    pub const CONSTRAINT: i64 = 19;
    pub const MISUSE: i64 = 21;
    pub const NO_LARGE_FILES: i64 = 22;
    pub const ROW: i64 = 100;
    pub const DONE: i64 = 101;
}

/// What an authorizer says.
pub mod verdict {
    pub const OK: i64 = 0;
    pub const DENY: i64 = 1;
    pub const IGNORE: i64 = 2;
}

/// The flags with which a database or a blob is opened.
pub mod open {
    pub const READ_ONLY: i64 = 1;
    pub const READ_WRITE: i64 = 2;
    pub const CREATE: i64 = 4;
    pub const URI: i64 = 0x40;
}

/// The text as it goes between single quotes. As in C, it ends at its first zero byte.
pub fn escape(text: &[u8]) -> phpc_core::Str {
    let bytes = phpc_core::prelude::until_nul(text).iter().copied();
    bytes.flat_map(|byte| std::iter::repeat_n(byte, 1 + usize::from(byte == b'\''))).collect()
}
