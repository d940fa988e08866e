//! Joining, repeating and padding.

use phpc_core::prelude::*;

php_constants! {
    const STR_PAD_LEFT: i64 = 0;
    const STR_PAD_RIGHT: i64 = 1;
    const STR_PAD_BOTH: i64 = 2;
}

#[php_function("implode(array|string $separator, ?array $array = null): string", alias = "join")]
fn implode(ctx: &mut Ctx, separator: &Value, array: Option<&Array>) -> Result<Str> {
    match (separator, array) {
        (Value::Str(separator), Some(array)) => join(ctx, separator, array),
        (Value::Array(array), None) => join(ctx, b"", array),
        (_, Some(_)) => Err(ctx.argument_must_be(1, "of type string", separator)),
        (_, None) => Err(ctx.type_error(text!(
            "{}(): If argument #1 ($separator) is of type string, argument #2 ($array) must be of type array, null given",
            ctx.builtin_name()
        ))),
    }
}

fn join(ctx: &mut Ctx, separator: &[u8], array: &Array) -> Result<Str> {
    /// A guess at the length of an element that is not a string.
    const NUMBER_LENGTH: usize = 4;
    match array.values().next() {
        None => return Ok(Str::new()),
        Some(only) if array.len() == 1 => return only.to_str(ctx),
        Some(_) => {}
    }
    let lengths = array.values().map(|value| value.as_str().map_or(NUMBER_LENGTH, |string| string.len()));
    let size = lengths.map(|length| (length + separator.len()) as u64).sum::<u64>() - separator.len() as u64;
    let mut out = Str::with_size(size);
    for (index, value) in array.values().enumerate() {
        match separator {
            _ if index == 0 => {}
            [] => {}
            [byte] => out.push(*byte),
            _ => out.push_bytes(separator),
        }
        match value {
            Value::Str(string) => out.push_bytes(string),
            Value::Int(number) => out.append(number),
            _ => out.push_bytes(&value.to_str(ctx)?),
        }
    }
    Ok(out)
}

/// Appends `length` bytes of `pattern` repeated, doubling what is there so that short patterns copy quickly.
fn push_cycled(out: &mut Str, pattern: &[u8], length: usize) {
    if pattern.len() > 1 && length / 16 < pattern.len() {
        return (0..length)
            .step_by(pattern.len())
            .for_each(|at| out.push_bytes(&pattern[..pattern.len().min(length - at)]));
    }
    let start = out.len();
    out.resize(start + length, pattern[0]);
    if pattern.len() > 1 {
        let area = &mut out.make_mut()[start..];
        let mut filled = pattern.len().min(length);
        area[..filled].copy_from_slice(&pattern[..filled]);
        while filled < length {
            let count = filled.min(length - filled);
            area.copy_within(..count, filled);
            filled += count;
        }
    }
}

#[php_function("str_repeat(string $string, int $times): string")]
fn str_repeat(ctx: &mut Ctx, string: &[u8], times: i64) -> Result<Str> {
    if times < 0 {
        return Err(ctx.argument_value_error(2, "must be greater than or equal to 0"));
    }
    let Some(size) = (string.len() as u64).checked_mul(times as u64).filter(|&size| size <= u64::MAX - 32) else {
        ctx.fatal(text!("Possible integer overflow in memory allocation ({} * {} + 32)", string.len(), times))
    };
    if size == 0 {
        return Ok(Str::new());
    }
    let mut out = Str::with_size(size);
    push_cycled(&mut out, string, size as usize);
    Ok(out)
}

#[php_function(
    "str_pad(string $string, int $length, string $pad_string = \" \", int $pad_type = STR_PAD_RIGHT): string"
)]
fn str_pad(ctx: &mut Ctx, string: &Str, length: i64, pad_string: &[u8], pad_type: i64) -> Result<Str> {
    if length <= string.len() as i64 {
        return Ok(string.clone());
    }
    if pad_string.is_empty() {
        return Err(ctx.argument_value_error(3, "must not be empty"));
    }
    if !(STR_PAD_LEFT..=STR_PAD_BOTH).contains(&pad_type) {
        return Err(ctx.argument_value_error(4, "must be STR_PAD_LEFT, STR_PAD_RIGHT, or STR_PAD_BOTH"));
    }
    let mut out = Str::with_size(length as u64);
    let padding = length as usize - string.len();
    let left = match pad_type {
        STR_PAD_LEFT => padding,
        STR_PAD_RIGHT => 0,
        _ => padding / 2,
    };
    push_cycled(&mut out, pad_string, left);
    out.push_bytes(string);
    push_cycled(&mut out, pad_string, padding - left);
    Ok(out)
}

#[php_function("strrev(string $string): string")]
fn strrev(mut string: Str) -> Str {
    string.make_mut().reverse();
    string
}
