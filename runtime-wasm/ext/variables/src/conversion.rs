//! Conversions between types.

use phpc_core::convert::numeric;
use phpc_core::prelude::*;

#[php_function("boolval(mixed $value): bool")]
fn boolval(ctx: &mut Ctx, value: &Value) -> Result<bool> {
    value.cast_to_bool(ctx)
}

#[php_function("floatval(mixed $value): float", alias = "doubleval")]
fn floatval(ctx: &mut Ctx, value: &Value) -> Result<f64> {
    value.to_float(ctx)
}

#[php_function("strval(mixed $value): string")]
fn strval(ctx: &mut Ctx, value: &Value) -> Result<Str> {
    value.to_str(ctx)
}

#[php_function("intval(mixed $value, int $base = 10): int")]
fn intval(ctx: &mut Ctx, value: &Value, base: i64) -> Result<i64> {
    match value {
        Value::Str(string) if base != 10 => Ok(parse_in_base(string, base as i32)),
        _ => value.to_int(ctx),
    }
}

fn split_sign(text: &[u8]) -> (Option<i64>, &[u8]) {
    match &text[text.iter().take_while(|byte| numeric::is_space(byte)).count()..] {
        [b'-', rest @ ..] => (Some(-1), rest),
        [b'+', rest @ ..] => (Some(1), rest),
        rest => (None, rest),
    }
}

/// As C's `strtol`, with the prefix `0b` too. Base 0 goes by the prefix.
fn parse_in_base(text: &[u8], base: i32) -> i64 {
    let (mut sign, text) = split_sign(text);
    let (base, digits) = match (base, text) {
        (0 | 16, [b'0', b'x' | b'X', digits @ ..]) => (16, digits),
        // PHP cuts this prefix out before it calls `strtol`, so the sign may follow it.
        (0 | 2, [b'0', b'b' | b'B', rest @ ..]) if sign.is_none() => {
            let digits;
            (sign, digits) = split_sign(rest);
            (2, digits)
        }
        (0 | 2, [b'0', b'b' | b'B', digits @ ..]) => (2, digits),
        (0 | 8, [b'0', digits @ ..]) => (8, digits),
        (0, _) => (10, text),
        (2..=36, _) => (base as u32, text),
        _ => return 0,
    };
    let sign = sign.unwrap_or(1);
    let digits = digits.iter().map_while(|&digit| char::from(digit).to_digit(base));
    digits.fold(0, |number: i64, digit| number.saturating_mul(base.into()).saturating_add(sign * i64::from(digit)))
}

#[php_function("settype(mixed &$var, string $type): bool")]
fn settype(ctx: &mut Ctx, variable: &Ref, name: &Str) -> Result<bool> {
    let value = variable.get();
    let converted: Value = match &*name.to_lowercase() {
        b"integer" | b"int" => value.to_int(ctx)?.into(),
        b"float" | b"double" => value.to_float(ctx)?.into(),
        b"string" => match value.to_str(ctx) {
            Ok(string) => string.into(),
            Err(thrown) => return variable.assign(ctx, Str::new()).and(Err(thrown)),
        },
        b"array" => value.to_array(ctx)?.into(),
        b"object" => {
            let object = value.to_object(ctx)?;
            // PHP reads the variable after its warning about NAN, whose handler may have changed it.
            if value.as_float().is_some() {
                object.set_dynamic(literal!("scalar"), variable.get());
            }
            object.into()
        }
        b"bool" | b"boolean" => value.cast_to_bool(ctx)?.into(),
        b"null" if value.as_float().is_some_and(f64::is_nan) => {
            phpc_core::convert::float::warn_nan(ctx, "null")?.into()
        }
        b"null" => Value::Null,
        b"resource" => return Err(ctx.value_error("Cannot convert to resource type")),
        _ => return Err(ctx.argument_value_error(2, "must be a valid type")),
    };
    variable.assign(ctx, converted).map(|()| true)
}
