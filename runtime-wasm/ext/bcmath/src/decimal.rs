//! Decimal numbers. Results are cut towards zero, never rounded.

use std::cmp::Ordering;

use num_bigint::{BigInt, Sign};
use phpc_core::convert::rounding::Rounding;
use phpc_core::memory;
use phpc_core::prelude::*;

/// `units` divided by ten to the power of `scale`.
#[derive(Clone)]
pub struct Decimal {
    units: BigInt,
    pub scale: u64,
}

fn times_ten_to(number: &BigInt, power: u64) -> BigInt {
    if power == 0 || number.sign() == Sign::NoSign {
        return number.clone();
    }
    number * BigInt::from(10).pow(memory::require(power) as u32)
}

impl From<i64> for Decimal {
    fn from(number: i64) -> Self {
        Self { units: number.into(), scale: 0 }
    }
}

impl Decimal {
    /// As C reads it, the text ends at a NUL byte.
    pub fn parse(text: &[u8]) -> Option<Self> {
        let (sign, unsigned) = match until_nul(text) {
            [b'-', rest @ ..] => (Sign::Minus, rest),
            [b'+', rest @ ..] | rest => (Sign::Plus, rest),
        };
        let mut parts = unsigned.splitn(2, |&byte| byte == b'.');
        let (whole, fraction) = (parts.next()?, parts.next().unwrap_or_default());
        let digits: Vec<u8> = whole.iter().chain(fraction).map(|digit| digit.wrapping_sub(b'0')).collect();
        Some(Self { units: BigInt::from_radix_be(sign, &digits, 10)?, scale: fraction.len() as u64 })
    }

    pub fn to_str(&self) -> Str {
        let (digits, scale) = (self.units.magnitude().to_string(), memory::require(self.scale));
        let (whole, fraction) = digits.split_at(digits.len().saturating_sub(scale));
        let mut text =
            text!("{}{}", if self.is_negative() { "-" } else { "" }, if whole.is_empty() { "0" } else { whole });
        if scale > 0 {
            text.push(b'.');
            text.resize(text.len() + scale - fraction.len(), b'0');
            text.append(fraction);
        }
        text
    }

    pub fn is_zero(&self) -> bool {
        self.units.sign() == Sign::NoSign
    }

    pub fn is_negative(&self) -> bool {
        self.units.sign() == Sign::Minus
    }

    fn units_at(&self, scale: u64) -> BigInt {
        match scale.checked_sub(self.scale) {
            Some(added) => times_ten_to(&self.units, added),
            None if self.scale - scale > self.units.bits() => BigInt::ZERO,
            None => &self.units / times_ten_to(&1.into(), self.scale - scale),
        }
    }

    pub fn rescaled(&self, scale: u64) -> Self {
        Self { units: self.units_at(scale), scale }
    }

    /// Without the zeros at its end, but with at least `least` decimals.
    pub fn trimmed(mut self, least: u64) -> Self {
        while self.scale > least && (&self.units % 10u32).sign() == Sign::NoSign {
            self = self.rescaled(self.scale - 1);
        }
        self
    }

    /// The number, unless it has a fraction.
    pub fn to_integer(&self) -> Option<BigInt> {
        Some(self.rescaled(0)).filter(|whole| whole.compare(self).is_eq()).map(|whole| whole.units)
    }

    fn aligned(&self, other: &Self) -> (BigInt, BigInt, u64) {
        let scale = self.scale.max(other.scale);
        (self.units_at(scale), other.units_at(scale), scale)
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        let (left, right, _) = self.aligned(other);
        left.cmp(&right)
    }

    pub fn compare_to_scale(&self, other: &Self, scale: u64) -> Ordering {
        self.rescaled(scale.min(self.scale)).compare(&other.rescaled(scale.min(other.scale)))
    }

    pub fn plus(&self, other: &Self) -> Self {
        let (left, right, scale) = self.aligned(other);
        Self { units: left + right, scale }
    }

    pub fn minus(&self, other: &Self) -> Self {
        let (left, right, scale) = self.aligned(other);
        Self { units: left - right, scale }
    }

