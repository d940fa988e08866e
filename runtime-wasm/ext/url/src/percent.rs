//! Percent-encoding.

use phpc_core::prelude::*;
use phpc_strings::scan;

use crate::{hex_escape, hex_pair};

fn encode(string: &[u8], raw: bool) -> Str {
    let mut out = Str::with_capacity(string.len() + string.len() / 2);
    push_encoded(&mut out, string, raw);
    out
}

pub fn push_encoded(out: &mut Str, mut string: &[u8], raw: bool) {
    let is_kept = |lanes: scan::Lanes| lanes.is_alphanumeric() | lanes.is_in(b'-'..=b'.') | lanes.is(b'_');
    while let (kept, [byte, rest @ ..]) = scan::split(string, |lanes| !is_kept(lanes)) {
        out.push_bytes(kept);
        match byte {
            b'~' if raw => out.push(b'~'),
            b' ' if !raw => out.push(b'+'),
            _ => out.push_bytes(&hex_escape(b'%', *byte)),
        }
        string = rest;
    }
    out.push_bytes(string);
}

fn decode(mut string: &[u8], raw: bool) -> Str {
    let mut out = Str::with_capacity(string.len());
    while let (kept, [byte, rest @ ..]) = scan::split(string, |lanes| lanes.is(b'%') | lanes.is(b'+')) {
        let (byte, skipped) = match byte {
            b'%' => hex_pair(rest).map_or((b'%', 0), |decoded| (decoded, 2)),
            _ => (if raw { b'+' } else { b' ' }, 0),
        };
        out.push_bytes(kept);
        out.push(byte);
        string = &rest[skipped..];
    }
    out.push_bytes(string);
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
