//! Rounding to a number of decimal places.

use std::cmp::Ordering;

use super::numeric;
use crate::elementary::pow;
use crate::text;

/// In the order of the `PHP_ROUND_*` numbers, which start at 1.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rounding {
    HalfAwayFromZero,
    HalfTowardsZero,
    HalfEven,
    HalfOdd,
    PositiveInfinity,
    NegativeInfinity,
    TowardsZero,
    AwayFromZero,
}

impl Rounding {
    /// Whether an inexact number goes away from zero, given how the part that is dropped compares with a half.
    #[inline]
    pub fn goes_away(self, dropped: Ordering, is_negative: bool, is_odd: bool) -> bool {
        match self {
            Self::HalfAwayFromZero => dropped.is_ge(),
            Self::HalfTowardsZero => dropped.is_gt(),
            Self::HalfEven => dropped.is_gt() || dropped.is_eq() && is_odd,
            Self::HalfOdd => dropped.is_gt() || dropped.is_eq() && !is_odd,
            Self::PositiveInfinity => !is_negative,
            Self::NegativeInfinity => is_negative,
            Self::TowardsZero => false,
            Self::AwayFromZero => true,
        }
    }

    /// Takes a float to be the decimal that it is printed as, so that 1.005 goes up although it is stored as less.
    pub fn apply(self, number: f64, places: i32) -> f64 {
        /// The last power of ten that a float holds exactly.
        const EXACT_POWERS: u32 = 22;
        if !number.is_finite() || number == 0.0 {
            return number;
        }
        let (magnitude, power) = (number.abs(), places.unsigned_abs());
        let unit =
            if power <= EXACT_POWERS { (0..power).fold(1.0, |unit, _| unit * 10.0) } else { pow(10.0, power.into()) };
        let unscale = |scaled: f64| if places > 0 { scaled / unit } else { scaled * unit };
        let mut whole = if places > 0 { magnitude * unit } else { magnitude / unit }.floor();
        if unscale(whole + 1.0) == magnitude {
            whole += 1.0;
        }
        if whole >= 1e16 {
            return number;
        }
        let dropped = magnitude.total_cmp(&unscale(whole + 0.5));
        if magnitude > unscale(whole) && self.goes_away(dropped, number < 0.0, whole as u64 % 2 == 1) {
            whole += 1.0;
        }
        let rounded = if power <= EXACT_POWERS {
            unscale(whole)
        } else {
            numeric::to_float(&text!("{}e{}", whole as u64, -i64::from(places)))
        };
        if rounded.is_finite() { rounded.copysign(number) } else { number }
    }
}
