//! The proleptic Gregorian calendar. Days are counted from 1 January 1970, and weekdays from Sunday.

pub const SECONDS_PER_DAY: i64 = 86_400;
pub const MICROS_PER_SECOND: i64 = 1_000_000;
const DAYS_PER_ERA: i64 = 146_097;
/// From 1 March of the year 0 to the epoch.
const DAYS_BEFORE_EPOCH: i64 = 719_468;

pub const MONTH_NAMES: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
pub const WEEKDAY_NAMES: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

/// A date and a time of day. A field may be out of its range, and then carries into the larger ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Civil {
    pub year: i64,
    pub month: i64,
    pub day: i64,
    pub hour: i64,
    pub minute: i64,
    pub second: i64,
    pub micro: i64,
}

pub fn is_leap_year(year: i64) -> bool {
    year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
}

pub fn days_in_month(year: i64, month: i64) -> i64 {
    match month {
        2 => 28 + i64::from(is_leap_year(year)),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

pub fn is_valid_date(year: i64, month: i64, day: i64) -> bool {
    (1..=12).contains(&month) && (1..=days_in_month(year, month)).contains(&day)
}

pub(crate) fn day_number(year: i64, month: i64, day: i64) -> i64 {
    // A year that starts in March has its leap day last.
    let months = month.wrapping_sub(3);
    let (year, month) = (year.wrapping_add(months.div_euclid(12)), months.rem_euclid(12));
    let (era, year) = (year.div_euclid(400), year.rem_euclid(400));
    let in_era = year * 365 + year / 4 - year / 100 + (153 * month + 2) / 5;
    era.wrapping_mul(DAYS_PER_ERA).wrapping_add(in_era - 1 - DAYS_BEFORE_EPOCH).wrapping_add(day)
}

pub(crate) fn weekday(day_number: i64) -> i64 {
    (day_number % 7 + 11) % 7
}

/// How many days after 1 January a day of an ISO week is.
pub fn iso_week_offset(year: i64, week: i64, day: i64) -> i64 {
    let first = weekday(day_number(year, 1, 1));
    week.wrapping_sub(1).wrapping_mul(7).wrapping_add(day).wrapping_sub(if first > 4 { first - 7 } else { first })
}

pub(crate) fn clock_seconds(hours: i64, minutes: i64, seconds: i64) -> i64 {
    hours.wrapping_mul(3600).wrapping_add(minutes.wrapping_mul(60)).wrapping_add(seconds)
}

/// Brings `value` into `0..range`, and adds what is left over to `larger`.
pub(crate) fn carry(value: &mut i64, range: i64, larger: &mut i64) {
    if !(0..range).contains(value) {
        *larger = larger.wrapping_add(value.div_euclid(range));
        *value = value.rem_euclid(range);
    }
}

impl Civil {
    pub fn from_seconds(seconds: i64, micro: i64) -> Self {
        let time = seconds.rem_euclid(SECONDS_PER_DAY);
        let clock = Self { hour: time / 3600, minute: time / 60 % 60, second: time % 60, micro, ..Self::default() };
        clock.on_day(seconds.div_euclid(SECONDS_PER_DAY))
    }

    fn on_day(self, day_number: i64) -> Self {
        let days = day_number.wrapping_add(DAYS_BEFORE_EPOCH);
        let (era, day) = (days.div_euclid(DAYS_PER_ERA), days.rem_euclid(DAYS_PER_ERA));
        let year = (day - day / 1460 + day / 36_524 - day / 146_096) / 365;
        let day = day - (365 * year + year / 4 - year / 100);
        let month = (5 * day + 2) / 153;
        let day = day - (153 * month + 2) / 5 + 1;
        Self { year: era * 400 + year + i64::from(month > 9), month: (month + 2) % 12 + 1, day, ..self }
    }

    pub(crate) fn normalize(&mut self) {
        carry(&mut self.micro, MICROS_PER_SECOND, &mut self.second);
        carry(&mut self.second, 60, &mut self.minute);
        carry(&mut self.minute, 60, &mut self.hour);
        carry(&mut self.hour, 24, &mut self.day);
        if !is_valid_date(self.year, self.month, self.day) {
            *self = self.on_day(self.day_number());
        }
    }

    /// The date alone.
    pub(crate) fn date(&self) -> Self {
        Self { year: self.year, month: self.month, day: self.day, ..Self::default() }
    }

    pub(crate) fn day_number(&self) -> i64 {
        day_number(self.year, self.month, self.day)
    }

    /// The timestamp that this would be in UTC.
    pub(crate) fn seconds(&self) -> i64 {
        self.day_number().wrapping_mul(SECONDS_PER_DAY).wrapping_add(clock_seconds(self.hour, self.minute, self.second))
    }

    pub fn weekday(&self) -> i64 {
        weekday(self.day_number())
    }

    /// From 1 for Monday to 7.
    pub fn iso_weekday(&self) -> i64 {
        (self.weekday() + 6) % 7 + 1
    }

    /// From 0.
    pub fn day_of_year(&self) -> i64 {
        self.day_number().wrapping_sub(day_number(self.year, 1, 1))
    }

    /// The year and number of the ISO week, which are those of its Thursday.
    pub fn iso_week(&self) -> (i64, i64) {
        let thursday = self.on_day(self.day_number().wrapping_add(4 - self.iso_weekday()));
        (thursday.year, thursday.day_of_year() / 7 + 1)
    }

    pub fn month_name(&self) -> &'static str {
        MONTH_NAMES[(self.month - 1) as usize]
    }

    pub fn weekday_name(&self) -> &'static str {
        WEEKDAY_NAMES[self.weekday() as usize]
    }

    pub fn hour_of_twelve(&self) -> i64 {
        (self.hour + 11) % 12 + 1
    }
}
