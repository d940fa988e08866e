//! Lengths, parts, trimming and padding.

use phpc_charsets::{Encoding, is_error, next_utf8};
use phpc_core::prelude::*;

use crate::substitution::encode;
use crate::{count_characters, encoding_argument, is_continuation};

const STR_PAD_LEFT: i64 = 0;
const STR_PAD_RIGHT: i64 = 1;
const STR_PAD_BOTH: i64 = 2;

pub fn length(string: &[u8], encoding: &Encoding) -> usize {
    match encoding.fixed_width() {
        Some(width) => string.len() / width,
        None if encoding.is_utf8() && encoding.is_valid(string) => count_characters(string),
        None => encoding.decode(string).len(),
    }
}

/// The bytes of the first `count` characters of UTF-8, and whether those are all valid.
fn utf8_prefix(string: &[u8], mut count: usize) -> (usize, bool) {
    let (mut at, mut is_valid) = (0, true);
    while count > 0 && at < string.len() {
        let (characters, bytes) = match string[at..].first_chunk::<8>() {
            Some(word) if count >= 8 && word.is_ascii() => (8, 8),
            _ => {
                let (point, length) = next_utf8(&string[at..]);
                is_valid &= !is_error(point);
                (1, length)
            }
        };
        (count, at) = (count - characters, at + bytes);
    }
    (at, is_valid)
}

pub fn substring(string: &[u8], start: usize, count: usize, encoding: &'static Encoding) -> Str {
    if let Some(width) = encoding.fixed_width() {
        let rest = string.get(start.saturating_mul(width)..).unwrap_or_default();
        return rest[..rest.len().min(count.saturating_mul(width))].into();
    }
    if encoding.is_utf8() {
        let rest = &string[utf8_prefix(string, start).0..];
        return match utf8_prefix(rest, count) {
            (end, true) => rest[..end].into(),
            (end, false) => encode(encoding, &encoding.decode(&rest[..end])),
        };
    }
    let points = encoding.decode(string);
    let rest = points.get(start..).unwrap_or_default();
    encode(encoding, &rest[..rest.len().min(count)])
}

pub fn saturated(number: u64) -> usize {
    number.try_into().unwrap_or(usize::MAX)
}

/// The start and the count that PHP's offset and length mean. A negative one counts back from `total`.
fn range(offset: i64, length: Option<i64>, total: usize) -> (usize, usize) {
    let resolve = |number: i64, end: usize| match saturated(number.unsigned_abs()) {
        back if number < 0 => end.saturating_sub(back),
        forward => forward,
    };
    let start = resolve(offset, total);
    (start, length.map_or(usize::MAX, |length| resolve(length, total.saturating_sub(start))))
}

#[php_function("mb_strlen(string $string, ?string $encoding = null): int")]
fn mb_strlen(ctx: &mut Ctx, string: &[u8], encoding: Option<&Str>) -> Result<usize> {
    Ok(length(string, encoding_argument(ctx, 2, encoding)?))
}

#[php_function("mb_substr(string $string, int $start, ?int $length = null, ?string $encoding = null): string")]
fn mb_substr(ctx: &mut Ctx, string: &[u8], start: i64, count: Option<i64>, encoding: Option<&Str>) -> Result<Str> {
    if let Some(index) = [Some(start), count].iter().position(|&number| number == Some(i64::MIN)) {
        return Err(ctx.argument_value_error(index + 2, text!("must be between {} and {}", i64::MIN + 1, i64::MAX)));
    }
    let encoding = encoding_argument(ctx, 4, encoding)?;
    let counts_back = start < 0 || count.is_some_and(i64::is_negative);
    let (start, count) = range(start, count, if counts_back { length(string, encoding) } else { 0 });
    Ok(substring(string, start, count, encoding))
}

/// The last boundary between characters that is not past `limit`.
fn boundary(string: &[u8], limit: usize, encoding: &Encoding) -> usize {
    if limit >= string.len() {
        return string.len()
            - string.len()
                % if encoding.is_unicode() && !encoding.is_utf8() { encoding.fixed_width().unwrap_or(2) } else { 1 };
    }
    if encoding.is_utf8() {
        return string[..=limit].iter().rposition(|&byte| !is_continuation(byte)).unwrap_or(0);
    }
    let next = |&at: &usize| Some(at + encoding.character_length(&string[at..])?).filter(|&next| next <= limit);
    std::iter::successors(Some(0), next).last().unwrap_or(0)
}

#[php_function("mb_strcut(string $string, int $start, ?int $length = null, ?string $encoding = null): string")]
fn mb_strcut(ctx: &mut Ctx, string: &[u8], start: i64, count: Option<i64>, encoding: Option<&Str>) -> Result<Str> {
    let encoding = encoding_argument(ctx, 4, encoding)?;
    let (start, count) = range(start, count, string.len());
    if start > string.len() {
        return Ok(Str::new());
    }
    let is_clamped = encoding.is_unicode() && !encoding.is_utf8() || encoding.name.starts_with("GB18030");
    let count = if is_clamped { count.min(string.len() - start) } else { count };
    if !encoding.has_state() || encoding.fixed_width().is_some() {
        let rest = &string[boundary(string, start, encoding)..];
        return Ok(rest[..boundary(rest, count, encoding)].into());
    }
    let skipped = encoding.decode(&string[..start]).into_iter().filter(|&point| !is_error(point)).count();
    let points = encoding.decode(string);
    let rest = points.get(skipped..).unwrap_or_default();
    let counts: Vec<_> = (1..=rest.len()).collect();
    Ok(encode(encoding, &rest[..counts.partition_point(|&taken| encode(encoding, &rest[..taken]).len() <= count)]))
}

