//! JSON's errors, and the last one.

use std::cell::Cell;

use phpc_core::prelude::*;

use crate::JSON_EXCEPTION;

macro_rules! errors {
    ($($variant:ident $constant:ident $message:literal,)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum Error { $($variant,)* }

        const MESSAGES: &[&str] = &[$($message,)*];

        php_constants! { $(const $constant: i64 = Error::$variant as i64;)* }
    };
}

errors! {
    None JSON_ERROR_NONE "No error",
    Depth JSON_ERROR_DEPTH "Maximum stack depth exceeded",
    StateMismatch JSON_ERROR_STATE_MISMATCH "State mismatch (invalid or malformed JSON)",
    ControlCharacter JSON_ERROR_CTRL_CHAR "Control character error, possibly incorrectly encoded",
    Syntax JSON_ERROR_SYNTAX "Syntax error",
    Utf8 JSON_ERROR_UTF8 "Malformed UTF-8 characters, possibly incorrectly encoded",
    Recursion JSON_ERROR_RECURSION "Recursion detected",
    NotFinite JSON_ERROR_INF_OR_NAN "Inf and NaN cannot be JSON encoded",
    UnsupportedType JSON_ERROR_UNSUPPORTED_TYPE "Type is not supported",
    PropertyName JSON_ERROR_INVALID_PROPERTY_NAME "The decoded property name is invalid",
    Utf16 JSON_ERROR_UTF16 "Single unpaired UTF-16 surrogate in unicode escape",
    NonBackedEnum JSON_ERROR_NON_BACKED_ENUM "Non-backed enums have no default serialization",
}

/// Why encoding or decoding stopped.
pub enum Failure {
    Json(Error),
    Thrown,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Json(error)
    }
}

impl From<Thrown> for Failure {
    fn from(_: Thrown) -> Self {
        Self::Thrown
    }
}

static LAST: Global<Cell<Error>> = Global::new(Cell::new(Error::None));

/// Either throws the error or makes it the last one.
pub fn report(ctx: &mut Ctx, error: Error, throws: bool) -> Result<()> {
    if !throws {
        LAST.set(error);
    } else if error != Error::None {
        return Err(ctx.throw_with_code(&JSON_EXCEPTION, MESSAGES[error as usize].into(), error as i64));
    }
    Ok(())
}

#[php_function("json_last_error(): int")]
fn json_last_error() -> i64 {
    LAST.get() as i64
}

#[php_function("json_last_error_msg(): string")]
fn json_last_error_msg() -> &'static str {
    MESSAGES[LAST.get() as usize]
}
