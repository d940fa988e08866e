//! Exponentials, logarithms and powers.

use std::f64::consts::{LOG10_2, LOG10_E, SQRT_2};

use super::polynomial;
use super::wide::{Wide, leading};

const LN_2: Wide = ln_by_series(2.0);
const LN_2_TOP: f64 = LN_2.split(32).0;
const LN_2_REST: f64 = LN_2.split(32).1.high;

/// Twice the inverse hyperbolic tangent of `(x - 1) / (x + 1)`.
const fn ln_by_series(x: f64) -> Wide {
    let ratio = Wide::new(x - 1.0).over(Wide::new(x + 1.0));
    let (mut sum, mut power, mut order) = (Wide::ZERO, ratio, 1.0);
    while order < 64.0 {
        sum = sum.plus(power.over(Wide::new(order / 2.0)));
        (power, order) = (power.times(ratio).times(ratio), order + 2.0);
    }
    sum
}

const POWER_STEPS: usize = 64;

/// The powers of two between 1 and 2.
static POWERS: [Wide; POWER_STEPS] = {
    let (mut table, mut index) = ([Wide::ONE; _], 0);
    while index < POWER_STEPS {
        let (x, mut order) = (LN_2.times(Wide::new(index as f64 / POWER_STEPS as f64)), 24.0);
        while order > 0.0 {
            table[index] = Wide::ONE.plus(table[index].times(x).over(Wide::new(order)));
            order -= 1.0;
        }
        index += 1;
    }
    table
};

/// Mantissas are rounded to a multiple of one over this, from `FIRST_STEP`, which is near the square root of a half.
const LOG_STEPS: f64 = 128.0;
const FIRST_STEP: usize = 91;

/// For each of those, a short number near its reciprocal, and the negated logarithm of that.
static LOGARITHMS: [(f64, Wide); FIRST_STEP] = {
    let (mut table, mut index) = ([(0.0, Wide::ZERO); _], 0);
    while index < table.len() {
        let reciprocal = leading(LOG_STEPS / (FIRST_STEP + index) as f64, 16);
        table[index] = (reciprocal, ln_by_series(reciprocal).negated());
        index += 1;
    }
    table
};

/// A positive, finite number as an exponent and a mantissa, which is at least `least` and below twice that.
#[inline(always)]
fn decompose(x: f64, least: f64) -> (f64, f64) {
    let (bits, shift) = if x < f64::MIN_POSITIVE { ((x * two_to(54)).to_bits(), 54) } else { (x.to_bits(), 0) };
    let exponent = bits.wrapping_sub(least.to_bits()) as i64 >> 52;
    ((exponent - shift) as f64, f64::from_bits(bits.wrapping_sub((exponent << 52) as u64)))
}

#[inline(always)]
fn two_to(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

#[inline(always)]
fn is_ordinary(x: f64) -> bool {
    x > 0.0 && x < f64::INFINITY
}

#[inline(always)]
fn wide_ln(x: f64) -> Wide {
    let (exponent, mantissa) = decompose(x, SQRT_2 / 2.0);
    let (reciprocal, base) = LOGARITHMS[(mantissa * LOG_STEPS + 0.5) as usize - FIRST_STEP];
    let top = leading(mantissa, 26);
    let Wide { high: r, low: r_low } = Wide::sum(top * reciprocal - 1.0, (mantissa - top) * reciprocal);
    let r_top = leading(r, 26);
    let series = Wide::ordered_sum(r, -0.5 * r_top * r_top);
    let tail = r * r * r * polynomial(-r, [3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0].map(f64::recip));
    let series_low = series.low + r_low * (1.0 - r) - 0.5 * (r - r_top) * (r + r_top) + tail;
    let whole = Wide::ordered_sum(exponent * LN_2_TOP, base.high);
    let sum = Wide::sum(whole.high, series.high);
    Wide::ordered_sum(sum.high, sum.low + (whole.low + base.low + exponent * LN_2_REST) + series_low)
}

#[inline(always)]
fn wide_exp(x: Wide) -> f64 {
    const STEPS: f64 = POWER_STEPS as f64;
    if x.high.abs() > 800.0 {
        return if x.high > 0.0 { f64::INFINITY } else { 0.0 };
    }
    let steps = (x.high * (STEPS / LN_2.high)).round_ties_even();
    let r = (x.high - steps * (LN_2_TOP / STEPS)) + (x.low - steps * (LN_2_REST / STEPS));
    let (base, exponent) = (POWERS[steps as i32 as usize % POWER_STEPS], steps as i32 >> POWER_STEPS.ilog2());
    let growth = r + r * r * polynomial(r, [2.0, 6.0, 24.0, 120.0, 720.0].map(f64::recip));
    (base.high + (base.low + base.high * growth)) * two_to(exponent / 2) * two_to(exponent - exponent / 2)
}

pub fn exp(x: f64) -> f64 {
    wide_exp(Wide::new(x))
}

pub fn ln(x: f64) -> f64 {
    if is_ordinary(x) { wide_ln(x).high } else { x.ln() }
}

pub fn log2(x: f64) -> f64 {
    if is_ordinary(x) { wide_ln(x).times(const { Wide::ONE.over(LN_2) }).high } else { x.ln() }
}

/// In the C library's steps, because that rounds this one less well.
pub fn log10(x: f64) -> f64 {
    const TOP: f64 = leading(LOG10_2, 40);
    const REST: f64 = LN_2.over(ln_by_series(1.25).plus(LN_2.times(Wide::new(3.0)))).split(40).1.high;
    if !is_ordinary(x) {
        return x.ln();
    }
    let (exponent, mantissa) = decompose(x, if x < 1.0 { 0.5 } else { 1.0 });
    (exponent * REST + LOG10_E * ln(mantissa)) + exponent * TOP
}

pub fn pow(base: f64, exponent: f64) -> f64 {
    if exponent == 2.0 {
        return base * base;
    }
    let (size, is_whole) = (base.abs(), exponent.trunc() == exponent);
    let magnitude = if exponent == 0.0 || base == 1.0 || size == 1.0 && is_whole {
        1.0
    } else if base.is_nan() || exponent.is_nan() || is_ordinary(-base) && !is_whole {
        f64::NAN
    } else if is_ordinary(size) && exponent.abs() < 1e30 {
        wide_exp(wide_ln(size).times(Wide::new(exponent)))
    } else if (size > 1.0) == (exponent > 0.0) {
        f64::INFINITY
    } else {
        0.0
    };
    let is_odd = is_whole && (exponent * 0.5).trunc() != exponent * 0.5;
    if is_odd { magnitude.copysign(base) } else { magnitude }
}
