//! A point in time, as seen in a zone.

use crate::calendar::{self, MICROS_PER_SECOND};
use crate::zone::{LocalType, Rules};
use crate::{Civil, Interval, Zone};

#[derive(Clone, Copy)]
pub struct Moment {
    pub timestamp: i64,
    /// What a clock in the zone shows, with each field in its range.
    pub civil: Civil,
    pub zone: Zone,
    pub local: LocalType,
}

/// No zone's clocks go back by more than this at once.
const LONGEST_OVERLAP: i64 = 7200;

impl Rules {
    /// The offset for a clock reading. One that is skipped takes the offset before the gap. One that occurs twice takes
    /// the side where daylight saving is `preferred_dst`, if that is given.
    fn offset_for(&self, clock: i64, preferred_dst: Option<bool>) -> i64 {
        let at = |timestamp| {
            let (since, local) = self.at(timestamp);
            (since, i64::from(local.offset), local.is_dst)
        };
        let (_, guess, guess_is_dst) = at(clock);
        let (mut since, mut offset, _) = at(clock.wrapping_sub(guess));
        if offset == guess && preferred_dst == Some(!guess_is_dst) && (guess < 0) == guess_is_dst {
            let looks_back = guess >= 0;
            let (other_since, other, _) =
                at(clock.wrapping_sub(guess).wrapping_add(if looks_back { -LONGEST_OVERLAP } else { LONGEST_OVERLAP }));
            let candidate = clock.wrapping_sub(other);
            if other != offset && if looks_back { candidate < since } else { candidate >= other_since } {
                (since, offset) = (other_since, other);
            }
        }
        let is_skipped = (since.saturating_add(guess - offset)..since).contains(&clock.wrapping_sub(offset));
        if is_skipped { guess } else { offset }
    }
}

impl Moment {
    pub fn new(mut timestamp: i64, mut micro: i64, zone: Zone) -> Self {
        calendar::carry(&mut micro, MICROS_PER_SECOND, &mut timestamp);
        let local = zone.at(timestamp);
        Self { timestamp, civil: Civil::from_seconds(timestamp.wrapping_add(local.offset.into()), micro), zone, local }
    }

    pub fn in_zone(&self, zone: Zone) -> Self {
        Self::new(self.timestamp, self.civil.micro, zone)
    }

    /// For ordering.
    pub fn instant(&self) -> (i64, i64) {
        (self.timestamp, self.civil.micro)
    }

    /// The moment at which clocks in a zone show `civil`.
    pub fn from_civil(civil: Civil, zone: Zone) -> Self {
        Self::resolve(civil, zone, None)
    }

    /// Likewise in this zone. If they show it twice, the moment is on this one's side of the change.
    pub fn with_civil(&self, civil: Civil) -> Self {
        Self::resolve(civil, self.zone, Some(self.local.is_dst))
    }

    pub(crate) fn resolve(civil: Civil, zone: Zone, preferred_dst: Option<bool>) -> Self {
        let clock = civil.seconds();
        let offset = match zone {
            Zone::Named(rules) => rules.offset_for(clock, preferred_dst),
            _ => zone.at(clock).offset.into(),
        };
        Self::new(clock.wrapping_sub(offset), civil.micro, zone)
    }

    /// Lets the hours and smaller units of an amount pass.
    fn after(&self, amount: Civil) -> Self {
        let seconds = calendar::clock_seconds(amount.hour, amount.minute, amount.second);
        Self::new(self.timestamp.wrapping_add(seconds), self.civil.micro.wrapping_add(amount.micro), self.zone)
    }

    pub fn moved(&self, interval: &Interval) -> Self {
        self.with_civil(interval.apply(self.civil))
    }

    /// Adds an interval. In `real_time`, its hours and smaller units pass whatever the clocks do meanwhile.
    pub fn add(&self, interval: &Interval, real_time: bool) -> Self {
        if interval.is_special() {
            return self.moved(interval);
        }
        let amount = if interval.inverted { interval.amount.negated() } else { interval.amount };
        match amount.date() {
            _ if !real_time => self.moved(&Interval::of(amount)),
            date if date == Civil::default() => self.after(amount),
            date => self.moved(&Interval::of(date)).after(amount),
        }
    }

    /// Subtracts an interval, which must not be special.
    pub fn subtract(&self, interval: &Interval, real_time: bool) -> Self {
        self.add(&Interval { inverted: !interval.inverted, ..*interval }, real_time)
    }
}
