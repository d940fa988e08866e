//! Single bytes: their numbers, counts and simple encodings.

use std::arch::wasm32::*;

use phpc_core::prelude::*;

use crate::scan::{load, store};

#[php_function("strlen(string $string): int", extension = "Core")]
fn strlen(string: &[u8]) -> usize {
    string.len()
}

#[php_function("ord(string $character): int")]
fn ord(ctx: &mut Ctx, character: &[u8]) -> Result<i64> {
    match character {
        [_] => {}
        [] => ctx.builtin_deprecated("Providing an empty string is deprecated")?,
        _ => ctx.builtin_deprecated(
            "Providing a string that is not one byte long is deprecated. Use ord($str[0]) instead",
        )?,
    }
    Ok(character.first().map_or(0, |&byte| byte.into()))
}

#[php_function("chr(int $codepoint): string")]
fn chr(ctx: &mut Ctx, codepoint: i64) -> Result<Str> {
    if u8::try_from(codepoint).is_err() {
        ctx.builtin_deprecated(
            "Providing a value not in-between 0 and 255 is deprecated, this is because a byte value must be in the \
             [0, 255] interval. The value used will be constrained using % 256",
        )?;
    }
    Ok(Str::byte(codepoint as u8))
}

#[php_function("bin2hex(string $string): string")]
pub fn to_hex(string: &[u8]) -> Str {
    const DIGITS: &[u8; 16] = b"0123456789abcdef";
    let mut out = Str::with_size(string.len() as u64 * 2);
    let (blocks, rest) = string.as_chunks();
    for block in blocks.iter().map(load) {
        let digits = |nibbles| u8x16_swizzle(load(DIGITS), nibbles);
        let (high, low) = (digits(u8x16_shr(block, 4)), digits(v128_and(block, u8x16_splat(15))));
        out.push_bytes(&store(u8x16_shuffle::<0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23>(high, low)));
        out.push_bytes(&store(u8x16_shuffle::<8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31>(
            high, low,
        )));
    }
    rest.iter().for_each(|byte| out.push_bytes(&[byte >> 4, byte & 15].map(|nibble| DIGITS[usize::from(nibble)])));
    out
}

#[php_function("hex2bin(string $string): string|false")]
fn hex2bin(ctx: &mut Ctx, string: &[u8]) -> Result<Option<Str>> {
    let (pairs, []) = string.as_chunks() else {
        return ctx.builtin_warning("Hexadecimal input string must have an even length").map(|()| None);
    };
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let bytes: Option<Str> = pairs.iter().map(|&[high, low]| Some((digit(high)? << 4 | digit(low)?) as u8)).collect();
    if bytes.is_none() {
        ctx.builtin_warning("Input string must be hexadecimal string")?;
    }
    Ok(bytes)
}

#[php_function("count_chars(string $string, int $mode = 0): array|string")]
fn count_chars(ctx: &mut Ctx, string: &[u8], mode: i64) -> Result<Value> {
    let mut counts = [0; 256];
    string.iter().for_each(|&byte| counts[usize::from(byte)] += 1);
    let chosen = (0..=u8::MAX).zip(counts).filter(|&(_, count)| mode == 0 || (count != 0) == (mode % 2 == 1));
    Ok(match mode {
        0..=2 => chosen.map(|(byte, count)| (Key::Int(byte.into()), Value::Int(count))).collect::<Array>().into(),
        3 | 4 => chosen.map(|(byte, _)| byte).collect::<Str>().into(),
        _ => return Err(ctx.argument_value_error(2, "must be between 0 and 4 (inclusive)")),
    })
}

#[php_function("str_rot13(string $string): string")]
fn str_rot13(string: &[u8]) -> Str {
    let rotate = |&byte: &u8| match byte.to_ascii_lowercase() {
        b'a'..=b'm' => byte + 13,
        b'n'..=b'z' => byte - 13,
        _ => byte,
    };
    string.iter().map(rotate).collect()
}
