//! Daylight saving that recurs each year, as a POSIX `TZ` string gives it: `CET-1CEST,M3.5.0,M10.5.0/3`.

use super::LocalType;
use crate::calendar::{self, SECONDS_PER_DAY};

pub struct YearlyRule {
    standard: LocalType,
    daylight: LocalType,
    start: Change,
    end: Change,
}

/// A time of day on the first to fourth, or with week 5 the last, such weekday of a month.
struct Change {
    month: i64,
    week: i64,
    weekday: i64,
    seconds: i32,
}

/// Reads `[-]h[:m[:s]]`.
fn seconds(text: &str) -> Option<i32> {
    let parts = text.trim_start_matches('-').split(':').zip([3600, 60, 1]);
    let size = parts.map(|(part, unit)| Some(part.parse::<i32>().ok()? * unit)).sum::<Option<i32>>()?;
    Some(if text.starts_with('-') { -size } else { size })
}

/// Reads a name and any offset after it, which is in seconds west of UTC.
fn name_and_offset(text: &'static str) -> Option<(&'static str, Option<i32>, &'static str)> {
    let split_before =
        |text: &'static str, ends: fn(char) -> bool| text.split_at(text.find(ends).unwrap_or(text.len()));
    let (name, rest) = match text.strip_prefix('<') {
        Some(quoted) => quoted.split_once('>')?,
        None => split_before(text, |c| !c.is_ascii_alphabetic()),
    };
    let (offset, rest) = split_before(rest, |c| c == '<' || c.is_ascii_alphabetic());
    Some((name, seconds(offset), rest))
}

impl Change {
    fn parse(text: &str) -> Option<Self> {
        let (date, time) = text.strip_prefix('M').map(|text| text.split_once('/').unwrap_or((text, "2")))?;
        let mut numbers = date.split('.').map(|number| number.parse().ok());
        Some(Self {
            month: numbers.next()??,
            week: numbers.next()??,
            weekday: numbers.next()??,
            seconds: seconds(time)?,
        })
    }

    fn timestamp(&self, year: i64, offset_before: i32) -> i64 {
        let first = calendar::day_number(year, self.month, 1);
        let day = (self.weekday - calendar::weekday(first)).rem_euclid(7) + 7 * (self.week - 1);
        let day = if day < calendar::days_in_month(year, self.month) { day } else { day - 7 };
        (first + day).saturating_mul(SECONDS_PER_DAY).saturating_add((self.seconds - offset_before).into())
    }
}

impl YearlyRule {
    /// `None` if the zone keeps one time all year.
    pub fn parse(text: &'static str) -> Option<Self> {
        let mut parts = text.split(',');
        let (abbreviation, west, rest) = name_and_offset(parts.next()?)?;
        let standard = LocalType { offset: -west?, is_dst: false, abbreviation };
        let (abbreviation, west, _) = name_and_offset(rest)?;
        let daylight =
            LocalType { offset: west.map_or(standard.offset + 3600, |west| -west), is_dst: true, abbreviation };
        Some(Self { standard, daylight, start: Change::parse(parts.next()?)?, end: Change::parse(parts.next()?)? })
    }

    /// A year's two transitions, in order.
    pub fn changes(&self, year: i64) -> [(i64, LocalType); 2] {
        let start = (self.start.timestamp(year, self.standard.offset), self.daylight);
        let end = (self.end.timestamp(year, self.daylight.offset), self.standard);
        if start.0 < end.0 { [start, end] } else { [end, start] }
    }
}
