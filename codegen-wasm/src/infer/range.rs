//! Bounds on integers, which prove that arithmetic cannot overflow.

/// A number is *tame* if it was within this and has only moved by small steps since.
const TAME_START: i64 = 1 << 40;
const SMALL_STEP: i64 = 16;
/// Small steps would take over two years to bring a tame number here, at one each nanosecond, and eight times as
/// long to overflow. So counters stay integers whatever their loops compare them with.
const TAME_LIMIT: i64 = 1 << 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub low: i64,
    pub high: i64,
    tame: bool,
}

impl Range {
    pub const EMPTY: Self = Self { low: i64::MAX, high: i64::MIN, tame: true };
    pub const FULL: Self = Self::new(i64::MIN, i64::MAX);
    /// The length of anything in a 32-bit memory.
    pub const LENGTH: Self = Self::new(0, u32::MAX as i64);

    pub const fn new(low: i64, high: i64) -> Self {
        if low > high {
            return Self::EMPTY;
        }
        Self { low, high, tame: low >= -TAME_START && high <= TAME_START }
    }

    pub const fn exactly(number: i64) -> Self {
        Self::new(number, number)
    }

    pub fn constant(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn contains(self, number: i64) -> bool {
        self.low <= number && number <= self.high
    }

    pub fn within(self, low: i64, high: i64) -> bool {
        low <= self.low && self.high <= high
    }

    pub fn join(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high), tame: self.tame && other.tame }
    }

    /// Like `join`, but a bound that moves goes all the way, so that loops reach a fixed point.
    pub fn widen(self, other: Self) -> Self {
        let joined = self.join(other);
        let (least, most) = if joined.tame { (-TAME_LIMIT, TAME_LIMIT) } else { (i64::MIN, i64::MAX) };
        if self.is_empty() {
            return joined;
        }
        Self {
            low: if joined.low < self.low { least } else { self.low },
            high: if joined.high > self.high { most } else { self.high },
            tame: joined.tame,
        }
    }

    pub fn clamp(self, low: i64, high: i64) -> Self {
        let clamped = Self::new(self.low.max(low), self.high.min(high));
        Self { tame: clamped.tame || self.tame, ..clamped }
    }

    pub fn without(self, number: i64) -> Self {
        match (self.low == number, self.high == number) {
            (true, true) => Self::EMPTY,
            (true, false) => self.clamp(number + 1, i64::MAX),
            (false, true) => self.clamp(i64::MIN, number - 1),
            (false, false) => self,
        }
    }

    /// The results that fit, and whether any does not.
    pub fn add(self, other: Self) -> (Self, bool) {
        self.step(other, |a, b| a + b)
    }

    pub fn sub(self, other: Self) -> (Self, bool) {
        self.step(other, |a, b| a - b)
    }

    pub fn mul(self, other: Self) -> (Self, bool) {
        self.corners(other, |a, b| a * b)
    }

    pub fn remainder(self, divisor: Self) -> Self {
        let most = divisor.low.unsigned_abs().max(divisor.high.unsigned_abs()).saturating_sub(1) as i64;
        Self::new(self.low.clamp(-most, 0), self.high.clamp(0, most))
    }

    pub fn bit_and(self, other: Self) -> Self {
        let masks = [self, other].into_iter().filter(|range| range.low >= 0);
        masks.map(|range| range.high).min().map_or(Self::FULL, |high| Self::new(0, high))
    }

    /// For `|` and `^`.
    pub fn bit_mix(self, other: Self) -> Self {
        match self.join(other) {
            Self { low: 0.., high, .. } => {
                Self::new(0, (u64::MAX.checked_shr(high.leading_zeros()).unwrap_or(0)) as i64)
            }
            _ => Self::FULL,
        }
    }

    pub fn shift_left(self, by: Self) -> Self {
        match by.within(0, 62).then(|| self.corners(by, |a, b| a << b)) {
            Some((range, false)) => range,
            _ => Self::FULL,
        }
    }

    pub fn shift_right(self, by: Self) -> Self {
        self.corners(Self::new(by.low.clamp(0, 63), by.high.clamp(0, 63)), |a, b| a >> b).0
    }

    fn step(self, by: Self, operation: fn(i128, i128) -> i128) -> (Self, bool) {
        let (result, overflows) = self.corners(by, operation);
        if self.tame && by.within(-SMALL_STEP, SMALL_STEP) {
            return (Self { tame: true, ..result }.clamp(-TAME_LIMIT, TAME_LIMIT), false);
        }
        (result, overflows)
    }

    fn corners(self, other: Self, operation: fn(i128, i128) -> i128) -> (Self, bool) {
        if self.is_empty() || other.is_empty() {
            return (Self::EMPTY, false);
        }
        let pairs = [(self.low, other.low), (self.low, other.high), (self.high, other.low), (self.high, other.high)];
        let results = pairs.map(|(a, b)| operation(a.into(), b.into()));
        let (low, high) = results.iter().fold((i128::MAX, i128::MIN), |(low, high), &n| (low.min(n), high.max(n)));
        let fit = |n: i128| n.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        (Self::new(fit(low), fit(high)), i64::try_from(low).is_err() || i64::try_from(high).is_err())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const EDGES: [i64; 13] =
        [i64::MIN, i64::MIN + 1, -(1 << 32), -65, -2, -1, 0, 1, 3, 63, 1 << 31, i64::MAX - 1, i64::MAX];

    /// Every range with ends among the edges, with every edge inside it.
    fn samples() -> Vec<(Range, i64)> {
        let ranges = EDGES.iter().flat_map(|&low| EDGES.iter().map(move |&high| Range::new(low, high)));
        ranges
            .flat_map(|range| EDGES.into_iter().filter(move |&n| range.contains(n)).map(move |n| (range, n)))
            .collect()
    }

    #[test]
    fn results_lie_within_their_ranges() {
        let samples = samples();
        for &(left, a) in &samples {
            for &(right, b) in &samples {
                let checked = [
                    (left.add(right), a.checked_add(b)),
                    (left.sub(right), a.checked_sub(b)),
                    (left.mul(right), a.checked_mul(b)),
                ];
                for ((range, overflows), result) in checked {
                    assert!(result.map_or(overflows, |n| range.contains(n)), "{a} and {b} in {left:?} and {right:?}");
                }
                assert!(b == 0 || left.remainder(right).contains(a.wrapping_rem(b)));
                assert!(left.bit_and(right).contains(a & b));
                assert!(left.bit_mix(right).contains(a | b) && left.bit_mix(right).contains(a ^ b));
                assert!(b < 0 || left.shift_right(right).contains(a >> b.min(63)));
                assert!(b < 0 || left.shift_left(right).contains(if b > 63 { 0 } else { a << b }));
            }
        }
    }

    #[test]
    fn a_counter_stays_an_integer_but_a_doubling_does_not() {
        let settle = |next: fn(Range) -> (Range, bool)| {
            next((0..4).fold(Range::exactly(1), |range, _| range.widen(next(range).0))).1
        };
        assert!(!settle(|range| range.add(Range::exactly(1))));
        assert!(settle(|range| range.add(range)));
    }
}
