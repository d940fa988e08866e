//! Base64.

use std::arch::wasm32::*;

use phpc_core::prelude::*;
use phpc_strings::scan::{Lanes, load, store};

pub const ALPHABET: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const NOT_A_DIGIT: u8 = u8::MAX;

static DIGITS: [u8; 256] = {
    let (mut table, mut digit) = ([NOT_A_DIGIT; 256], 0);
    while digit < ALPHABET.len() {
        table[ALPHABET[digit] as usize] = digit as u8;
        digit += 1;
    }
    table
};

/// Three bytes as four digits of six bits. Missing bytes are zero.
#[inline]
pub(crate) fn split_group(group: &[u8]) -> [u8; 4] {
    let byte = |index| group.get(index).copied().unwrap_or(0);
    let bits = u32::from_be_bytes([0, byte(0), byte(1), byte(2)]);
    [(bits >> 18) as u8, (bits >> 12) as u8 & 63, (bits >> 6) as u8 & 63, bits as u8 & 63]
}

#[inline]
pub(crate) fn join_group([a, b, c, d]: [u8; 4]) -> [u8; 3] {
    [a << 2 | b >> 4, b << 4 | c >> 2, c << 6 | d]
}

/// The first twelve bytes as sixteen letters.
#[inline]
fn encode_block(bytes: v128) -> v128 {
    let groups = u8x16_swizzle(bytes, u8x16(2, 1, 0, 16, 5, 4, 3, 16, 8, 7, 6, 16, 11, 10, 9, 16));
    let digits = v128_or(
        v128_or(u32x4_shr(groups, 18), keep(u32x4_shr(groups, 4), 0x3f00)),
        v128_or(keep(u32x4_shl(groups, 10), 0x3f_0000), keep(u32x4_shl(groups, 24), 0x3f00_0000)),
    );
    // Lower-case letters are of class 0 and upper-case ones of 13. Each other digit has a class to itself.
    let classes = v128_or(u8x16_sub_sat(digits, u8x16_splat(51)), keep(u8x16_lt(digits, u8x16_splat(26)), 0x0d0d_0d0d));
    u8x16_add(digits, u8x16_swizzle(i8x16(71, -4, -4, -4, -4, -4, -4, -4, -4, -4, -4, -19, -16, 65, 0, 0), classes))
}

/// Sixteen letters as the first twelve bytes, if all are digits.
#[inline]
fn decode_block(letters: v128) -> Option<v128> {
    let is_slash = Lanes(letters).is(b'/');
    // By the high half of a letter, or one less for the slash.
    let offsets = u8x16_swizzle(
        i8x16(0, 16, 19, 4, -65, -65, -71, -71, 0, 0, 0, 0, 0, 0, 0, 0),
        u8x16_add(u8x16_shr(letters, 4), is_slash.0),
    );
    let digits = u8x16_add(letters, offsets);
    let groups = v128_or(
        v128_or(u32x4_shl(keep(digits, 0x3f), 18), u32x4_shl(keep(digits, 0x3f00), 4)),
        v128_or(keep(u32x4_shr(digits, 10), 0xfc0), u32x4_shr(digits, 24)),
    );
    u8x16_all_true((Lanes(letters).is_alphanumeric() | Lanes(letters).is(b'+') | is_slash).0)
        .then(|| u8x16_swizzle(groups, u8x16(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, 16, 16, 16, 16)))
}

#[inline(always)]
fn keep(words: v128, mask: u32) -> v128 {
    v128_and(words, u32x4_splat(mask))
}

#[php_function("base64_encode(string $string): string")]
pub fn encode(bytes: &[u8]) -> Str {
    let mut out = Str::new();
    out.resize(bytes.len().div_ceil(3) * 4, 0);
    let text = out.make_mut();
    let (mut rest, mut written) = (bytes, 0);
    while let (Some(block), Some(letters)) = (rest.first_chunk(), text[written..].first_chunk_mut()) {
        *letters = store(encode_block(load(block)));
        (rest, written) = (&rest[12..], written + 16);
    }
    for (letters, group) in text[written..].as_chunks_mut().0.iter_mut().zip(rest.chunks(3)) {
        *letters = split_group(group).map(|digit| ALPHABET[usize::from(digit & 63)]);
    }
    text[(bytes.len() as u64 * 4).div_ceil(3) as usize..].fill(b'=');
    out
}

/// Unless it is `strict`, it skips whatever is not a digit.
#[php_function("base64_decode(string $string, bool $strict = false): string|false")]
pub fn decode(text: &[u8], strict: bool) -> Option<Str> {
    let mut out = Str::new();
    out.resize(text.len() / 4 * 3 + 4, 0);
    let bytes = out.make_mut();
    let (mut length, mut group, mut filled, mut padding) = (0, [0; 4], 0, 0);
    let mut rest = text;
    loop {
        while let (0, Some((letters, after))) = (filled + padding, rest.split_first_chunk())
            && let Some(block) = decode_block(load(letters))
        {
            bytes[length..length + 16].copy_from_slice(&store(block));
            (length, rest) = (length + 12, after);
        }
        let Some(&letter) = rest.split_off_first() else { break };
        match DIGITS[usize::from(letter)] {
            NOT_A_DIGIT if letter == b'=' => padding += 1,
            NOT_A_DIGIT if !strict || matches!(letter, b' ' | b'\t' | b'\n' | b'\r') => {}
            digit if strict && (digit == NOT_A_DIGIT || padding > 0) => return None,
            digit => {
                group[filled] = digit;
                filled = (filled + 1) % 4;
                if filled == 0 {
                    bytes[length..length + 3].copy_from_slice(&join_group(group));
                    length += 3;
                }
            }
        }
    }
    if strict && (filled == 1 || (padding > 0 && (padding > 2 || filled + padding != 4))) {
        return None;
    }
    bytes[length..length + 3].copy_from_slice(&join_group(group));
    out.resize(length + filled.saturating_sub(1), 0);
    Some(out)
}
