//! Floats as text and as integers.

use std::fmt::{self, Write};

use crate::prelude::*;
use crate::value::text::Digits;

/// The precision that means as many digits as tell a float from every other.
pub const SHORTEST: i64 = -1;

ini_settings! {
    pub static PRECISION = "precision", "14", on_change = is_precision;
    pub static SERIALIZE_PRECISION = "serialize_precision", "-1", on_change = is_precision;
}

fn is_precision(_: &mut Ctx, setting: &Str) -> Result<bool> {
    Ok(crate::ini::leading_int(setting) >= SHORTEST)
}

/// A float's magnitude in decimal: `0.digits` times ten to the power of `point`. Only zero ends in a zero.
pub struct Decimal {
    buffer: [u8; Self::MOST_DIGITS + 8],
    length: usize,
    pub point: i32,
}

impl Write for Decimal {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for byte in text.bytes().filter(|&byte| byte != b'.') {
            self.buffer[self.length] = byte;
            self.length += 1;
        }
        Ok(())
    }
}

impl Decimal {
    const MOST_DIGITS: usize = 500;

    /// Of a finite number, correctly rounded to `precision` significant digits, or [`SHORTEST`].
    pub fn new(number: f64, precision: i64) -> Self {
        let mut decimal = Self { buffer: [0; _], length: 0, point: 0 };
        let written = match usize::try_from(precision) {
            Ok(precision) => write!(decimal, "{:.*e}", precision.clamp(1, Self::MOST_DIGITS) - 1, number.abs()),
            Err(_) => write!(decimal, "{:e}", number.abs()),
        };
        debug_assert!(written.is_ok());
        let marker = decimal.digits().iter().rposition(|&byte| byte == b'e').unwrap_or(0);
        decimal.point = crate::ini::leading_int(&decimal.digits()[marker + 1..]) as i32 + 1;
        decimal.length = decimal.buffer[..marker].iter().rposition(|&digit| digit != b'0').map_or(1, |last| last + 1);
        if precision < 0 {
            decimal.break_tie_to_even(number);
        }
        decimal
    }

    /// Where a number lies halfway between two shortest decimals, Rust gives the upper and PHP the even one.
    fn break_tie_to_even(&mut self, number: f64) {
        let (exponent, fraction) = ((number.to_bits() >> 52 & 0x7ff) as i32, number.to_bits() & ((1 << 52) - 1));
        // In decimal it has as many places as in binary, and the last is a 5.
        let places = 1075 - exponent - (fraction | 1 << 52).trailing_zeros() as i32;
        // Below a power of two the floats lie closer, so down to 2^-24 the lower decimal is another's.
        if (fraction != 0 || places > 24) && places > 0 && places == self.length as i32 - self.point + 1 {
            self.buffer[self.length - 1] &= !1;
        }
    }

    pub fn digits(&self) -> &[u8] {
        &self.buffer[..self.length]
    }
}

/// Appends the number if it is the float nearest to a decimal of at most ten digits and four places, as most are.
fn append_short(out: &mut Str, magnitude: f64) -> bool {
    const PLACES: usize = 4;
    let scaled = (magnitude * 1e4).round_ties_even();
    if scaled >= 1e14 || scaled / 1e4 != magnitude {
        return false;
    }
    let whole = magnitude as u64;
    out.push_bytes(Digits::unsigned(whole).as_bytes());
    // The leading 1 keeps the zeros that follow the point.
    let fraction = Digits::unsigned(scaled as u64 - whole * 10_000 + 10_000);
    if let Some(last) = fraction.as_bytes()[1..=PLACES].iter().rposition(|&digit| digit != b'0') {
        out.push(b'.');
        out.push_bytes(&fraction.as_bytes()[1..=last + 1]);
    }
    true
}

