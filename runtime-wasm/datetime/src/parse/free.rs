//! What each token of a date string adds to the reading.

use super::cursor::{Cursor, full_year, hour_of_day, micros};
use super::scanner::{Scanner, Token};
use super::words::{self, Unit};
use super::{Problem, Reading, UNKNOWN_ZONE};
use crate::{Anchor, Civil, Interval, Special, Zone, calendar};

/// An error's message.
type Result<T = ()> = std::result::Result<T, &'static str>;

const DOUBLE_TIME: &str = "Double time specification";
const DOUBLE_ZONE: &str = "Double timezone specification";

struct Reader<'a> {
    text: &'a [u8],
    /// Where the current token starts.
    start: usize,
    token: Cursor<'a>,
    reading: Reading,
    /// Kept apart from the reading because "ago" and "week" act on it without making the text relative.
    relative: Interval,
    is_relative: bool,
    has_date: bool,
    times: u32,
    zones: u32,
}

/// Reads a text as `strtotime` does.
pub fn free(text: &[u8]) -> Reading {
    let is_content = |byte: &u8| !matches!(byte, b' ' | b'\t'..=b'\r');
    let trimmed = text.iter().position(is_content).zip(text.iter().rposition(is_content));
    let text = trimmed.map_or(&text[text.len().saturating_sub(1)..], |(first, last)| &text[first..=last]);
    let mut reader = Reader {
        text,
        start: 0,
        token: Cursor(&[]),
        reading: Reading::default(),
        relative: Interval::default(),
        is_relative: false,
        has_date: false,
        times: 0,
        zones: 0,
    };
    if text.is_empty() {
        reader.fail("Empty string");
    }
    let mut scanner = Scanner::new(text);
    while reader.start <= text.len() {
        let (token, end) = scanner.token_at(reader.start);
        reader.token = Cursor(&text[reader.start..end.min(text.len())]);
        if let Err(message) = reader.read(token) {
            reader.fail(message);
        }
        reader.start = end;
    }
    if reader.times > 0 && reader.reading.has_invalid_time() {
        reader.warn("The parsed time was invalid");
    }
    if reader.has_date && reader.reading.has_invalid_date() {
        reader.warn("The parsed date was invalid");
    }
    let relative = reader.is_relative.then_some(reader.relative);
    let is_absolute = reader.has_date || reader.times > 0 || reader.zones > 0;
    Reading { relative, is_absolute, starts_day: reader.has_date && reader.times == 0, ..reader.reading }
}

