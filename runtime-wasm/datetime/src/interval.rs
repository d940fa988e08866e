//! Amounts of time, and the calendar moves that phrases such as "last day of" and "next monday" stand for.

use crate::Civil;

#[derive(Clone, Copy, Default)]
pub struct Interval {
    /// Years, months and so on to add.
    pub amount: Civil,
    pub inverted: bool,
    /// The whole days, if this is the difference of two times.
    pub total_days: Option<i64>,
    /// Whether to move to `weekday`.
    pub has_weekday: bool,
    pub weekday: Weekday,
    pub special: Option<Special>,
    pub anchor: Option<Anchor>,
}

#[derive(Clone, Copy, Default)]
pub struct Weekday {
    /// From 0 for Sunday. "ago" negates it, and makes Sunday -7.
    pub number: i64,
    pub counts_today: bool,
    /// The day is in the same week from Monday to Sunday, whether it is past or to come.
    pub within_week: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Special {
    /// A count of days from Monday to Friday.
    WorkingDays(i64),
    /// "second monday of"
    FromMonthStart,
    /// "last monday of"
    FromMonthEnd,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Anchor {
    FirstDayOfMonth,
    LastDayOfMonth,
}

impl Civil {
    pub(crate) fn combine(self, other: Self, operation: fn(i64, i64) -> i64) -> Self {
        Self {
            year: operation(self.year, other.year),
            month: operation(self.month, other.month),
            day: operation(self.day, other.day),
            hour: operation(self.hour, other.hour),
            minute: operation(self.minute, other.minute),
            second: operation(self.second, other.second),
            micro: operation(self.micro, other.micro),
        }
    }

    pub(crate) fn negated(self) -> Self {
        Self::default().combine(self, i64::wrapping_sub)
    }

    fn anchor(&mut self, anchor: Option<Anchor>) {
        match anchor {
            Some(Anchor::FirstDayOfMonth) => self.day = 1,
            Some(Anchor::LastDayOfMonth) => (self.day, self.month) = (0, self.month.wrapping_add(1)),
            None => {}
        }
        self.normalize();
    }
}

impl Interval {
    pub(crate) fn of(amount: Civil) -> Self {
        Self { amount, ..Self::default() }
    }

    /// Whether this goes by the days of the week, so that it has no opposite.
    pub fn is_special(&self) -> bool {
        self.has_weekday || self.special.is_some()
    }

    /// Moves a reading of the clock.
    pub(crate) fn apply(&self, mut date: Civil) -> Civil {
        let mut amount = self.amount;
        if let Some(special @ (Special::FromMonthStart | Special::FromMonthEnd)) = self.special {
            let month = date.month.wrapping_add(std::mem::take(&mut amount.month));
            (date.day, date.month) = (1, month.wrapping_add((special == Special::FromMonthEnd).into()));
        }
        date.anchor(self.anchor);
        if self.has_weekday {
            date.day += self.weekday.days_from(date.weekday(), amount.day < 0);
            date.normalize();
        }
        date = date.combine(amount, i64::wrapping_add);
        date.anchor(self.anchor);
        if let Some(Special::WorkingDays(count)) = self.special {
            date.day = date.day.wrapping_add((count / 5).wrapping_mul(7) + working_days_rest(date.weekday(), count));
            date.normalize();
        }
        date
    }
}

impl Weekday {
    fn days_from(self, today: i64, goes_back: bool) -> i64 {
        let ahead = self.number - today;
        match self.number {
            0 if self.within_week && today != 0 => 7 - today,
            number if self.within_week && today == 0 && number != 0 => ahead - 7,
            _ if self.within_week => ahead,
            ..0 => -self.number - today - 7,
            _ if ahead < 0 || ahead == 0 && !self.counts_today && !goes_back => ahead + 7,
            _ => ahead,
        }
    }
}

/// The days to move from a weekday for what is left of `count` working days after whole weeks.
fn working_days_rest(today: i64, count: i64) -> i64 {
    const SUNDAY: i64 = 0;
    const SATURDAY: i64 = 6;
    match (count > 0, today, count % 5) {
        (true, SUNDAY, 0) => -2,
        (true, SATURDAY, 0) => -1,
        (true, SATURDAY, rest) => rest + 1,
        (true, _, rest) if today + rest > 5 => rest + 2,
        (false, SATURDAY, 0) => 2,
        (false, SUNDAY, 0) => 1,
        (false, SUNDAY, rest) => rest - 1,
        (false, _, rest) if today + rest < 1 => rest - 2,
        (.., rest) => rest,
    }
}
