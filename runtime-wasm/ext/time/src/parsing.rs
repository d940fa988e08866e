//! `strptime`, as the GNU C library has it in the C locale.

use phpc_core::convert::numeric::is_space;
use phpc_core::prelude::*;
use phpc_datetime::calendar::{MONTH_NAMES, WEEKDAY_NAMES, days_in_month};

#[derive(Default)]
struct Parser<'a> {
    rest: &'a [u8],
    second: i64,
    minute: i64,
    hour: i64,
    day: Option<i64>,
    /// From zero, as are the days of the week and of the year.
    month: Option<i64>,
    /// Since 1900.
    year: i64,
    weekday: Option<i64>,
    day_of_year: Option<i64>,
    century: Option<i64>,
    /// The number of a week, and the day that weeks start on.
    week: Option<(i64, i64)>,
    has_short_year: bool,
    has_date: bool,
    has_twelve_hours: bool,
    is_afternoon: bool,
}

#[php_function(
    "#[Deprecated(since: '8.2', message: 'use date_parse_from_format() (for locale-independent parsing), or \
    IntlDateFormatter::parse() (for locale-dependent parsing) instead')]
    strptime(string $timestamp, string $format): array|false"
)]
fn strptime(timestamp: &[u8], format: &[u8]) -> Option<Array> {
    let [rest, format] = [timestamp, format].map(until_nul);
    let mut parser = Parser { rest, ..Parser::default() };
    parser.follow(format)?;
    parser.complete();
    let Parser { rest, second, minute, hour, day, month, year, weekday, day_of_year, .. } = parser;
    let names = "tm_sec tm_min tm_hour tm_mday tm_mon tm_year tm_wday tm_yday".split(' ').map(Key::from);
    let numbers = [Some(second), Some(minute), Some(hour), day, month, Some(year), weekday, day_of_year];
    let mut fields: Array = names.zip(numbers.map(|number| Value::Int(number.unwrap_or(0)))).collect();
    fields.insert("unparsed", rest);
    Some(fields)
}

