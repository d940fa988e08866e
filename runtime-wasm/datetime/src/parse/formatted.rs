//! Reads a text in a given format, as `DateTime::createFromFormat` does.

use super::cursor::{Cursor, full_year, hour_of_day, micros, value_of};
use super::words::{self, Unit};
use super::{Problem, Reading, UNKNOWN_ZONE};
use crate::{Civil, Weekday, Zone};

/// An error's message.
type Result<T = ()> = std::result::Result<T, &'static str>;

const SEPARATORS: &[u8] = b";:/.,-()";
const HOUR_TOO_HIGH: &str = "Hour cannot be higher than 12";

struct Reader<'a> {
    text: &'a [u8],
    /// Where the current field starts.
    start: usize,
    rest: Cursor<'a>,
    reading: Reading,
    allows_trailing_data: bool,
}

pub fn formatted(format: &[u8], text: &[u8]) -> Reading {
    let mut reader =
        Reader { text, start: 0, rest: Cursor(text), reading: Reading::default(), allows_trailing_data: false };
    let mut letters = format.iter().copied().take_while(|&letter| letter != 0);
    while let Some(letter) = letters.next() {
        let is_exhausted = reader.rest.0.is_empty();
        let outcome = match letter {
            b'!' | b'|' | b'+' => {
                reader.modifier(letter);
                Ok(())
            }
            _ if is_exhausted => Err("Not enough data available to satisfy format"),
            b'\\' => letters.next().ok_or("Escaped character expected").and_then(|escaped| {
                reader.rest.eat(&[escaped]).then_some(()).ok_or("The escaped character could not be found")
            }),
            _ => reader.field(letter),
        };
        if let Err(message) = outcome {
            reader.fail(message);
            if is_exhausted {
                break;
            }
        }
        reader.start = text.len() - reader.rest.0.len();
    }
    reader.finish()
}

impl<'a> Reader<'a> {
    fn fail(&mut self, message: &'static str) {
        self.reading.problems.errors.push(Problem::at(self.text, self.start, message));
    }

    fn warn(&mut self, message: &'static str) {
        self.reading.problems.warnings.push(Problem::at(self.text, self.start, message));
    }

    fn finish(mut self) -> Reading {
        match self.rest.0 {
            [] => {}
            _ if self.allows_trailing_data => self.warn("Trailing data"),
            _ => self.fail("Trailing data"),
        }
        let reading = &mut self.reading;
        if reading.hour.or(reading.minute).or(reading.second).or(reading.micro).is_some() {
            reading.set_time(reading.filled(&Civil::default()));
        }
        if self.reading.has_invalid_time() {
            self.warn("The parsed time was invalid");
        }
        if self.reading.year.and(self.reading.month).and(self.reading.day).is_some() && self.reading.has_invalid_date()
        {
            self.warn("The parsed date was invalid");
        }
        self.reading
    }

    fn modifier(&mut self, letter: u8) {
        let (epoch, reading) = (Civil::from_seconds(0, 0), &mut self.reading);
        let civil = match letter {
            b'+' => return self.allows_trailing_data = true,
            b'|' => reading.filled(&epoch),
            _ => {
                reading.zone.take_if(|zone| matches!(zone, Zone::Named(_)));
                epoch
            }
        };
        reading.set_date(civil);
        reading.set_time(civil);
    }

    fn expect_number(&mut self, signs: &[u8]) {
        if !self.rest.peek().is_some_and(|byte| byte.is_ascii_digit() || signs.contains(&byte)) {
            self.fail("Unexpected data found.");
        }
    }

