//! The quoted-printable encoding of RFC 2045.

use phpc_core::prelude::*;

use crate::{hex_escape, hex_pair};

/// Not counting the `=` of a soft break.
const LINE_LENGTH: usize = 75;

#[php_function("quoted_printable_encode(string $string): string")]
fn quoted_printable_encode(mut string: &[u8]) -> Str {
    let (mut out, mut column) = (Str::with_capacity(string.len()), 0);
    while let &[byte, ref rest @ ..] = string {
        string = rest;
        if let (b'\r', [b'\n', rest @ ..]) = (byte, rest) {
            out.push_bytes(b"\r\n");
            (string, column) = (rest, 0);
            continue;
        }
        let is_plain = matches!(byte, b' '..=b'~') && byte != b'=' && !(byte == b' ' && rest.starts_with(b"\r"));
        let written: &[u8] = if is_plain { &[byte] } else { &hex_escape(b'=', byte) };
        // Room is kept for the rest of a UTF-8 sequence.
        let reserved = match byte {
            ..0x80 => Some(0),
            0x80..0xe0 => Some(3),
            0xe0..0xf0 => Some(6),
            0xf0..0xf5 => Some(9),
            _ => None,
        };
        column += written.len();
        if reserved.is_some_and(|reserved| column + reserved > LINE_LENGTH) {
            out.push_bytes(b"=\r\n");
            column = written.len();
        }
        out.push_bytes(written);
    }
    out
}

#[php_function("quoted_printable_decode(string $string): string")]
fn quoted_printable_decode(mut string: &[u8]) -> Str {
    let mut out = Str::with_capacity(string.len());
    while let &[byte @ 1..=u8::MAX, ref rest @ ..] = string {
        string = rest;
        if byte != b'=' {
            out.push(byte);
        } else if let Some(decoded) = hex_pair(rest) {
            out.push(decoded);
            string = &rest[2..];
        } else {
            match &rest[rest.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()..] {
                [] | [0, ..] => break,
                [b'\r', b'\n', line @ ..] | [b'\r' | b'\n', line @ ..] => string = line,
                _ => out.push(byte),
            }
        }
    }
    out
}
