//! PHP's `preg_*` functions, on the engine in `phpc-regex`.

#![forbid(unsafe_code)]

mod errors;
mod groups;
mod matcher;
mod matching;
mod pattern;
mod quoting;
mod replacing;
mod splitting;

use phpc_core::prelude::*;

pub use matching::{grep, match_into};
pub use pattern::Pattern;
pub use replacing::replace;
pub use splitting::split;

php_extension!("pcre");

php_constants! {
    const PCRE_VERSION: &str = "10.47 2025-10-21";
    const PCRE_VERSION_MAJOR: i64 = 10;
    const PCRE_VERSION_MINOR: i64 = 47;
    const PCRE_JIT_SUPPORT: bool = false;
}
