//! The classes `SQLite3`, `SQLite3Stmt` and `SQLite3Result`.

#![forbid(unsafe_code)]

mod database;
mod errors;
mod result;
mod statement;

use phpc_core::prelude::*;

php_extension!("sqlite3");

php_constants! {
    const SQLITE3_ASSOC: i64 = 1;
    const SQLITE3_NUM: i64 = 2;
    const SQLITE3_BOTH: i64 = 3;
    const SQLITE3_INTEGER: i64 = 1;
    const SQLITE3_FLOAT: i64 = 2;
    const SQLITE3_TEXT: i64 = 3;
    const SQLITE3_BLOB: i64 = 4;
    const SQLITE3_NULL: i64 = 5;
    const SQLITE3_OPEN_READONLY: i64 = 1;
    const SQLITE3_OPEN_READWRITE: i64 = 2;
    const SQLITE3_OPEN_CREATE: i64 = 4;
    const SQLITE3_DETERMINISTIC: i64 = 2048;
}
