//! The interval between two moments.

use crate::calendar::{self, MICROS_PER_SECOND, SECONDS_PER_DAY, carry};
use crate::zone::Rules;
use crate::{Civil, Interval, Moment, Zone};

impl Moment {
    /// The interval from this to `other`.
    pub fn until(&self, other: &Self) -> Interval {
        let shared_rules = match (self.zone, other.zone) {
            (Zone::Named(ours), Zone::Named(theirs)) if ours.name == theirs.name => Some(ours),
            _ => None,
        };
        let mut inverted =
            if shared_rules.is_some() { self.civil > other.civil } else { self.instant() > other.instant() };
        let (from, to) = if inverted { (other, self) } else { (self, other) };
        let shift = i64::from(to.local.offset - from.local.offset);
        let mut amount = to.civil.combine(from.civil, i64::wrapping_sub);
        if shared_rules.is_none() {
            amount.second -= shift;
        } else if to.timestamp < from.timestamp {
            // The clocks went back in between, so the later reading is the earlier time.
            let seconds = (amount.minute * 60 + amount.second - shift).abs();
            (amount.hour, amount.minute, amount.second) = (seconds / 3600, seconds / 60 % 60, seconds % 60);
            inverted = !inverted;
        }
        borrow(&mut amount, if inverted { from.civil } else { to.civil }, inverted);
        if let Some(rules) = shared_rules {
            allow_for_transition(&mut amount, from, to, rules);
        }
        let is_fixed = |moment: &Self| !matches!(moment.zone, Zone::Named(_));
        let has_one_clock = shared_rules.is_some() || is_fixed(from) && is_fixed(to) && shift == 0;
        let days = if has_one_clock { calendar_days(from, to) } else { elapsed(from, to) / SECONDS_PER_DAY };
        Interval { inverted, total_days: Some(days.abs()), ..Interval::of(amount) }
    }
}

fn elapsed(from: &Moment, to: &Moment) -> i64 {
    to.timestamp.wrapping_sub(from.timestamp)
}

fn calendar_days(one: &Moment, two: &Moment) -> i64 {
    let (from, to) = if one.instant() < two.instant() { (one.civil, two.civil) } else { (two.civil, one.civil) };
    let days = (to.day_number() - from.day_number()).abs();
    let time_of_day = |civil: Civil| (civil.hour, civil.minute, civil.second, civil.micro);
    days - i64::from(days > 0 && time_of_day(to) < time_of_day(from))
}

/// Makes each field positive. Days are borrowed from the months before `base`, or if `inverted` from its month on.
fn borrow(amount: &mut Civil, mut base: Civil, inverted: bool) {
    carry(&mut amount.micro, MICROS_PER_SECOND, &mut amount.second);
    carry(&mut amount.second, 60, &mut amount.minute);
    carry(&mut amount.minute, 60, &mut amount.hour);
    carry(&mut amount.hour, 24, &mut amount.day);
    (base.day, base.month) = (1, base.month - i64::from(!inverted));
    while amount.day < 0 {
        base.normalize();
        amount.day += calendar::days_in_month(base.year, base.month);
        amount.month -= 1;
        base.month += if inverted { 1 } else { -1 };
    }
    carry(&mut amount.month, 12, &mut amount.year);
}

/// Days are counted by the clock, but the hours of a last day in which it changed are real ones.
fn allow_for_transition(amount: &mut Civil, from: &Moment, to: &Moment, rules: &Rules) {
    let shift = i64::from(to.local.offset - from.local.offset);
    let by_the_clock = elapsed(from, to).wrapping_add(shift);
    let changed_on_last_day = match (from.local.is_dst, to.local.is_dst) {
        (true, false) => by_the_clock < SECONDS_PER_DAY,
        (false, true) => {
            let change = rules.at(to.timestamp).0;
            let day_ends_in_gap =
                (1..=shift).contains(&from.timestamp.wrapping_add(SECONDS_PER_DAY).wrapping_sub(change));
            !day_ends_in_gap && by_the_clock % SECONDS_PER_DAY > to.timestamp.wrapping_sub(change)
        }
        _ => {
            let (change, next) = rules.at(to.timestamp.wrapping_sub(to.local.offset.into()));
            let overlap = change.saturating_sub((from.local.offset - next.offset).into())..change;
            if elapsed(from, to) >= SECONDS_PER_DAY && overlap.contains(&to.timestamp) {
                (amount.day, amount.hour) = (amount.day - 1, 24);
            }
            false
        }
    };
    if changed_on_last_day {
        amount.hour -= shift / 3600;
        amount.minute -= shift % 3600 / 60;
    }
}
