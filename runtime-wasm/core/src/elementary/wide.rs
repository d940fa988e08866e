//! Dekker's arithmetic on the unevaluated sum of two floats, which has about twice their precision.

#[derive(Clone, Copy)]
pub struct Wide {
    pub high: f64,
    pub low: f64,
}

/// The first `bits` bits of the number.
#[inline(always)]
pub const fn leading(number: f64, bits: u32) -> f64 {
    f64::from_bits(number.to_bits() & u64::MAX << (f64::MANTISSA_DIGITS - bits))
}

impl Wide {
    pub const ZERO: Self = Self::new(0.0);
    pub const ONE: Self = Self::new(1.0);

    #[inline(always)]
    pub const fn new(high: f64) -> Self {
        Self { high, low: 0.0 }
    }

    #[inline(always)]
    pub const fn sum(left: f64, right: f64) -> Self {
        let high = left + right;
        let from_right = high - left;
        Self { high, low: (left - (high - from_right)) + (right - from_right) }
    }

    /// The same in fewer steps, where the order of the magnitudes is known.
    #[inline(always)]
    pub const fn ordered_sum(large: f64, small: f64) -> Self {
        let high = large + small;
        Self { high, low: small - (high - large) }
    }

    #[inline(always)]
    pub const fn product(left: f64, right: f64) -> Self {
        let (high, left_top, right_top) = (left * right, leading(left, 26), leading(right, 26));
        let (left_rest, right_rest) = (left - left_top, right - right_top);
        let low = (left_top * right_top - high) + left_top * right_rest + left_rest * right_top;
        Self { high, low: low + left_rest * right_rest }
    }

    #[inline(always)]
    pub const fn negated(self) -> Self {
        Self { high: -self.high, low: -self.low }
    }

    #[inline(always)]
    pub const fn plus(self, other: Self) -> Self {
        let sum = Self::sum(self.high, other.high);
        Self::ordered_sum(sum.high, sum.low + (self.low + other.low))
    }

    #[inline(always)]
    pub const fn times(self, other: Self) -> Self {
        let product = Self::product(self.high, other.high);
        Self::ordered_sum(product.high, product.low + (self.high * other.low + self.low * other.high))
    }

    pub const fn over(self, divisor: Self) -> Self {
        let estimate = self.high / divisor.high;
        Self::ordered_sum(estimate, self.plus(divisor.times(Self::new(-estimate))).high / divisor.high)
    }

    pub fn root(self) -> Self {
        let estimate = self.high.sqrt();
        Self::ordered_sum(estimate, self.plus(Self::product(estimate, -estimate)).high / (2.0 * estimate))
    }

    /// The first `bits` bits, whose small multiples are exact, and the rest.
    pub const fn split(self, bits: u32) -> (f64, Self) {
        let top = leading(self.high, bits);
        (top, Self::sum(self.high - top, self.low))
    }
}
