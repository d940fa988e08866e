//! Numbers written in other bases.

use phpc_core::convert::numeric::{Number, is_space};
use phpc_core::prelude::*;

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

/// The number goes on as a float once it is too large for an integer.
fn parse(ctx: &mut Ctx, text: &[u8], base: u32) -> Result<Number> {
    let start = text.iter().take_while(|byte| is_space(byte)).count();
    let end = text.iter().rposition(|byte| !is_space(byte)).map_or(start, |last| last + 1);
    let digits = match (base, &text[start..end]) {
        (16, [b'0', b'x' | b'X', digits @ ..])
        | (8, [b'0', b'o' | b'O', digits @ ..])
        | (2, [b'0', b'b' | b'B', digits @ ..]) => digits,
        (_, digits) => digits,
    };
    let value_of = |digit: &u8| char::from(*digit).to_digit(base);
    if digits.iter().any(|digit| value_of(digit).is_none()) {
        ctx.deprecated("Invalid characters passed for attempted conversion, these have been ignored")?;
    }
    Ok(digits.iter().filter_map(value_of).fold(Number::Int(0), |number, digit| {
        let exact = match number {
            Number::Int(number) => number.checked_mul(base.into()).and_then(|number| number.checked_add(digit.into())),
            Number::Float(_) => None,
        };
        exact.map_or(Number::Float(number.to_float() * f64::from(base) + f64::from(digit)), Number::Int)
    }))
}

#[inline]
fn write_unsigned(number: i64, base: u64) -> Str {
    let (mut buffer, mut rest) = ([0; u64::BITS as usize], number as u64);
    let mut start = buffer.len();
    while rest != 0 || start == buffer.len() {
        start -= 1;
        (buffer[start], rest) = (DIGITS[(rest % base) as usize], rest / base);
    }
    buffer[start..].into()
}

fn write_float(number: f64, base: f64) -> Str {
    let quotients = std::iter::successors(Some(number), |rest| Some((rest / base).floor()).filter(|&rest| rest >= 1.0));
    let mut digits: Str = quotients.map(|rest| DIGITS[(rest % base) as usize]).collect();
    digits.make_mut().reverse();
    digits
}

#[php_function("bindec(string $binary_string): int|float")]
fn bindec(ctx: &mut Ctx, text: &[u8]) -> Result<Value> {
    parse(ctx, text, 2).map(Value::from)
}

#[php_function("octdec(string $octal_string): int|float")]
fn octdec(ctx: &mut Ctx, text: &[u8]) -> Result<Value> {
    parse(ctx, text, 8).map(Value::from)
}

#[php_function("hexdec(string $hex_string): int|float")]
fn hexdec(ctx: &mut Ctx, text: &[u8]) -> Result<Value> {
    parse(ctx, text, 16).map(Value::from)
}

#[php_function("decbin(int $num): string")]
fn decbin(number: i64) -> Str {
    write_unsigned(number, 2)
}

#[php_function("decoct(int $num): string")]
fn decoct(number: i64) -> Str {
    write_unsigned(number, 8)
}

#[php_function("dechex(int $num): string")]
fn dechex(number: i64) -> Str {
    write_unsigned(number, 16)
}

#[php_function("base_convert(string $num, int $from_base, int $to_base): string")]
fn base_convert(ctx: &mut Ctx, text: &[u8], from: i64, to: i64) -> Result<Str> {
    if let Some(index) = [from, to].iter().position(|base| !(2..=36).contains(base)) {
        return Err(ctx.argument_value_error(index + 2, "must be between 2 and 36 (inclusive)"));
    }
    match parse(ctx, text, from as u32)? {
        Number::Int(number) => Ok(write_unsigned(number, to as u64)),
        Number::Float(f64::INFINITY) => {
            Err(ctx.throw(&VALUE_ERROR, text!("An infinite value cannot be converted to base {}", to)))
        }
        Number::Float(number) => Ok(write_float(number, to as f64)),
    }
}
