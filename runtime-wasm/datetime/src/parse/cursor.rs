//! Reads the numbers, words and zones that dates are made of.

use super::words::{self, Unit};
use crate::Zone;
use crate::zone::{Abbreviation, Rules};

/// The text that is left.
pub struct Cursor<'a>(pub &'a [u8]);

/// Reads the zone at the start of a text, and gives what follows it too.
pub fn zone(text: &[u8]) -> (Option<Zone>, &[u8]) {
    let mut cursor = Cursor(text);
    (cursor.zone(), cursor.0)
}

pub fn value_of(digits: &[u8]) -> i64 {
    digits.iter().fold(0, |number: i64, digit| number.saturating_mul(10).saturating_add(i64::from(digit - b'0')))
}

/// Puts a year of fewer than four digits between 1970 and 2069.
pub fn full_year(digits: &[u8]) -> i64 {
    match value_of(digits) {
        year @ ..70 if digits.len() < 4 => year + 2000,
        year @ ..100 if digits.len() < 4 => year + 1900,
        year => year,
    }
}

/// The microseconds in the digits after a decimal point.
pub fn micros(digits: &[u8]) -> i64 {
    let digits = &digits[..digits.len().min(6)];
    value_of(digits) * 10i64.pow(6 - digits.len() as u32)
}

pub fn hour_of_day(hour: i64, is_afternoon: bool) -> i64 {
    hour + if is_afternoon { 12 } else { 0 } - if hour == 12 { 12 } else { 0 }
}

impl<'a> Cursor<'a> {
    pub fn peek(&self) -> Option<u8> {
        self.0.first().copied()
    }

    /// Skips one byte if it is among these.
    pub fn eat(&mut self, bytes: &[u8]) -> bool {
        let found = self.peek().is_some_and(|byte| bytes.contains(&byte));
        self.0 = &self.0[usize::from(found)..];
        found
    }

    pub fn take(&mut self, most: usize, accepts: impl Fn(&u8) -> bool) -> &'a [u8] {
        let taken;
        (taken, self.0) = self.0.split_at(self.0.iter().take(most).take_while(|byte| accepts(byte)).count());
        taken
    }

    pub fn take_while(&mut self, accepts: impl Fn(&u8) -> bool) -> &'a [u8] {
        self.take(usize::MAX, accepts)
    }

    pub fn skip_spaces(&mut self) {
        while let [b' ' | b'\t', rest @ ..] | [0xc2, 0xa0, rest @ ..] | [0xe2, 0x80, 0xaf, rest @ ..] = self.0 {
            self.0 = rest;
        }
    }

    /// The next digits, whatever comes before them.
    pub fn digits(&mut self, most: usize) -> Option<&'a [u8]> {
        self.take_while(|byte| !byte.is_ascii_digit());
        Some(self.take(most, u8::is_ascii_digit)).filter(|digits| !digits.is_empty())
    }

    pub fn number(&mut self, most: usize) -> Option<i64> {
        self.digits(most).map(value_of)
    }

    pub fn signed_number(&mut self, most: usize) -> Result<i64, &'static str> {
        self.take_while(|byte| !matches!(byte, b'0'..=b'9' | b'+' | b'-'));
        let minus_signs =
            self.take_while(|byte| matches!(byte, b'+' | b'-')).iter().filter(|&&sign| sign == b'-').count();
        let sign = if minus_signs % 2 == 0 { 1 } else { -1 };
        let mut digits = self.digits(most).ok_or("Found unexpected data")?.iter();
        let number =
            digits.try_fold(0i64, |number, digit| number.checked_mul(10)?.checked_add(sign * i64::from(digit - b'0')));
        number.ok_or("Number out of range")
    }

    pub fn skip_day_suffix(&mut self) {
        if self
            .0
            .get(..2)
            .is_some_and(|two| [b"st", b"nd", b"rd", b"th"].iter().any(|end| two.eq_ignore_ascii_case(*end)))
        {
            self.0 = &self.0[2..];
        }
    }

    pub fn word(&mut self) -> &'a [u8] {
        self.take_while(u8::is_ascii_alphabetic)
    }

    pub fn unit(&mut self) -> Option<Unit> {
        words::unit(self.take_while(|byte| !b" ,\t;:/.-()".contains(byte)))
    }

    /// Finds and reads "am" or "p.m.", and tells whether it is the afternoon.
    pub fn meridian(&mut self) -> Option<bool> {
        self.take_while(|byte| !b"AaPp".contains(byte));
        let is_afternoon = self.0.split_off_first()?.eq_ignore_ascii_case(&b'p');
        let is_dotted = self.eat(b".");
        (self.eat(b"Mm") && (!is_dotted || self.eat(b"."))).then_some(is_afternoon)
    }

    pub fn zone(&mut self) -> Option<Zone> {
        self.take_while(|byte| b" \t(".contains(byte));
        if let [b'G', b'M', b'T', b'+' | b'-', ..] = self.0 {
            self.0 = &self.0[3..];
        }
        let sign = if self.peek() == Some(b'-') { -1 } else { 1 };
        let zone = if self.eat(b"+-") {
            self.offset().map(|seconds| Zone::Offset(sign * seconds as i32))
        } else {
            let name = self.take_while(|byte| byte.is_ascii_alphanumeric() || b"/_-+".contains(byte));
            let abbreviation = (name != b"UTC").then(|| Abbreviation::meanings(name).next()).flatten();
            abbreviation.map(|meaning| Zone::Abbreviation(meaning.local)).or_else(|| Rules::find(name).map(Zone::Named))
        };
        self.take_while(|&byte| byte == b')');
        zone
    }

    fn offset(&mut self) -> Option<i64> {
        let text = self.take_while(|byte| matches!(byte, b'0'..=b'9' | b':'));
        let from = |start: usize| value_of(Cursor(&text[start..]).take_while(u8::is_ascii_digit));
        let (hours, minutes, seconds) = match text {
            [_] | [_, _] | [_, _, b':'] => (from(0), 0, 0),
            [_, b':', _] | [_, b':', _, _] => (from(0), from(2), 0),
            [_, _, b':', _] | [_, _, b':', _, _] => (from(0), from(3), 0),
            [_, _, _] | [_, _, _, _] => (from(0) / 100, from(0) % 100, 0),
            [_, _, _, _, _, _] => (from(0) / 10_000, from(0) / 100 % 100, from(0) % 100),
            [_, _, b':', _, _, b':', _, _] => (from(0), from(3), from(6)),
            _ => return None,
        };
        Some(hours * 3600 + minutes * 60 + seconds)
    }
}