    pub fn times(&self, other: &Self) -> Self {
        Self { units: &self.units * &other.units, scale: self.scale + other.scale }
    }

    pub fn quotient(&self, ctx: &mut Ctx, divisor: &Self, scale: u64) -> Result<Self> {
        if divisor.is_zero() {
            return Err(ctx.throw(&DIVISION_BY_ZERO_ERROR, "Division by zero"));
        }
        Ok(Self { units: self.units_at(scale + divisor.scale) / &divisor.units, scale })
    }

    pub fn remainder(&self, ctx: &mut Ctx, divisor: &Self) -> Result<Self> {
        if divisor.is_zero() {
            return Err(ctx.throw(&DIVISION_BY_ZERO_ERROR, "Modulo by zero"));
        }
        let (left, right, scale) = self.aligned(divisor);
        Ok(Self { units: left % right, scale })
    }

    /// The number as an exponent, or what is wrong with it.
    pub fn to_exponent(&self) -> Result<i64, &'static str> {
        let whole = self.to_integer().ok_or("cannot have a fractional part")?;
        i64::try_from(whole).ok().filter(|&exponent| exponent != i64::MIN).ok_or("is too large")
    }

    /// Exact unless the exponent is negative, in which case it has `scale` decimals.
    pub fn power(&self, ctx: &mut Ctx, exponent: i64, scale: u64) -> Result<Self> {
        if self.is_zero() && exponent < 0 {
            return Err(ctx.throw(&DIVISION_BY_ZERO_ERROR, "Negative power of zero"));
        }
        let mut count = exponent.unsigned_abs();
        let power_scale = self.scale.saturating_mul(count);
        if self.units.bits() <= 1 {
            count = count.min(2 + count % 2);
        }
        memory::require(self.units.bits().saturating_mul(count) / 2);
        let power = Self { units: self.units.pow(count as u32), scale: power_scale };
        if exponent < 0 { Self::from(1).quotient(ctx, &power, scale) } else { Ok(power) }
    }

    /// `first` is the number of the argument that holds the exponent.
    pub fn modular_power(ctx: &mut Ctx, base: &BigInt, exponent: &Self, modulus: &Self, first: usize) -> Result<Self> {
        let mut whole = |number: &Self, argument| {
            number.to_integer().ok_or_else(|| ctx.argument_value_error(argument, "cannot have a fractional part"))
        };
        let exponent = whole(exponent, first)?;
        if exponent.sign() == Sign::Minus {
            return Err(ctx.argument_value_error(first, "must be greater than or equal to 0"));
        }
        let modulus = whole(modulus, first + 1)?;
        if modulus.sign() == Sign::NoSign {
            return Err(ctx.throw(&DIVISION_BY_ZERO_ERROR, "Modulo by zero"));
        }
        let magnitude = base.magnitude().modpow(exponent.magnitude(), modulus.magnitude());
        let sign = if base.sign() == Sign::Minus && exponent.bit(0) { Sign::Minus } else { Sign::Plus };
        Ok(Self { units: BigInt::from_biguint(sign, magnitude), scale: 0 })
    }

    pub fn square_root(&self, scale: u64) -> Option<Self> {
        (!self.is_negative()).then(|| Self { units: self.units_at(2 * scale).sqrt(), scale })
    }

    pub fn rounded(&self, places: i64, rounding: Rounding) -> Self {
        let scale = places.max(0) as u64;
        if places >= self.scale as i64 {
            return self.rescaled(scale);
        }
        // Dropping more digits than there are makes no difference to the outcome.
        let unit = times_ten_to(&1.into(), places.abs_diff(self.scale as i64).min(self.units.bits() + 1));
        let (mut kept, dropped) = (&self.units / &unit, &self.units % &unit);
        let against_half = (dropped.magnitude() * 2u32).cmp(unit.magnitude());
        if dropped.sign() != Sign::NoSign && rounding.goes_away(against_half, self.is_negative(), kept.bit(0)) {
            kept += if self.is_negative() { -1 } else { 1 };
        }
        Self { units: times_ten_to(&kept, places.min(0).unsigned_abs()), scale }
    }
}
