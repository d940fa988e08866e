//! Reads dates: free text as `strtotime` does, text in a given format, and ISO 8601 intervals.

mod cursor;
mod formatted;
mod free;
mod iso_interval;
mod scanner;
mod words;

pub use cursor::zone;
pub use formatted::formatted;
pub use free::free;
pub use iso_interval::{Recurrence, iso_interval};

use crate::{Civil, Interval, Moment, Zone, calendar};

const UNKNOWN_ZONE: &str = "The timezone could not be found in the database";

#[derive(Clone)]
pub struct Problem {
    pub position: usize,
    /// The byte there, or 0 at the end.
    pub byte: u8,
    pub message: &'static str,
}

#[derive(Clone, Default)]
pub struct Problems {
    pub warnings: Vec<Problem>,
    pub errors: Vec<Problem>,
}

/// What a text says of a time.
#[derive(Default)]
pub struct Reading {
    pub year: Option<i64>,
    pub month: Option<i64>,
    pub day: Option<i64>,
    pub hour: Option<i64>,
    pub minute: Option<i64>,
    pub second: Option<i64>,
    pub micro: Option<i64>,
    pub zone: Option<Zone>,
    /// Whether the text has something in the place of a zone, known or not.
    pub names_zone: bool,
    pub relative: Option<Interval>,
    pub problems: Problems,
    /// Whether a date with no time of day means its midnight, and not the time of the base.
    starts_day: bool,
    /// Whether free text has a date, a time of day or a zone. A word such as "tomorrow" is none of these.
    pub is_absolute: bool,
}

impl Problem {
    fn at(text: &[u8], position: usize, message: &'static str) -> Self {
        Self { position, byte: text.get(position).copied().unwrap_or(0), message }
    }
}

impl Reading {
    /// Takes what the text leaves out from `base`.
    fn filled(&self, base: &Civil) -> Civil {
        Civil {
            year: self.year.unwrap_or(base.year),
            month: self.month.unwrap_or(base.month),
            day: self.day.unwrap_or(base.day),
            hour: self.hour.unwrap_or(base.hour),
            minute: self.minute.unwrap_or(base.minute),
            second: self.second.unwrap_or(base.second),
            micro: self.micro.unwrap_or(base.micro),
        }
    }

    /// The time that the text names, when it is `now`.
    pub fn resolve(&self, now: &Moment) -> Moment {
        let mut civil = self.filled(&now.civil);
        if self.starts_day {
            civil = civil.date();
        } else if self.has_fields() {
            civil.micro = self.micro.unwrap_or(0);
        }
        // PHP reads a repeated hour as daylight saving time only if the text itself names the zone.
        let preferred_dst = self.zone.map(|_| true);
        Moment::resolve(self.relative.unwrap_or_default().apply(civil), self.zone.unwrap_or(now.zone), preferred_dst)
    }

    /// A moment as the text changes it. It keeps its zone, unless the text is a timestamp.
    pub fn modify(&self, moment: &Moment) -> Moment {
        let civil = self.filled(&moment.civil);
        let is_epoch = self.year.and(self.day).and(self.hour).is_some() && civil == Civil::from_seconds(0, 0);
        let is_timestamp = is_epoch && self.zone.is_some_and(|zone| zone.kind() < 3 && zone.at(0).offset == 0);
        let moment = if is_timestamp { moment.in_zone(Zone::Offset(0)) } else { *moment };
        moment.with_civil(self.relative.unwrap_or_default().apply(civil))
    }

    fn has_fields(&self) -> bool {
        self.year.or(self.month).or(self.day).or(self.hour).or(self.minute).or(self.second).is_some()
    }

    fn set_date(&mut self, civil: Civil) {
        [self.year, self.month, self.day] = [civil.year, civil.month, civil.day].map(Some);
    }

    fn set_time(&mut self, civil: Civil) {
        [self.hour, self.minute, self.second, self.micro] =
            [civil.hour, civil.minute, civil.second, civil.micro].map(Some);
    }

    fn has_invalid_time(&self) -> bool {
        self.hour.is_some_and(|hour| !(0..24).contains(&hour)) || self.minute > Some(59) || self.second > Some(59)
    }

    fn has_invalid_date(&self) -> bool {
        !calendar::is_valid_date(self.year.unwrap_or(1), self.month.unwrap_or(0), self.day.unwrap_or(0))
    }
}
