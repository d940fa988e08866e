//! Percent-encoding.

use phpc_core::prelude::*;

use crate::{hex_escape, hex_pair};

fn encode(string: &[u8], raw: bool) -> Str {
    let mut out = Str::with_capacity(string.len());
    for &byte in string {
        match byte {
            b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | b'-' | b'.' | b'_' => out.push(byte),
            b'~' if raw => out.push(byte),
            b' ' if !raw => out.push(b'+'),
            _ => out.push_bytes(&hex_escape(b'%', byte)),
        }
    }
    out
}

fn decode(mut string: &[u8], raw: bool) -> Str {
    let mut out = Str::with_capacity(string.len());
    while let [byte, rest @ ..] = string {
        let (byte, skipped) = match byte {
            b'%' => hex_pair(rest).map_or((b'%', 0), |decoded| (decoded, 2)),
            b'+' if !raw => (b' ', 0),
            _ => (*byte, 0),
        };
        out.push(byte);
        string = &rest[skipped..];
    }
    out
}

#[php_function("urlencode(string $string): string")]
pub fn urlencode(string: &[u8]) -> Str {
    encode(string, false)
}

#[php_function("rawurlencode(string $string): string")]
pub fn rawurlencode(string: &[u8]) -> Str {
    encode(string, true)
}

#[php_function("urldecode(string $string): string")]
pub fn urldecode(string: &[u8]) -> Str {
    decode(string, false)
}

#[php_function("rawurldecode(string $string): string")]
pub fn rawurldecode(string: &[u8]) -> Str {
    decode(string, true)
}
