//! The outcome of the last `preg_*` call.

use std::cell::Cell;

use phpc_core::prelude::*;

php_constants! {
    pub const PREG_NO_ERROR: i64 = 0;
    pub const PREG_INTERNAL_ERROR: i64 = 1;
    pub const PREG_BACKTRACK_LIMIT_ERROR: i64 = 2;
    pub const PREG_RECURSION_LIMIT_ERROR: i64 = 3;
    pub const PREG_BAD_UTF8_ERROR: i64 = 4;
    pub const PREG_BAD_UTF8_OFFSET_ERROR: i64 = 5;
    pub const PREG_JIT_STACKLIMIT_ERROR: i64 = 6;
}

static LAST_ERROR: Global<Cell<i64>> = Global::new(Cell::new(PREG_NO_ERROR));

pub fn clear() {
    LAST_ERROR.set(PREG_NO_ERROR);
}

/// Records why a search has no result.
#[cold]
pub fn fail<T>(error: i64) -> Option<T> {
    LAST_ERROR.set(error);
    None
}

#[php_function("preg_last_error(): int")]
fn preg_last_error() -> i64 {
    LAST_ERROR.get()
}

#[php_function("preg_last_error_msg(): string")]
fn preg_last_error_msg() -> &'static str {
    match LAST_ERROR.get() {
        PREG_NO_ERROR => "No error",
        PREG_BACKTRACK_LIMIT_ERROR => "Backtrack limit exhausted",
        PREG_RECURSION_LIMIT_ERROR => "Recursion limit exhausted",
        PREG_BAD_UTF8_ERROR => "Malformed UTF-8 characters, possibly incorrectly encoded",
        PREG_BAD_UTF8_OFFSET_ERROR => "The offset did not correspond to the beginning of a valid UTF-8 code point",
        PREG_JIT_STACKLIMIT_ERROR => "JIT stack limit exhausted",
        _ => "Internal error",
    }
}