impl Parser<'_> {
    fn skip(&mut self, skipped: impl Fn(&u8) -> bool) -> usize {
        let count = self.rest.iter().take_while(|byte| skipped(byte)).count();
        self.rest = &self.rest[count..];
        count
    }

    fn eat(&mut self, word: &[u8]) -> bool {
        let found = self.rest.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
        found && self.rest.split_off(..word.len()).is_some()
    }

    /// The index of the name that comes next, whole or as three letters.
    fn name(&mut self, names: &[&str]) -> Option<i64> {
        Some(names.iter().position(|name| self.eat(name.as_bytes()) || self.eat(&name.as_bytes()[..3]))? as i64)
    }

    fn number(&mut self, least: i64, most: i64) -> Option<i64> {
        self.skip(is_space);
        let (mut number, mut room) = (None, most.ilog10() + 1);
        while let [digit @ b'0'..=b'9', rest @ ..] = self.rest
            && room > 0
            && number.unwrap_or(0) * 10 <= most
        {
            (number, room, self.rest) = (Some(number.unwrap_or(0) * 10 + i64::from(digit - b'0')), room - 1, rest);
        }
        number.filter(|number| (least..=most).contains(number))
    }

    fn follow(&mut self, mut format: &[u8]) -> Option<()> {
        while let Some(byte) = format.split_off_first() {
            if is_space(byte) {
                self.skip(is_space);
            } else if *byte == b'%' {
                let at = format.iter().position(|byte| !b"_-^#EO".contains(byte) && !byte.is_ascii_digit())?;
                self.convert(format.split_off(..=at)?[at])?;
            } else {
                self.rest = self.rest.strip_prefix(&[*byte])?;
            }
        }
        Some(())
    }

    fn convert(&mut self, conversion: u8) -> Option<()> {
        self.has_date |= b"bBhCdemsyY".contains(&conversion);
        match conversion {
            b'%' => self.rest = self.rest.strip_prefix(b"%")?,
            b'n' | b't' => _ = self.skip(is_space),
            b'a' | b'A' => self.weekday = Some(self.name(&WEEKDAY_NAMES)?),
            b'b' | b'B' | b'h' => self.month = Some(self.name(&MONTH_NAMES)?),
            b'c' => self.follow(b"%a %b %e %H:%M:%S %Y")?,
            b'D' | b'x' => self.follow(b"%m/%d/%y")?,
            b'F' => self.follow(b"%Y-%m-%d")?,
            b'r' => self.follow(b"%I:%M:%S %p")?,
            b'R' => self.follow(b"%H:%M")?,
            b'T' | b'X' => self.follow(b"%H:%M:%S")?,
            b'C' => self.century = Some(self.number(0, 99)?),
            b'd' | b'e' => self.day = Some(self.number(1, 31)?),
            b'H' | b'k' => (self.hour, self.has_twelve_hours) = (self.number(0, 23)?, false),
            b'I' | b'l' => (self.hour, self.has_twelve_hours) = (self.number(1, 12)? % 12, true),
            b'j' => self.day_of_year = Some(self.number(1, 366)? - 1),
            b'm' => self.month = Some(self.number(1, 12)? - 1),
            b'M' => self.minute = self.number(0, 59)?,
            b'S' => self.second = self.number(0, 61)?,
            b'p' => self.is_afternoon = [b"AM", b"PM"].iter().position(|word| self.eat(*word))? == 1,
            b'u' => self.weekday = Some(self.number(1, 7)? % 7),
            b'w' => self.weekday = Some(self.number(0, 6)?),
            b'U' | b'W' => self.week = Some((self.number(0, 53)?, (conversion == b'W').into())),
            b'y' => (self.year, self.has_short_year) = ((self.number(0, 99)? + 31) % 100 + 69, true),
            b'Y' => (self.year, self.has_short_year) = (self.number(0, 9999)? - 1900, false),
            b's' => self.timestamp()?,
            // These are read and then forgotten.
            b'g' => _ = self.number(0, 99)?,
            b'V' => _ = self.number(0, 53)?,
            b'G' => (self.skip(u8::is_ascii_digit) > 0).then_some(())?,
            b'Z' => _ = self.skip(is_space) + self.skip(|byte| !is_space(byte)),
            b'z' => self.offset()?,
            _ => return None,
        }
        Some(())
    }

    fn offset(&mut self) -> Option<()> {
        self.skip(is_space);
        self.rest = match self.rest {
            [b'Z', rest @ ..] => rest,
            [b'+' | b'-', b'0'..=b'9', b'0'..=b'9', rest @ ..] => match rest {
                [b':', b'0'..=b'5', b'0'..=b'9', rest @ ..] | [b'0'..=b'5', b'0'..=b'9', rest @ ..] => rest,
                [b':', b'0'..=b'9', ..] | [b'0'..=b'9', ..] => return None,
                [b':', rest @ ..] | rest => rest,
            },
            _ => return None,
        };
        Some(())
    }

    /// Seconds since 1970, as a time in UTC.
    fn timestamp(&mut self) -> Option<()> {
        let digits = self.rest;
        let seconds: i64 = str::from_utf8(&digits[..self.skip(u8::is_ascii_digit)]).ok()?.parse().ok()?;
        let time = phpc_datetime::Civil::from_seconds(seconds, 0);
        (self.second, self.minute, self.hour) = (time.second, time.minute, time.hour);
        (self.day, self.month, self.year) = (Some(time.day), Some(time.month - 1), time.year - 1900);

        Some(())
    }

    fn days_before(&self, month: i64) -> i64 {
        (1..=month).map(|month| days_in_month(1900 + self.year, month)).sum()
    }

    fn weekday_of(&self, day_of_year: i64) -> i64 {
        let years = 1899 + self.year;
        (1 + years + years.div_euclid(4) - years.div_euclid(100) + years.div_euclid(400) + day_of_year).rem_euclid(7)
    }

    fn fill_date_from(&mut self, day_of_year: i64) {
        let month = (0..12).rfind(|&month| self.days_before(month) <= day_of_year).unwrap_or(0);
        self.day = self.day.or(Some(day_of_year - self.days_before(month) + 1));
        self.month = self.month.or(Some(month));
    }

    /// Derives the fields that were not given from those that were.
    fn complete(&mut self) {
        self.hour += if self.has_twelve_hours && self.is_afternoon { 12 } else { 0 };
        if let Some(century) = self.century {
            self.year = (century - 19) * 100 + if self.has_short_year { self.year % 100 } else { 0 };
        }
        if let (Some((week, first_day)), Some(weekday)) = (self.week, self.weekday) {
            let first_week = (7 + first_day - self.weekday_of(0)) % 7;
            let day_of_year =
                *self.day_of_year.get_or_insert(first_week + (week - 1) * 7 + (weekday - first_day + 7) % 7);
            self.fill_date_from(day_of_year);
        } else if self.has_date {
            if let (Some(day_of_year), None) = (self.day_of_year, self.weekday) {
                self.fill_date_from(day_of_year);
            }
            let day_of_year = self.days_before(self.month.unwrap_or(0)) + self.day.unwrap_or(0) - 1;
            self.weekday = self.weekday.or(Some(self.weekday_of(day_of_year)));
            self.day_of_year = self.day_of_year.or(Some(day_of_year));
        }
    }
}
