//! A float's exact digits, rounded half to even.

use phpc_core::prelude::*;
use phpc_core::value::text::Digits;

/// Appends a finite number that is not negative, with this many decimals.
pub fn push_fixed(out: &mut Str, number: f64, decimals: usize) {
    let Some(scaled) = scale(number, decimals) else { return out.append(format!("{number:.decimals$}")) };
    let digits = Digits::unsigned(scaled);
    let (whole, fraction) = digits.as_bytes().split_at(digits.as_bytes().len().saturating_sub(decimals));
    let zeros = &b".00000000000000000000"[..usize::from(decimals > 0) + decimals - fraction.len()];
    out.push_parts([if whole.is_empty() { b"0" } else { whole }, zeros, fraction]);
}

/// `number` times ten to the `decimals`, rounded, where integers can compute that exactly.
fn scale(number: f64, decimals: usize) -> Option<u64> {
    const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
    let bits = number.to_bits();
    let shift =
        (1023 + FRACTION_BITS).checked_sub((bits >> FRACTION_BITS) as u32).filter(|shift| (1..128).contains(shift))?;
    let mantissa = bits & ((1 << FRACTION_BITS) - 1) | 1 << FRACTION_BITS;
    let product = u128::from(mantissa) * u128::from(10u64.checked_pow(decimals.try_into().ok()?)?);
    let is_odd = product >> shift & 1;
    u64::try_from((product + (1 << (shift - 1)) - 1 + is_odd) >> shift).ok()
}

/// Appends a finite number that is not negative, as in `1.50e+3`.
pub fn push_scientific(out: &mut Str, number: f64, decimals: usize, letter: u8) {
    let text = format!("{number:.decimals$e}");
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    out.append(mantissa);
    out.push(letter);
    if !exponent.starts_with('-') {
        out.push(b'+');
    }
    out.append(exponent);
}