    fn digits(&mut self, least: usize, most: usize, missing: &'static str) -> Result<&'a [u8]> {
        self.expect_number(b"");
        self.rest.digits(most).filter(|digits| digits.len() >= least).ok_or(missing)
    }

    fn signed_number(&mut self, most_digits: usize) -> i64 {
        self.expect_number(b"+-");
        self.rest.signed_number(most_digits).unwrap_or_else(|message| {
            self.reading.problems.errors.push(Problem::at(self.text, 0, message));
            0
        })
    }

    fn field(&mut self, letter: u8) -> Result {
        match letter {
            b'd' | b'j' => {
                self.reading.day = Some(value_of(self.digits(1, 2, "A two digit day could not be found")?))
            }
            b'm' | b'n' => {
                self.reading.month = Some(value_of(self.digits(1, 2, "A two digit month could not be found")?))
            }
            b'y' => self.reading.year = Some(full_year(self.digits(1, 2, "A two digit year could not be found")?)),
            b'Y' => self.reading.year = Some(value_of(self.digits(1, 4, "A four digit year could not be found")?)),
            b'x' | b'X' => self.reading.year = Some(self.signed_number(19)),
            b'i' => self.reading.minute = Some(value_of(self.digits(2, 2, "A two digit minute could not be found")?)),
            b's' => self.reading.second = Some(value_of(self.digits(2, 2, "A two digit second could not be found")?)),
            b'u' => {
                self.reading.micro = Some(micros(self.digits(1, 6, "A six digit microsecond could not be found")?))
            }
            b'v' => {
                self.reading.micro = Some(micros(self.digits(1, 3, "A three digit millisecond could not be found")?))
            }
            b'g' | b'h' | b'G' | b'H' => {
                self.reading.hour = Some(value_of(self.digits(1, 2, "A two digit hour could not be found")?));
                if letter.is_ascii_lowercase() && self.reading.hour > Some(12) {
                    return Err(HOUR_TOO_HIGH);
                }
            }
            b'a' | b'A' => {
                let hour = self.reading.hour.ok_or("Meridian can only come after an hour has been found")?;
                self.reading.hour =
                    Some(hour_of_day(hour, self.rest.meridian().ok_or("A meridian could not be found")?));
            }
            b'M' | b'F' => {
                self.reading.month = Some(words::month(self.rest.word()).ok_or("A textual month could not be found")?);
            }
            b'D' | b'l' => {
                let number = match self.rest.unit().ok_or("A textual day could not be found")? {
                    Unit::Weekday(number) | Unit::Field(_, number) => number,
                    Unit::WorkingDay => 1,
                };
                let relative = self.reading.relative.get_or_insert_default();
                (relative.has_weekday, relative.weekday) =
                    (true, Weekday { number, counts_today: true, within_week: false });
            }
            b'z' => {
                let day = value_of(self.digits(1, 3, "A three digit day-of-year could not be found")?) + 1;
                let year = self.reading.year.ok_or("A 'day of year' can only come after a year has been found")?;
                let mut date = Civil { year, month: 1, day, ..Civil::default() };
                date.normalize();
                self.reading.set_date(date);
            }
            b'U' => {
                let civil = Civil::from_seconds(self.signed_number(24), 0);
                let reading = &mut self.reading;
                reading.set_date(civil);
                [reading.hour, reading.minute, reading.second] = [civil.hour, civil.minute, civil.second].map(Some);
                (reading.zone, reading.names_zone) = (Some(Zone::Offset(0)), true);
            }
            b'e' | b'P' | b'p' | b'T' | b'O' => {
                self.reading.names_zone = true;
                self.reading.zone = Some(self.rest.zone().ok_or(UNKNOWN_ZONE)?);
            }
            _ => self.skip(letter)?,
        }
        Ok(())
    }

    /// Passes over what a letter that is no field matches.
    fn skip(&mut self, letter: u8) -> Result {
        let require = |found: bool, message| if found { Ok(()) } else { Err(message) };
        match letter {
            b'S' => self.rest.skip_day_suffix(),
            b' ' => self.rest.skip_spaces(),
            b'#' => require(self.rest.eat(SEPARATORS), "The separation symbol ([;:/.,-]) could not be found")?,
            _ if SEPARATORS.contains(&letter) => {
                require(self.rest.eat(&[letter]), "The separation symbol could not be found")?
            }
            _ => {
                let byte = self.rest.0.split_off_first();
                if letter == b'*' {
                    self.rest.take_while(|byte| !b" \t.,:;/-0123456789".contains(byte));
                }
                require(matches!(letter, b'?' | b'*') || byte == Some(&letter), "The format separator does not match")?;
            }
        }
        Ok(())
    }
}
