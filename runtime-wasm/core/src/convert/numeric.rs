//! Numeric strings.

use super::float;
use crate::Value;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Int(i64),
    Float(f64),
}

impl Number {
    #[inline]
    pub fn of(value: &Value) -> Option<Self> {
        match *value {
            Value::Int(number) => Some(Self::Int(number)),
            Value::Float(number) => Some(Self::Float(number)),
            _ => None,
        }
    }

    #[inline]
    pub fn to_float(self) -> f64 {
        match self {
            Self::Int(number) => number as f64,
            Self::Float(number) => number,
        }
    }
}

impl From<Number> for Value {
    #[inline]
    fn from(number: Number) -> Self {
        match number {
            Number::Int(number) => Self::Int(number),
            Number::Float(number) => Self::Float(number),
        }
    }
}

/// The white space that may surround a number.
pub fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// The text of the number that a string starts with, whether it is written as an integer, and what follows it.
fn scan(bytes: &[u8]) -> Option<(&[u8], bool, &[u8])> {
    let bytes = &bytes[bytes.iter().position(|byte| !is_space(byte))?..];
    let past_digits = |from: usize| from + bytes[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let past_sign = |from: usize| from + usize::from(matches!(bytes.get(from), Some(b'+' | b'-')));
    let start = past_sign(0);
    if !matches!(bytes[start..], [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]) {
        return None;
    }
    let integer_end = past_digits(start);
    let mut end = if bytes.get(integer_end) == Some(&b'.') { past_digits(integer_end + 1) } else { integer_end };
    if matches!(bytes.get(end), Some(b'e' | b'E')) && bytes.get(past_sign(end + 1)).is_some_and(u8::is_ascii_digit) {
        end = past_digits(past_sign(end + 1));
    }
    Some((&bytes[..end], end == integer_end, &bytes[end..]))
}

fn parse_scanned<T: std::str::FromStr>(text: &[u8]) -> Option<T> {
    // SAFETY: `scan` takes only ASCII.
    unsafe { str::from_utf8_unchecked(text) }.parse().ok()
}

/// The number that a string starts with, and whether that is all of it.
#[inline(never)]
pub fn prefix(bytes: &[u8]) -> Option<(Number, bool)> {
    let (text, is_integer, rest) = scan(bytes)?;
    let number = match is_integer.then(|| parse_scanned(text)).flatten() {
        // PHP's test for overflow takes in what follows the digits.
        Some(integer) if integer != i64::MIN || rest.first().is_none_or(|&byte| byte == 0) => Number::Int(integer),
        _ => Number::Float(parse_scanned(text)?),
    };
    Some((number, rest.iter().all(is_space)))
}

/// The number, if the whole string is numeric.
#[inline]
pub fn parse(bytes: &[u8]) -> Option<Number> {
    if *bytes.first()? > b'9' {
        return None;
    }
    prefix(bytes).and_then(|(number, is_whole)| is_whole.then_some(number))
}

/// For a numeric string that parses as a float: whether it is written as an integer, and so has overflowed.
pub(crate) fn is_written_as_integer(bytes: &[u8]) -> bool {
    scan(bytes).is_some_and(|(_, is_integer, _)| is_integer)
}

/// `(int) $string`.
pub fn to_int(bytes: &[u8]) -> i64 {
    match prefix(bytes) {
        Some((Number::Int(number), _)) => number,
        Some((Number::Float(number), _)) => float::saturate_to_int(number),
        None => 0,
    }
}

/// `(float) $string`.
pub fn to_float(bytes: &[u8]) -> f64 {
    scan(bytes).and_then(|(text, ..)| parse_scanned(text)).unwrap_or(0.0)
}
