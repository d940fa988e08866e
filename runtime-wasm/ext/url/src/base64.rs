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
    let letters = |group: &[u8]| split_group(group).map(|digit| ALPHABET[usize::from(digit & 63)]);
    let ((groups, rest), quads) = (bytes.as_chunks::<3>(), text.as_chunks_mut().0);
    quads.iter_mut().zip(groups).for_each(|(quad, group)| *quad = letters(group));
    if let Some(last) = quads.get_mut(groups.len()) {
        *last = letters(rest);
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
    let mut rest = text;
    loop {
        while let (0, Some((letters, after))) = (filled + padding, rest.split_first_chunk())
            && let digits = letters.map(|letter| DIGITS[usize::from(letter)])
            && u32::from_le_bytes(digits) & 0x8080_8080 == 0
        {
            bytes[length..length + 3].copy_from_slice(&join_group(digits));
            (length, rest) = (length + 3, after);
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
