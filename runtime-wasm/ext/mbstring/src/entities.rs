//! Numeric character references, for the ranges of characters that a map gives.

use phpc_core::prelude::*;

use crate::encoding_argument;
use crate::substitution::encode;

/// The first and the last character of a range, what is added to each, and a mask.
type Range = [u32; 4];

fn read_map(ctx: &mut Ctx, map: &Array) -> Result<Vec<Range>> {
    if !map.len().is_multiple_of(4) {
        return Err(ctx.argument_value_error(2, "must have a multiple of 4 elements"));
    }
    let mut numbers = Vec::new();
    for value in map.values() {
        let number = match value.to_plain() {
            Value::Str(text) if phpc_core::convert::numeric::prefix(&text).is_none() => None,
            Value::Array(_) | Value::Object(_) | Value::Resource(_) => None,
            scalar => Some(scalar.to_int(ctx)? as u32),
        };
        numbers.push(number.ok_or_else(|| ctx.argument_value_error(2, "must only be composed of values of type int"))?);
    }
    Ok(numbers.as_chunks().0.to_vec())
}

#[php_function(
    "mb_encode_numericentity(string $string, array $map, ?string $encoding = null, bool $hex = false): string"
)]
fn mb_encode_numericentity(
    ctx: &mut Ctx,
    string: &[u8],
    map: &Array,
    encoding: Option<&Str>,
    hex: bool,
) -> Result<Str> {
    let (encoding, map, mut output) = (encoding_argument(ctx, 3, encoding)?, read_map(ctx, map)?, Vec::new());
    for point in encoding.decode(string) {
        let range = map.iter().find(|&&[first, last, ..]| (first..=last).contains(&point));
        match range.map(|&[_, _, offset, mask]| point.wrapping_add(offset) & mask) {
            Some(number) if hex => output.extend(format!("&#x{number:X};").bytes().map(u32::from)),
            Some(number) => output.extend(format!("&#{number};").bytes().map(u32::from)),
            None => output.push(point),
        }
    }
    Ok(encode(encoding, &output))
}

/// The number that `points` start with a reference to, and the length of that. The `;` is optional.
fn reference(points: &[u32]) -> Option<(u32, usize)> {
    let after = points.strip_prefix(&['&'.into(), '#'.into()])?;
    let (radix, start, most_digits) = if after.first() == Some(&'x'.into()) { (16, 3, 8) } else { (10, 2, 10) };
    let digits = points[start..].iter().map_while(|&point| char::from_u32(point)?.to_digit(radix));
    let count = Some(digits.clone().count()).filter(|count| (1..=most_digits).contains(count))?;
    let number = digits.fold(0, |number, digit| number * u64::from(radix) + u64::from(digit));
    Some((number.try_into().ok()?, start + count + usize::from(points.get(start + count) == Some(&';'.into()))))
}

#[php_function("mb_decode_numericentity(string $string, array $map, ?string $encoding = null): string")]
fn mb_decode_numericentity(ctx: &mut Ctx, string: &[u8], map: &Array, encoding: Option<&Str>) -> Result<Str> {
    let (encoding, map, mut output) = (encoding_argument(ctx, 3, encoding)?, read_map(ctx, map)?, Vec::new());
    let unmap = |(number, length): (u32, usize)| {
        let in_range = |&[first, last, offset, _]: &Range| {
            Some(number.wrapping_sub(offset)).filter(|point| (first..=last).contains(point))
        };
        Some((map.iter().find_map(in_range)?, length))
    };
    let points = encoding.decode(string);
    let mut rest = &points[..];
    while let Some(&first) = rest.first() {
        let (point, length) = reference(rest).and_then(unmap).unwrap_or((first, 1));
        output.push(point);
        rest = &rest[length..];
    }
    Ok(encode(encoding, &output))
}