impl Reader<'_> {
    fn fail(&mut self, message: &'static str) {
        self.reading.problems.errors.push(Problem::at(self.text, self.start, message));
    }

    fn warn(&mut self, message: &'static str) {
        self.reading.problems.warnings.push(Problem::at(self.text, self.start, message));
    }

    fn read(&mut self, token: Token) -> Result {
        use Token::*;
        self.is_relative |= matches!(
            token,
            Yesterday | Tomorrow | Timestamp | DayOfMonth | WeekdayOfMonth | Weekday | Week | WordedAmount | Amount
        );
        match token {
            Ignored => {}
            Unexpected => return Err("Unexpected character"),
            Yesterday | Midnight | Tomorrow | Noon => self.named_time(token),
            Timestamp => self.timestamp(),
            Zone if self.begin_zone() => self.zone()?,
            Zone => {}
            Year => self.reading.year = self.token.number(4),
            Time | PackedTime | TimeOrYear | QuarterHour => self.time(token)?,
            DayOfMonth | WeekdayOfMonth | Weekday | Week | WordedAmount | Amount | Ago => self.relative(token)?,
            _ => self.date(token)?,
        }
        Ok(())
    }

    fn forget_time(&mut self) {
        self.times = 0;
        self.reading.set_time(Civil::default());
    }

    fn begin_time(&mut self) -> Result {
        if self.times > 0 {
            return Err(DOUBLE_TIME);
        }
        self.forget_time();
        self.times = 1;
        Ok(())
    }

    /// Whether this is the first zone, which is the one that counts.
    fn begin_zone(&mut self) -> bool {
        self.zones += 1;
        match self.zones {
            1 => {}
            2 => self.warn(DOUBLE_ZONE),
            _ => self.fail(DOUBLE_ZONE),
        }
        self.zones == 1
    }

    fn zone(&mut self) -> Result {
        self.reading.names_zone = true;
        self.reading.zone = Some(self.token.zone().ok_or(UNKNOWN_ZONE)?);
        Ok(())
    }

    fn signed_number(&mut self, most_digits: usize) -> i64 {
        self.token.signed_number(most_digits).unwrap_or_else(|message| {
            self.fail(message);
            0
        })
    }

    fn named_time(&mut self, token: Token) {
        self.forget_time();
        match token {
            Token::Yesterday => self.relative.amount.day = -1,
            Token::Tomorrow => self.relative.amount.day = 1,
            Token::Noon => (self.reading.hour, self.times) = (Some(12), 1),
            _ => {}
        }
    }

    fn timestamp(&mut self) {
        self.forget_time();
        self.has_date = false;
        self.reading.set_date(Civil::default());
        if !self.begin_zone() {
            return;
        }
        let sign = if self.token.0.contains(&b'-') { -1 } else { 1 };
        let seconds = self.signed_number(24);
        self.relative.amount.second = self.relative.amount.second.wrapping_add(seconds);
        if self.token.eat(b".") {
            self.relative.amount.micro = sign * micros(self.token.0);
        }
        self.reading.set_date(Civil::from_seconds(0, 0));
        (self.reading.zone, self.reading.names_zone) = (Some(Zone::Offset(0)), true);
    }

    fn time(&mut self, token: Token) -> Result {
        match token {
            Token::TimeOrYear if self.times == 1 => (self.reading.year, self.times) = (self.token.number(4), 2),
            Token::QuarterHour => {
                let is_past = self.token.peek() == Some(b'b');
                self.times = 0;
                self.begin_time()?;
                let hour = self.token.number(2).map(|hour| hour - i64::from(!is_past));
                (self.reading.hour, self.reading.minute) = (hour, Some(if is_past { 15 } else { 45 }));
                self.meridian();
            }
            _ => {
                let fraction = self.reading.micro;
                self.begin_time()?;
                self.clock();
                self.meridian();
                if token == Token::TimeOrYear {
                    self.reading.micro = fraction;
                }
            }
        }
        Ok(())
    }

    /// Reads the hour, and any minutes, seconds and fraction.
    fn clock(&mut self) {
        self.reading.hour = self.token.number(2);
        for field in [&mut self.reading.minute, &mut self.reading.second] {
            if self.token.eat(b":.") || self.token.peek().is_some_and(|byte| byte.is_ascii_digit()) {
                *field = self.token.number(2);
            }
        }
        if self.token.eat(b":.") {
            self.reading.micro = self.token.digits(usize::MAX).map(micros);
        }
    }

    fn meridian(&mut self) {
        if let Some(letter) = self.token.0.iter().find(|byte| byte.is_ascii_alphabetic()) {
            self.reading.hour = self.reading.hour.map(|hour| hour_of_day(hour, letter.eq_ignore_ascii_case(&b'p')));
        }
    }

    fn year(&mut self) {
        self.reading.year = self.token.digits(4).map(full_year);
    }

    /// Reads a month, as a number or a name.
    fn month(&mut self) {
        self.token.take_while(|byte| !byte.is_ascii_alphanumeric());
        self.reading.month = words::month(self.token.word()).or_else(|| self.token.number(2));
    }

    fn day(&mut self) {
        self.reading.day = self.token.number(2).or(Some(1));
        self.token.skip_day_suffix();
    }

    fn date(&mut self, token: Token) -> Result {
        if matches!(token, Token::DateAndTime | Token::LogTime) {
            self.begin_time()?;
        }
        if std::mem::replace(&mut self.has_date, true) {
            return Err("Double date specification");
        }
        match token {
            Token::Month => self.month(),
            Token::MonthDayYear | Token::MonthDayTime | Token::MonthDayTime12 => {
                let is_numeric = self.token.peek().is_some_and(|byte| byte.is_ascii_digit());
                self.month();
                self.day();
                if token != Token::MonthDayYear {
                    self.begin_time()?;
                } else if !is_numeric || !self.token.0.is_empty() {
                    self.year();
                }
            }
            Token::DayMonthYear | Token::LogTime => {
                self.day();
                self.month();
                if !self.token.0.is_empty() {
                    self.year();
                }
            }
            Token::MonthYear => {
                self.month();
                self.year();
                self.day();
            }
            Token::YearAndDay => {
                self.year();
                (self.reading.month, self.reading.day) = (Some(1), self.token.number(3));
            }
            Token::IsoWeek => {
                let [year, week, day] = [4, 2, 1].map(|digits| self.token.number(digits).unwrap_or(1));
                self.reading.set_date(Civil { year, month: 1, day: 1, ..Civil::default() });
                (self.relative.amount.day, self.is_relative) = (calendar::iso_week_offset(year, week, day), true);
            }
            _ => {
                match token {
                    Token::IsoDate => self.reading.year = Some(self.signed_number(19)),
                    _ => self.year(),
                }
                self.month();
                self.day();
            }
        }
        if matches!(token, Token::DateAndTime | Token::LogTime | Token::MonthDayTime | Token::MonthDayTime12) {
            self.time_after_date(token)?;
        }
        Ok(())
    }

    fn time_after_date(&mut self, token: Token) -> Result {
        self.clock();
        if token == Token::MonthDayTime12 {
            self.meridian();
        } else if !self.token.0.is_empty() {
            self.zone()?;
        }
        Ok(())
    }

    fn relative(&mut self, token: Token) -> Result {
        let relative = &mut self.relative;
        match token {
            Token::DayOfMonth if self.token.eat(b"Ll") => relative.anchor = Some(Anchor::LastDayOfMonth),
            Token::DayOfMonth => relative.anchor = Some(Anchor::FirstDayOfMonth),
            Token::Ago => {
                relative.amount = Civil { micro: relative.amount.micro, ..relative.amount.negated() };
                relative.weekday.number = if relative.weekday.number == 0 { -7 } else { -relative.weekday.number };
                if let Some(Special::WorkingDays(count)) = &mut relative.special {
                    *count = -*count;
                }
            }
            Token::Weekday => {
                relative.weekday.number = if let Some(Unit::Weekday(number)) = self.token.unit() { number } else { 1 };
                (relative.has_weekday, relative.weekday.counts_today) = (true, true);
                self.forget_time();
            }
            Token::Amount => {
                let count = self.signed_number(24);
                self.add_units(count, true)?;
            }
            _ => {
                let count = words::count(self.token.word());
                if token == Token::WeekdayOfMonth {
                    relative.special = Some(if count > 0 { Special::FromMonthStart } else { Special::FromMonthEnd });
                }
                if self.add_units(count, count == 0 || count > 0 && token == Token::WeekdayOfMonth)? {
                    self.forget_time();
                }
                if token == Token::Week {
                    self.relative.weekday.within_week = true;
                    if !std::mem::replace(&mut self.relative.has_weekday, true) {
                        self.relative.weekday.number = 1;
                    }
                }
            }
        }
        Ok(())
    }

    /// Reads a unit and adds a count of it. Tells whether the unit is a kind of day.
    fn add_units(&mut self, count: i64, counts_today: bool) -> Result<bool> {
        self.token.skip_spaces();
        let relative = &mut self.relative;
        match self.token.unit() {
            Some(Unit::Field(field, size)) => {
                let field = field(&mut relative.amount);
                *field = field.checked_add(count * size).ok_or("Number out of range")?;
                return Ok(false);
            }
            Some(Unit::Weekday(number)) => {
                relative.amount.day = relative.amount.day.wrapping_add(7 * (count - i64::from(count > 0)));
                (relative.has_weekday, relative.weekday) =
                    (true, crate::Weekday { number, counts_today, within_week: false });
            }
            Some(Unit::WorkingDay) => relative.special = Some(Special::WorkingDays(count)),
            None => return Ok(false),
        }
        Ok(true)
    }
}
