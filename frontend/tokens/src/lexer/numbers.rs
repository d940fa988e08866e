//! Numeric literals.

use super::Lexeme;
use crate::Kind;

/// The length of a run of digits with single underscores between them.
fn digits(text: &[u8], radix: u32) -> usize {
    let is_digit = |at: usize| text.get(at).is_some_and(|&byte| char::from(byte).is_digit(radix));
    let continues = |at: usize| is_digit(at) || at > 0 && text[at] == b'_' && is_digit(at + 1);
    (0..text.len()).find(|&at| !continues(at)).unwrap_or(text.len())
}

/// An integer in any base. One that is too large is a float.
pub fn integer(text: &[u8]) -> Lexeme {
    let radix = match text {
        [b'0', b'x' | b'X', ..] => 16,
        [b'0', b'b' | b'B', ..] => 2,
        _ => 8,
    };
    let has_prefix =
        matches!(text, [b'0', b'x' | b'X' | b'b' | b'B' | b'o' | b'O', rest @ ..] if digits(rest, radix) > 0);
    let (start, radix, length) = match has_prefix {
        true => (2, radix, 2 + digits(&text[2..], radix)),
        false => (0, if text[0] == b'0' { 8 } else { 10 }, digits(text, 10)),
    };
    let mut values =
        text[start..length].iter().filter(|&&byte| byte != b'_').map_while(|&byte| char::from(byte).to_digit(radix));
    let value = values.try_fold(0_i64, |value, digit| value.checked_mul(radix.into())?.checked_add(digit.into()));
    (if value.is_some() { Kind::T_LNUMBER } else { Kind::T_DNUMBER }, length)
}

/// `text` starts with a digit, or with a point and a digit.
pub fn number(text: &[u8]) -> Lexeme {
    let whole = digits(text, 10);
    let mut length = whole;
    if text.get(length) == Some(&b'.') {
        length += 1 + digits(&text[length + 1..], 10);
    }
    if let [b'e' | b'E', exponent @ ..] = &text[length..] {
        let sign = usize::from(matches!(exponent, [b'+' | b'-', ..]));
        let count = digits(&exponent[sign..], 10);
        length += if count > 0 { 1 + sign + count } else { 0 };
    }
    if length > whole { (Kind::T_DNUMBER, length) } else { integer(text) }
}
