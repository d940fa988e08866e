//! Parts of a string by offset and length.

use std::ops::Range;

use phpc_core::prelude::*;

/// What an offset and a length select from `size` bytes. Negative ones count from the end, and both are clamped.
#[inline]
pub fn range(size: usize, offset: i64, length: Option<i64>) -> Range<usize> {
    let clamp = |size: usize, at: i64| (if at < 0 { at + size as i64 } else { at }).clamp(0, size as i64) as usize;
    let start = clamp(size, offset);
    start..length.map_or(size, |length| start + clamp(size - start, length))
}

/// A part of a string, which is shared if it is the whole.
#[inline]
pub fn part(string: &Str, range: Range<usize>) -> Str {
    if range.len() == string.len() { string.clone() } else { string[range].into() }
}

#[php_function("substr(string $string, int $offset, ?int $length = null): string")]
fn substr(string: &Str, offset: i64, length: Option<i64>) -> Str {
    part(string, range(string.len(), offset, length))
}

fn splice(string: &[u8], replacement: &[u8], offset: i64, length: Option<i64>) -> Str {
    let Range { start, end } = range(string.len(), offset, length);
    Str::concat(&[&string[..start], replacement, &string[end..]])
}

/// The elements of an array, or else the value without end.
fn each(value: &Value) -> impl Iterator<Item = &Value> {
    let elements = value.as_array().into_iter().flat_map(Array::values);
    elements.chain(value.as_array().is_none().then_some(value).into_iter().cycle())
}

#[php_function(
    "substr_replace(array|string $string, array|string $replace, array|int $offset, array|int|null $length = null): array|string"
)]
fn substr_replace(ctx: &mut Ctx, string: &Value, replace: &Value, offset: &Value, length: &Value) -> Result<Value> {
    let (mut replacements, mut offsets) = (each(replace), each(offset));
    let mut lengths = each(length);
    let mut next = |ctx: &mut Ctx, subject: &Value| {
        let subject = subject.to_str(ctx)?;
        let offset = offsets.next().map_or(Ok(0), |offset| offset.to_int(ctx))?;
        let length =
            if length.is_null() { None } else { lengths.next().map(|length| length.to_int(ctx)).transpose()? };
        let replacement = replacements.next().map_or(Ok(Str::new()), |replacement| replacement.to_str(ctx))?;
        Ok(Value::Str(splice(&subject, &replacement, offset, length)))
    };
    if let Value::Array(strings) = string {
        let replaced = strings.iter().map(|(key, subject)| Ok((key, next(ctx, subject)?)));
        return replaced.collect::<Result<Array>>().map(Value::Array);
    }
    match [offset, length].iter().position(|argument| argument.as_array().is_some()) {
        Some(index) => Err(ctx.argument_type_error(3 + index, "cannot be an array when working on a single string")),
        None => next(ctx, string),
    }
}