/// Appends the number as PHP prints it at this precision, as in `1.5`, `1.0E+25`, `-0` and `NAN`.
pub fn append(out: &mut Str, number: f64, precision: i64) {
    if number.is_nan() {
        return out.push_bytes(b"NAN");
    }
    if number.is_sign_negative() {
        out.push(b'-');
    }
    if number.is_infinite() {
        return out.push_bytes(b"INF");
    }
    let width = if precision < 0 { 17 } else { precision };
    if matches!(precision, SHORTEST | 14 | 15) && append_short(out, number.abs()) {
        return;
    }
    let decimal = Decimal::new(number, precision);
    let (digits, point) = (decimal.digits(), decimal.point);
    if point < -3 || i64::from(point) > width {
        let fraction = if digits.len() > 1 { &digits[1..] } else { b"0" };
        out.append(text!("{}.{}E{}{}", [digits[0]], fraction, if point > 0 { "+" } else { "" }, point - 1));
    } else if point <= 0 {
        out.push_bytes(&b"0.000"[..(2 - point) as usize]);
        out.push_bytes(digits);
    } else if let Some((whole, fraction @ [_, ..])) = digits.split_at_checked(point as usize) {
        out.push_bytes(whole);
        out.push(b'.');
        out.push_bytes(fraction);
    } else {
        out.push_bytes(digits);
        out.resize(out.len() + point as usize - digits.len(), b'0');
    }
}

/// Most of PHP takes a precision of zero as one.
pub fn with_a_digit(precision: i64) -> i64 {
    if precision == 0 { 1 } else { precision }
}

/// `(string) $number`.
pub fn to_str(number: f64) -> Str {
    let mut out = Str::with_capacity(24);
    append(&mut out, number, with_a_digit(PRECISION.int()));
    out
}

/// As `var_dump` prints it, by `serialize_precision`.
pub fn to_serialized_str(number: f64) -> Str {
    let mut out = Str::with_capacity(24);
    append(&mut out, number, with_a_digit(SERIALIZE_PRECISION.int()));
    out
}

/// Whether the number's integer part is in the range of `int`.
#[inline]
pub fn fits_int(number: f64) -> bool {
    (i64::MIN as f64..-(i64::MIN as f64)).contains(&number)
}

/// The integer part, modulo 2 to the 64; zero for what is not finite.
#[inline]
pub fn to_int(number: f64) -> i64 {
    if fits_int(number) {
        return number as i64;
    }
    let bits = number.to_bits();
    let (exponent, mantissa) = ((bits >> 52) as u32 & 0x7ff, bits & ((1 << 52) - 1) | 1 << 52);
    let magnitude = mantissa.checked_shl(exponent - 1075).unwrap_or(0) as i64;
    if number < 0.0 { magnitude.wrapping_neg() } else { magnitude }
}

/// As the floats in numeric strings are converted.
pub fn saturate_to_int(number: f64) -> i64 {
    if number.is_finite() { number as i64 } else { 0 }
}

/// The integer that equals the number.
#[inline]
pub fn exact_int(number: f64) -> Option<i64> {
    (fits_int(number) && number.trunc() == number).then_some(number as i64)
}

/// `(int) $number`.
#[inline]
pub fn cast_to_int(ctx: &mut Ctx, number: f64) -> Result<i64> {
    #[cold]
    fn warn(ctx: &mut Ctx, number: f64) -> Result<()> {
        ctx.warning(text!("The float {} is not representable as an int, cast occurred", number))
    }
    if !fits_int(number) {
        warn(ctx, number)?;
    }
    Ok(to_int(number))
}

/// Where an operator or an array key needs an integer.
pub fn coerce_to_int(ctx: &mut Ctx, number: f64) -> Result<i64> {
    let integer = cast_to_int(ctx, number)?;
    if number.trunc() != number {
        warn_precision_lost(ctx, number)?;
    }
    Ok(integer)
}

#[cold]
pub fn warn_precision_lost(ctx: &mut Ctx, number: f64) -> Result<()> {
    ctx.deprecated(text!("Implicit conversion from float {} to int loses precision", number))
}

#[cold]
pub fn warn_string_precision_lost(ctx: &mut Ctx, string: &[u8]) -> Result<()> {
    ctx.deprecated(text!("Implicit conversion from float-string \"{}\" to int loses precision", string))
}

#[cold]
pub fn warn_nan(ctx: &mut Ctx, target: &str) -> Result<()> {
    ctx.warning(text!("unexpected NAN value was coerced to {}", target))
}
