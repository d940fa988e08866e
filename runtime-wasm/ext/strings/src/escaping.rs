//! Backslash escapes.

use phpc_core::prelude::*;

use crate::byte_set::ByteSet;
use crate::scan;

const CONTROL_BYTES: &[u8] = b"\n\t\r\x07\x0b\x08\x0c";
const CONTROL_LETTERS: &[u8] = b"ntravbf";

/// Puts a backslash before each chosen byte, and lets `write` spell the byte.
fn escape(string: &Str, chosen: ByteSet, write: impl Fn(&mut Str, u8)) -> Str {
    let plain = |bytes: &[u8]| bytes.iter().take_while(|&&byte| !chosen.contains(byte)).count();
    scan::rewrite(string, plain, |out, rest| {
        out.push(b'\\');
        write(out, rest[0]);
        1
    })
}

#[php_function("addslashes(string $string): string")]
pub fn addslashes(string: &Str) -> Str {
    let plain =
        |bytes: &[u8]| scan::until(bytes, |lanes| lanes.is(0) | lanes.is(b'\'') | lanes.is(b'"') | lanes.is(b'\\'));
    scan::rewrite(string, plain, |out, rest| {
        out.push_bytes(&[b'\\', if rest[0] == 0 { b'0' } else { rest[0] }]);
        1
    })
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
fn unescape(string: &Str, read: impl Fn(&[u8]) -> (Option<u8>, usize)) -> Str {
    let plain = |bytes: &[u8]| scan::until(bytes, |lanes| lanes.is(b'\\'));
    scan::rewrite(string, plain, |out, rest| {
        let (byte, length) = read(&rest[1..]);
        out.extend(byte);
        1 + length
    })
}

#[php_function("stripslashes(string $string): string")]
fn stripslashes(string: &Str) -> Str {
    unescape(string, |escape| match escape {
        [] => (None, 0),
        [b'0', ..] => (Some(0), 1),
        [byte, ..] => (Some(*byte), 1),
    })
}

#[php_function("stripcslashes(string $string): string")]
fn stripcslashes(string: &Str) -> Str {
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
