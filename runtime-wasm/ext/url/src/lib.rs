//! URLs, query strings, IP addresses, and the encodings that carry bytes as text.

#![forbid(unsafe_code)]

mod address;
pub mod base64;
mod components;
mod percent;
mod query;
mod quoted_printable;
mod uuencode;

pub use address::{parse_ipv4, parse_ipv6};
pub use components::Url;
pub use percent::{rawurldecode, rawurlencode, urldecode, urlencode};
pub use query::{
    INPUT_SEPARATORS, MAX_NESTING, MAX_VARIABLES, OUTPUT_SEPARATOR, Stored, parse_query, store, too_many_variables,
};

/// The byte that two hexadecimal digits at the start of `text` stand for.
pub fn hex_pair(text: &[u8]) -> Option<u8> {
    let digit = |index| char::from(*text.get(index)?).to_digit(16);
    Some((digit(0)? << 4 | digit(1)?) as u8)
}

/// `marker`, then the byte in upper-case hexadecimal.
pub fn hex_escape(marker: u8, byte: u8) -> [u8; 3] {
    let digit = |nibble: u8| b"0123456789ABCDEF"[usize::from(nibble)];
    [marker, digit(byte >> 4), digit(byte & 15)]
}
