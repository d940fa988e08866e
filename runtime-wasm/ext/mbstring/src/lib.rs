//! Strings as sequences of characters in some encoding. Most functions decode to code points, work on those and encode
//! again; the common ones work on the bytes where those are valid UTF-8.

#![forbid(unsafe_code)]

mod casing;
mod code_points;
mod conversion;
mod detection;
mod entities;
mod http;
mod kana;
mod languages;
mod mime;
mod searching;
mod settings;
mod slicing;
mod substitution;
mod width;

pub use casing::{fold_fully, fold_simply};
use phpc_core::prelude::*;
pub use settings::{encoding_argument, internal_encoding};

php_extension!("mbstring");

/// Whether a byte of UTF-8 continues a character.
fn is_continuation(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}

/// The number of characters in valid UTF-8.
fn count_characters(utf8: &[u8]) -> usize {
    utf8.iter().filter(|&&byte| !is_continuation(byte)).count()
}
