//! Backslash escapes.

use phpc_core::prelude::*;

use crate::byte_set::ByteSet;

const CONTROL_BYTES: &[u8] = b"\n\t\r\x07\x0b\x08\x0c";
const CONTROL_LETTERS: &[u8] = b"ntravbf";

/// Puts a backslash before each chosen byte, and lets `write` spell the byte.
fn escape(string: &Str, chosen: ByteSet, write: impl Fn(&mut Str, u8)) -> Str {
    if !string.iter().any(|&byte| chosen.contains(byte)) {
        return string.clone();
    }
    let mut out = Str::with_capacity(string.len() + 8);
    for run in string.split_inclusive(|&byte| chosen.contains(byte)) {
        match run {
            [plain @ .., last] if chosen.contains(*last) => {
                out.push_bytes(plain);
                out.push(b'\\');
                write(&mut out, *last);
            }
            _ => out.push_bytes(run),
        }
    }
    out
}

#[php_function("addslashes(string $string): string")]
pub fn addslashes(string: &Str) -> Str {
    escape(string, ByteSet::of(b"\0'\"\\"), |out, byte| out.push(if byte == 0 { b'0' } else { byte }))
}

#[php_function("quotemeta(string $string): string")]
fn quotemeta(string: &Str) -> Str {
    escape(string, ByteSet::of(b".\\+*?[^]$()"), Str::push)
}

#[php_function("addcslashes(string $string, string $characters): string")]
fn addcslashes(ctx: &mut Ctx, string: &Str, characters: &[u8]) -> Result<Str> {
    if string.is_empty() {
        return Ok(Str::new());
    }
    Ok(escape(string, ByteSet::with_ranges(ctx, characters)?, |out, byte| {
        match CONTROL_BYTES.iter().position(|&control| control == byte) {
            Some(index) => out.push(CONTROL_LETTERS[index]),
            None if (b' '..=b'~').contains(&byte) => out.push(byte),
            None => out.push_bytes(&[b'0' + (byte >> 6), b'0' + (byte >> 3 & 7), b'0' + (byte & 7)]),
        }
    }))
}

/// Replaces each backslash, and as many of the following bytes as `read` says, with the byte that it gives.
fn unescape(mut rest: &[u8], read: impl Fn(&[u8]) -> (Option<u8>, usize)) -> Str {
    let mut out = Str::with_capacity(rest.len());
    while let Some(at) = memchr::memchr(b'\\', rest) {
        out.push_bytes(&rest[..at]);
        let (byte, length) = read(&rest[at + 1..]);
        out.extend(byte);
        rest = &rest[at + 1 + length..];
    }
    out.push_bytes(rest);
    out
}

#[php_function("stripslashes(string $string): string")]
fn stripslashes(string: &[u8]) -> Str {
    unescape(string, |escape| match escape {
        [] => (None, 0),
        [b'0', ..] => (Some(0), 1),
        [byte, ..] => (Some(*byte), 1),
    })
}

#[php_function("stripcslashes(string $string): string")]
fn stripcslashes(string: &[u8]) -> Str {
    let number = |digits: &[u8], radix: u32, most: usize, before: usize| {
        let digits = digits.iter().take(most).map_while(|&digit| char::from(digit).to_digit(radix));
        let (value, length) = digits.fold((0, before), |(value, length), digit| (value * radix + digit, length + 1));
        (Some(value as u8), length)
    };
    unescape(string, |escape| match escape {
        [] => (Some(b'\\'), 0),
        [b'x', digit, ..] if digit.is_ascii_hexdigit() => number(&escape[1..], 16, 2, 1),
        [b'0'..=b'7', ..] => number(escape, 8, 3, 0),
        [byte, ..] => {
            (Some(CONTROL_LETTERS.iter().position(|letter| letter == byte).map_or(*byte, |i| CONTROL_BYTES[i])), 1)
        }
    })
}
