//! The `bc*` functions, which take and give strings.

use phpc_core::convert::rounding::Rounding;
use phpc_core::ini;
use phpc_core::prelude::*;
use phpc_math::rounding_of;

use crate::decimal::Decimal;

pub const SCALES: std::ops::RangeInclusive<i64> = 0..=i32::MAX as i64;

ini_settings! {
    static SCALE = "bcmath.scale", "0", extension = "bcmath", on_change = is_scale;
}

fn is_scale(_: &mut Ctx, setting: &Str) -> Result<bool> {
    Ok(SCALES.contains(&ini::leading_int(setting)))
}

pub fn checked_scale(ctx: &mut Ctx, argument: usize, scale: Option<i64>) -> Result<Option<u64>> {
    if scale.is_some_and(|scale| !SCALES.contains(&scale)) {
        return Err(ctx.argument_value_error(argument, text!("must be between 0 and {}", SCALES.end())));
    }
    Ok(scale.map(|scale| scale as u64))
}

pub fn parse(ctx: &mut Ctx, argument: usize, text: &[u8]) -> Result<Decimal> {
    Decimal::parse(text).ok_or_else(|| ctx.argument_value_error(argument, "is not well-formed"))
}

pub fn checked_places(ctx: &mut Ctx, argument: usize, places: i64) -> Result<i64> {
    if places > *SCALES.end() {
        return Err(ctx.argument_value_error(argument, text!("must be between {} and {}", i64::MIN, SCALES.end())));
    }
    Ok(places)
}

/// The numbers that are the first arguments, and the scale that follows them.
fn arguments<const N: usize>(ctx: &mut Ctx, texts: [&[u8]; N], scale: Option<i64>) -> Result<([Decimal; N], u64)> {
    let scale = checked_scale(ctx, N + 1, scale)?.unwrap_or(SCALE.int() as u64);
    let mut numbers = [0; N].map(Decimal::from);
    for (index, text) in texts.iter().enumerate() {
        numbers[index] = parse(ctx, index + 1, text)?;
    }
    Ok((numbers, scale))
}

#[php_function("bcscale(?int $scale = null): int")]
fn bcscale(ctx: &mut Ctx, scale: Option<i64>) -> Result<i64> {
    let old = SCALE.int();
    if let Some(scale) = checked_scale(ctx, 1, scale)? {
        SCALE.set(ctx, text!("{}", scale))?;
    }
    Ok(old)
}

#[php_function("bcadd(string $num1, string $num2, ?int $scale = null): string")]
fn bcadd(ctx: &mut Ctx, left: &[u8], right: &[u8], scale: Option<i64>) -> Result<Str> {
    let ([left, right], scale) = arguments(ctx, [left, right], scale)?;
    Ok(left.plus(&right).rescaled(scale).to_str())
}

#[php_function("bcsub(string $num1, string $num2, ?int $scale = null): string")]
fn bcsub(ctx: &mut Ctx, left: &[u8], right: &[u8], scale: Option<i64>) -> Result<Str> {
    let ([left, right], scale) = arguments(ctx, [left, right], scale)?;
    Ok(left.minus(&right).rescaled(scale).to_str())
}

#[php_function("bcmul(string $num1, string $num2, ?int $scale = null): string")]
fn bcmul(ctx: &mut Ctx, left: &[u8], right: &[u8], scale: Option<i64>) -> Result<Str> {
    let ([left, right], scale) = arguments(ctx, [left, right], scale)?;
    Ok(left.times(&right).rescaled(scale).to_str())
}

#[php_function("bcdiv(string $num1, string $num2, ?int $scale = null): string")]
fn bcdiv(ctx: &mut Ctx, left: &[u8], right: &[u8], scale: Option<i64>) -> Result<Str> {
    let ([left, right], scale) = arguments(ctx, [left, right], scale)?;
    Ok(left.quotient(ctx, &right, scale)?.to_str())
}

#[php_function("bcmod(string $num1, string $num2, ?int $scale = null): string")]
fn bcmod(ctx: &mut Ctx, left: &[u8], right: &[u8], scale: Option<i64>) -> Result<Str> {
    let ([left, right], scale) = arguments(ctx, [left, right], scale)?;
    Ok(left.remainder(ctx, &right)?.rescaled(scale).to_str())
}

#[php_function("bcdivmod(string $num1, string $num2, ?int $scale = null): array")]
fn bcdivmod(ctx: &mut Ctx, left: &[u8], right: &[u8], scale: Option<i64>) -> Result<Array> {
    let ([left, right], scale) = arguments(ctx, [left, right], scale)?;
    let parts = [left.quotient(ctx, &right, 0)?, left.remainder(ctx, &right)?.rescaled(scale)];
    Ok(parts.iter().map(|part| Value::Str(part.to_str())).collect())
}

#[php_function("bcpowmod(string $num, string $exponent, string $modulus, ?int $scale = null): string")]
fn bcpowmod(ctx: &mut Ctx, base: &[u8], exponent: &[u8], modulus: &[u8], scale: Option<i64>) -> Result<Str> {
    let ([base, exponent, modulus], scale) = arguments(ctx, [base, exponent, modulus], scale)?;
    let base = base.to_integer().ok_or_else(|| ctx.argument_value_error(1, "cannot have a fractional part"))?;
    Ok(Decimal::modular_power(ctx, &base, &exponent, &modulus, 2)?.rescaled(scale).to_str())
}

#[php_function("bcpow(string $num, string $exponent, ?int $scale = null): string")]
fn bcpow(ctx: &mut Ctx, base: &[u8], exponent: &[u8], scale: Option<i64>) -> Result<Str> {
    let ([base, exponent], scale) = arguments(ctx, [base, exponent], scale)?;
    let exponent = exponent.to_exponent().map_err(|fault| ctx.argument_value_error(2, fault))?;
    Ok(base.power(ctx, exponent, scale)?.rescaled(scale).to_str())
}

#[php_function("bcsqrt(string $num, ?int $scale = null): string")]
fn bcsqrt(ctx: &mut Ctx, number: &[u8], scale: Option<i64>) -> Result<Str> {
    let ([number], scale) = arguments(ctx, [number], scale)?;
    Ok(number
        .square_root(scale)
        .ok_or_else(|| ctx.argument_value_error(1, "must be greater than or equal to 0"))?
        .to_str())
}

#[php_function("bccomp(string $num1, string $num2, ?int $scale = null): int")]
fn bccomp(ctx: &mut Ctx, left: &[u8], right: &[u8], scale: Option<i64>) -> Result<i32> {
    let ([left, right], scale) = arguments(ctx, [left, right], scale)?;
    Ok(left.compare_to_scale(&right, scale) as i32)
}

#[php_function("bcfloor(string $num): string")]
fn bcfloor(ctx: &mut Ctx, number: &[u8]) -> Result<Str> {
    Ok(parse(ctx, 1, number)?.rounded(0, Rounding::NegativeInfinity).to_str())
}

#[php_function("bcceil(string $num): string")]
fn bcceil(ctx: &mut Ctx, number: &[u8]) -> Result<Str> {
    Ok(parse(ctx, 1, number)?.rounded(0, Rounding::PositiveInfinity).to_str())
}

#[php_function("bcround(string $num, int $precision = 0, RoundingMode $mode = RoundingMode::HalfAwayFromZero): string")]
fn bcround(ctx: &mut Ctx, number: &[u8], places: i64, mode: Option<&Object>) -> Result<Str> {
    let places = checked_places(ctx, 2, places)?;
    Ok(parse(ctx, 1, number)?.rounded(places, rounding_of(mode)).to_str())
}
