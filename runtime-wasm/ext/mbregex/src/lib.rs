//! The `mb_ereg` functions. A pattern in one of Oniguruma's syntaxes is rewritten in PCRE2's for `phpc-regex`, which
//! sees every subject as UTF-8.

#![forbid(unsafe_code)]

mod alphabet;
mod matching;
mod options;
mod pattern;
mod replacing;
mod stepping;
mod translate;

use phpc_core::prelude::*;

php_constants! {
    const MB_ONIGURUMA_VERSION: &str = "6.9.10";
}
