//! Escaping text for HTML and XML, decoding it again, and removing tags.

#![forbid(unsafe_code)]

mod charset;
mod code_pages;
mod doctype;
mod entities;
mod escaping;
mod latin1;
mod meta;
mod tags;
mod unescaping;

use phpc_core::prelude::*;

pub use crate::entities::{html4_character, html4_name};
pub use crate::escaping::{htmlentities, htmlspecialchars};
pub use crate::tags::strip;

php_constants! {
    const HTML_SPECIALCHARS: i64 = 0;
    pub const HTML_ENTITIES: i64 = 1;
    pub const ENT_COMPAT: i64 = 2;
    pub const ENT_QUOTES: i64 = 3;
    pub const ENT_NOQUOTES: i64 = 0;
    pub const ENT_IGNORE: i64 = 4;
    pub const ENT_SUBSTITUTE: i64 = 8;
    pub const ENT_DISALLOWED: i64 = 128;
    pub const ENT_HTML401: i64 = 0;
    pub const ENT_XML1: i64 = 16;
    pub const ENT_XHTML: i64 = 32;
    pub const ENT_HTML5: i64 = 48;
}

/// Whether the character is a quote that the flags leave alone.
fn is_kept_quote(character: u32, flags: i64) -> bool {
    (character == u32::from(b'"') && flags & ENT_COMPAT == 0)
        || (character == u32::from(b'\'') && flags & ENT_QUOTES & !ENT_COMPAT == 0)
}
