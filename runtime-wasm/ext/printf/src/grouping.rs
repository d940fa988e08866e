//! `number_format`.

use phpc_core::prelude::*;

use crate::decimal;

/// No float has more decimals than this that are not zero.
const MAX_DECIMALS: i64 = 1074;

#[php_function(
    "number_format(int|float $num, int $decimals = 0, ?string $decimal_separator = \".\", ?string $thousands_separator = \",\"): string"
)]
fn number_format(
    ctx: &mut Ctx,
    num: &Value,
    decimals: i64,
    point: Option<&[u8]>,
    separator: Option<&[u8]>,
) -> Result<Str> {
    let decimals = decimals.clamp(i32::MIN.into(), i32::MAX.into());
    let float = num.to_float(ctx)?;
    let is_large_whole = (2f64.powi(52)..2f64.powi(63)).contains(&float.abs());
    let mut digits = Str::new();
    if let Some(number) = num.as_int().or(is_large_whole.then_some(float as i64)) {
        digits.append(round_whole(number.unsigned_abs(), decimals));
    } else if float.is_finite() {
        let rounded = phpc_core::convert::rounding::Rounding::HalfAwayFromZero.apply(float.abs(), decimals as i32);
        decimal::push_fixed(&mut digits, rounded, decimals.clamp(0, MAX_DECIMALS) as usize);
    } else {
        return Ok(if float.is_nan() { "nan" } else { "inf" }.into());
    }

    let mut parts = digits.split(|&byte| byte == b'.');
    let (whole, fraction) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let mut out = Str::with_capacity(2 * digits.len());
    if float < 0.0 && digits.iter().any(|digit| matches!(digit, b'1'..=b'9')) {
        out.push(b'-');
    }
    for (index, group) in whole.rchunks(3).rev().enumerate() {
        if index > 0 {
            out.push_bytes(separator.unwrap_or(b","));
        }
        out.push_bytes(group);
    }
    if decimals > 0 {
        out.push_bytes(point.unwrap_or(b"."));
        out.push_bytes(fraction);
        out.resize(out.len() + decimals as usize - fraction.len(), b'0');
    }
    Ok(out)
}

/// Rounds half up, to tens or more if `decimals` is negative.
fn round_whole(number: u64, decimals: i64) -> u64 {
    let unit = 10u64.checked_pow(decimals.min(0).unsigned_abs() as u32);
    unit.map_or(0, |unit| (number + unit / 2) / unit * unit)
}
