//! Base64.

use phpc_core::prelude::*;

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

#[php_function("base64_encode(string $string): string")]
pub fn encode(bytes: &[u8]) -> Str {
    let mut out = Str::new();
    out.resize(bytes.len().div_ceil(3) * 4, 0);
    let text = out.make_mut();
    for (digits, group) in text.as_chunks_mut().0.iter_mut().zip(bytes.chunks(3)) {
        let [a, b, c, d] = split_group(group);
        let letter = |digit: u8| ALPHABET[usize::from(digit & 63)];
        *digits = [letter(a), letter(b), letter(c), letter(d)];
    }
    text[(bytes.len() as u64 * 4).div_ceil(3) as usize..].fill(b'=');
    out
}

/// Unless it is `strict`, it skips whatever is not a digit.
#[php_function("base64_decode(string $string, bool $strict = false): string|false")]
pub fn decode(text: &[u8], strict: bool) -> Option<Str> {
    let mut out = Str::new();
    out.resize(text.len() / 4 * 3 + 3, 0);
    let bytes = out.make_mut();
    let (mut length, mut group, mut filled, mut padding) = (0, [0; 4], 0, 0);
    for &letter in text {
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
