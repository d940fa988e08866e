//! Validating integers, floats and booleans.

use phpc_core::convert::numeric;
use phpc_core::prelude::*;

use crate::constants::*;
use crate::filter::{Filter, bad_option};

fn trim(mut text: &[u8]) -> &[u8] {
    while let [b' ' | b'\t' | b'\n' | b'\r' | b'\x0b', rest @ ..]
    | [rest @ .., b' ' | b'\t' | b'\n' | b'\r' | b'\x0b'] = text
    {
        text = rest;
    }
    text
}

/// The number, if it is between the options `min_range` and `max_range`.
fn in_range<T: PartialOrd + Into<Value>>(
    ctx: &mut Ctx,
    filter: &Filter,
    number: Option<T>,
    convert: fn(&Value, &mut Ctx) -> Result<T>,
) -> Result<Option<Value>> {
    let mut bound = |name| filter.option(name).map(|bound| convert(&bound, ctx)).transpose();
    let (min, max) = (bound("min_range")?, bound("max_range")?);
    Ok(number
        .filter(|number| !min.is_some_and(|min| *number < min) && !max.is_some_and(|max| *number > max))
        .map(Into::into))
}

/// It may fill all 64 bits, and so be negative.
fn unsigned(digits: &[u8], radix: u32) -> Option<i64> {
    let digits = str::from_utf8(digits).ok().filter(|digits| !digits.starts_with('+'))?;
    u64::from_str_radix(digits, radix).ok().map(u64::cast_signed)
}

pub fn integer(ctx: &mut Ctx, filter: &Filter, text: &Str) -> Result<Option<Value>> {
    let number = match trim(text) {
        b"0" | b"+0" | b"-0" => Some(0),
        [b'0', b'x' | b'X', digits @ ..] if filter.has(FILTER_FLAG_ALLOW_HEX) => unsigned(digits, 16),
        [b'0', b'o' | b'O', digits @ ..] | [b'0', digits @ ..] if filter.has(FILTER_FLAG_ALLOW_OCTAL) => {
            unsigned(digits, 8)
        }
        text @ ([b'1'..=b'9', ..] | [b'+' | b'-', b'1'..=b'9', ..]) => {
            str::from_utf8(text).ok().and_then(|text| text.parse().ok())
        }
        _ => None,
    };
    in_range(ctx, filter, number, Value::to_int)
}

pub fn boolean(_: &mut Ctx, _: &Filter, text: &Str) -> Result<Option<Value>> {
    Ok(match trim(&text.to_lowercase()) {
        b"1" | b"on" | b"yes" | b"true" => Some(true.into()),
        b"" | b"0" | b"no" | b"off" | b"false" => Some(false.into()),
        _ => None,
    })
}

pub fn float(ctx: &mut Ctx, filter: &Filter, text: &Str) -> Result<Option<Value>> {
    let point = filter.character_option(ctx, "decimal")?.unwrap_or(b'.');
    let separators = match filter.option("thousand") {
        Some(Value::Str(separators)) if separators.is_empty() => {
            return Err(bad_option(ctx, "thousand", "must not be empty"));
        }
        Some(Value::Str(separators)) => separators,
        _ => literal!("',."),
    };
    let number = parse_float(trim(text), point, if filter.has(FILTER_FLAG_ALLOW_THOUSAND) { &separators } else { &[] });
    in_range(ctx, filter, number, Value::to_float)
}

fn parse_float(text: &[u8], point: u8, separators: &[u8]) -> Option<f64> {
    let (sign, unsigned) = text.split_at(usize::from(matches!(text, [b'+' | b'-', ..])));
    let (whole, rest) = unsigned
        .split_at(unsigned.iter().position(|byte| [point, b'e', b'E'].contains(byte)).unwrap_or(unsigned.len()));
    let groups: Vec<&[u8]> = whole.split(|byte| separators.contains(byte)).collect();
    if groups.len() > 1 && (!(1..=3).contains(&groups[0].len()) || groups[1..].iter().any(|group| group.len() != 3)) {
        return None;
    }
    let (digits, tail) = (groups.concat(), rest.strip_prefix(&[point]));
    if !digits.iter().all(u8::is_ascii_digit) || tail.unwrap_or(rest).iter().any(numeric::is_space) {
        return None;
    }
    let plain = [sign, &digits, if tail.is_some() { b"." } else { b"" }, tail.unwrap_or(rest)].concat();
    let number = numeric::parse(&plain)?.to_float();
    let has_underflowed = number == 0.0 && plain.iter().any(|digit| matches!(digit, b'1'..=b'9'));
    (number.is_finite() && !has_underflowed).then_some(number)
}