#[php_function("mb_str_split(string $string, int $length = 1, ?string $encoding = null): array")]
fn mb_str_split(ctx: &mut Ctx, mut string: &[u8], count: i64, encoding: Option<&Str>) -> Result<Array> {
    let count = match count {
        ..=0 => return Err(ctx.argument_value_error(2, "must be greater than 0")),
        0x4000_0000.. => return Err(ctx.argument_value_error(2, "is too large")),
        _ => count as usize,
    };
    let encoding = encoding_argument(ctx, 3, encoding)?;
    let is_utf16 = encoding.is_unicode() && !encoding.is_utf8();
    if encoding.fixed_width().is_none() && (encoding.has_state() || is_utf16 || encoding.name.starts_with("GB18030")) {
        return Ok(encoding.decode(string).chunks(count).map(|points| Value::from(encode(encoding, points))).collect());
    }
    let mut parts = Array::new();
    while !string.is_empty() {
        let next =
            |&at: &usize| (at < string.len()).then(|| at + encoding.character_length(&string[at..]).unwrap_or(1));
        let end = std::iter::successors(Some(0), next).nth(count).map_or(string.len(), |end| end.min(string.len()));
        parts.push(Str::from(&string[..end]));
        string = &string[end..];
    }
    Ok(parts)
}

fn is_trimmed_by_default(point: u32) -> bool {
    point == 0 || point == 0x180E || char::from_u32(point).is_some_and(char::is_whitespace)
}

fn trim(
    ctx: &mut Ctx,
    string: &Str,
    characters: Option<&[u8]>,
    encoding: Option<&Str>,
    ends: (bool, bool),
) -> Result<Str> {
    let encoding = encoding_argument(ctx, 3, encoding)?;
    let mut characters = characters.map(|characters| encoding.decode(characters));
    characters.iter_mut().for_each(|characters| characters.sort_unstable());
    let is_trimmed = |point: &&u32| {
        characters.as_ref().map_or(is_trimmed_by_default(**point), |set| set.binary_search(point).is_ok())
    };
    let points = encoding.decode(string);
    let start = if ends.0 { points.iter().take_while(is_trimmed).count() } else { 0 };
    let count =
        points.len() - start - if ends.1 { points[start..].iter().rev().take_while(is_trimmed).count() } else { 0 };
    Ok(if count == points.len() { string.clone() } else { substring(string, start, count, encoding) })
}

#[php_function("mb_trim(string $string, ?string $characters = null, ?string $encoding = null): string")]
fn mb_trim(ctx: &mut Ctx, string: &Str, characters: Option<&[u8]>, encoding: Option<&Str>) -> Result<Str> {
    trim(ctx, string, characters, encoding, (true, true))
}

#[php_function("mb_ltrim(string $string, ?string $characters = null, ?string $encoding = null): string")]
fn mb_ltrim(ctx: &mut Ctx, string: &Str, characters: Option<&[u8]>, encoding: Option<&Str>) -> Result<Str> {
    trim(ctx, string, characters, encoding, (true, false))
}

#[php_function("mb_rtrim(string $string, ?string $characters = null, ?string $encoding = null): string")]
fn mb_rtrim(ctx: &mut Ctx, string: &Str, characters: Option<&[u8]>, encoding: Option<&Str>) -> Result<Str> {
    trim(ctx, string, characters, encoding, (false, true))
}

#[php_function(
    "mb_str_pad(string $string, int $length, string $pad_string = \" \", int $pad_type = STR_PAD_RIGHT, ?string $encoding = null): string"
)]
fn mb_str_pad(ctx: &mut Ctx, string: &Str, wanted: i64, pad: &[u8], side: i64, encoding: Option<&Str>) -> Result<Str> {
    let encoding = encoding_argument(ctx, 5, encoding)?;
    let missing = wanted.saturating_sub(length(string, encoding) as i64).max(0) as u64;
    let pad_length = length(pad, encoding) as u64;
    let before = match side {
        _ if missing == 0 => return Ok(string.clone()),
        _ if pad_length == 0 => return Err(ctx.argument_value_error(3, "must not be empty")),
        STR_PAD_LEFT => missing,
        STR_PAD_RIGHT => 0,
        STR_PAD_BOTH => missing / 2,
        _ => return Err(ctx.argument_value_error(4, "must be STR_PAD_LEFT, STR_PAD_RIGHT, or STR_PAD_BOTH")),
    };
    let size = (missing / pad_length).checked_mul(pad.len() as u64).ok_or_else(|| ctx.error("String size overflow"))?;
    let mut padded = Str::with_size(size.saturating_add(string.len() as u64));
    for (count, then) in [(before, &string[..]), (missing - before, b"")] {
        (0..count / pad_length).for_each(|_| padded.push_bytes(pad));
        padded.push_bytes(&substring(pad, 0, (count % pad_length) as usize, encoding));
        padded.push_bytes(then);
    }
    Ok(padded)
}
