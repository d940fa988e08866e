//! The circular functions and their inverses.

use std::f64::consts::PI;
use std::ops::Range;

use super::polynomial;
use super::wide::Wide;

/// Steps in a right angle.
const QUARTER: usize = 32;
const STEP: Wide = Wide { high: PI, low: 1.2246467991473532e-16 }.over(Wide::new(2.0 * QUARTER as f64));
/// The magnitudes for which whole steps can be taken off exactly, and nothing underflows.
const ORDINARY: Range<f64> = 1e-100..1e6;

/// The sine at each step of the first quadrant.
static SINES: [Wide; QUARTER + 1] = {
    let (mut table, mut index) = ([Wide::ONE; _], 0);
    while index < QUARTER {
        let (x, mut sum, mut order) = (STEP.times(Wide::new(index as f64)), Wide::ONE, 34.0);
        while order > 0.0 {
            sum = Wide::ONE.plus(sum.times(x).times(x).over(Wide::new(-order * (order + 1.0))));
            order -= 2.0;
        }
        table[index] = sum.times(x);
        index += 1;
    }
    table
};

#[inline(always)]
fn sine_at(step: usize) -> Wide {
    let within = step % (2 * QUARTER);
    let sine = SINES[within.min(2 * QUARTER - within)];
    if step & (2 * QUARTER) == 0 { sine } else { sine.negated() }
}

/// The sine of the angle that is `shift` steps past `x`.
fn wide_sin(x: f64, shift: usize) -> Wide {
    const TOP: f64 = STEP.split(28).0;
    const MIDDLE: (f64, Wide) = STEP.split(28).1.split(28);
    let steps = (x * STEP.high.recip()).round_ties_even();
    let near = Wide::sum(x - steps * TOP, -steps * MIDDLE.0);
    let r = Wide::sum(near.high, near.low - steps * MIDDLE.1.high);
    let step = (steps as i32 as usize).wrapping_add(shift);
    let (sine, cosine, square) = (sine_at(step), sine_at(step.wrapping_add(QUARTER)), r.high * r.high);
    let odd = r.high * polynomial(-square, [6.0, 120.0, 5040.0, 362_880.0].map(f64::recip));
    let even = polynomial(-square, [2.0, 24.0, 720.0, 40_320.0].map(f64::recip));
    let slope = Wide::product(cosine.high, r.high);
    let sum = Wide::ordered_sum(sine.high, slope.high);
    let low = sum.low + sine.low + slope.low + cosine.high * r.low + cosine.low * r.high;
    Wide::ordered_sum(sum.high, low - square * (sine.high * even + cosine.high * odd))
}

#[inline(always)]
fn is_ordinary(x: f64) -> bool {
    ORDINARY.contains(&x.abs())
}

fn can_be_squared(x: f64) -> bool {
    (1e-100..1e100).contains(&x.abs())
}

pub fn sin(x: f64) -> f64 {
    if is_ordinary(x) { wide_sin(x, 0).high } else { x.sin() }
}

pub fn cos(x: f64) -> f64 {
    if is_ordinary(x) { wide_sin(x, QUARTER).high } else { x.cos() }
}

pub fn tan(x: f64) -> f64 {
    if is_ordinary(x) { wide_sin(x, 0).over(wide_sin(x, QUARTER)).high } else { x.tan() }
}

/// Improves the angle of the point by one step of Newton's method.
fn refined(angle: f64, y: Wide, x: Wide) -> f64 {
    if !can_be_squared(y.high) || !can_be_squared(x.high) || !is_ordinary(angle) {
        return angle;
    }
    let (sine, cosine) = (wide_sin(angle, 0), wide_sin(angle, QUARTER));
    angle + y.times(cosine).plus(x.times(sine).negated()).high / (x.high * cosine.high + y.high * sine.high)
}

/// The other leg of a right triangle whose hypotenuse is 1.
fn other_leg(leg: f64) -> Wide {
    Wide::ONE.plus(Wide::product(leg, -leg)).root()
}

pub fn hypot(x: f64, y: f64) -> f64 {
    if can_be_squared(x) && can_be_squared(y) {
        Wide::product(x, x).plus(Wide::product(y, y)).root().high
    } else {
        x.hypot(y)
    }
}

pub fn atan2(y: f64, x: f64) -> f64 {
    refined(y.atan2(x), Wide::new(y), Wide::new(x))
}

pub fn asin(x: f64) -> f64 {
    refined(x.asin(), Wide::new(x), other_leg(x))
}

pub fn acos(x: f64) -> f64 {
    refined(x.acos(), other_leg(x), Wide::new(x))
}
