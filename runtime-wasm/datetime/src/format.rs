//! Writes moments as `date` does, and intervals as `DateInterval::format` does.

use crate::calendar::{self, SECONDS_PER_DAY};
use crate::{Interval, Moment, Zone};

/// Appends a number, padded with zeros to a width that includes its sign.
pub(crate) fn push_number(out: &mut Vec<u8>, number: i64, width: usize) {
    let mut digits = [b'0'; 20];
    let (mut start, mut rest) = (digits.len(), number.unsigned_abs());
    while rest > 0 {
        start -= 1;
        (digits[start], rest) = (b'0' + (rest % 10) as u8, rest / 10);
    }
    if number < 0 {
        out.push(b'-');
    }
    out.extend_from_slice(&digits[start.min(digits.len() - width.saturating_sub((number < 0).into()).max(1))..]);
}

pub(crate) fn push_offset(out: &mut Vec<u8>, offset: i32, separator: &str) {
    out.push(if offset < 0 { b'-' } else { b'+' });
    push_number(out, (offset / 3600).abs().into(), 2);
    out.extend_from_slice(separator.as_bytes());
    push_number(out, (offset / 60 % 60).abs().into(), 2);
}

impl Moment {
    /// What a letter of `date` stands for if that is a number, with the width that it is padded to.
    pub fn number(&self, letter: u8) -> Option<(i64, usize)> {
        let civil = &self.civil;
        Some(match letter {
            b'd' => (civil.day, 2),
            b'j' => (civil.day, 1),
            b'w' => (civil.weekday(), 1),
            b'N' => (civil.iso_weekday(), 1),
            b'z' => (civil.day_of_year(), 1),
            b'W' => (civil.iso_week().1, 2),
            b'o' => (civil.iso_week().0, 1),
            b'm' => (civil.month, 2),
            b'n' => (civil.month, 1),
            b't' => (calendar::days_in_month(civil.year, civil.month), 1),
            b'L' => (calendar::is_leap_year(civil.year).into(), 1),
            b'y' => (civil.year.rem_euclid(100), 2),
            b'Y' => (civil.year, 4 + usize::from(civil.year < 0)),
            b'B' => (self.timestamp.wrapping_add(3600).rem_euclid(SECONDS_PER_DAY) * 10 / 864, 3),
            b'g' => (civil.hour_of_twelve(), 1),
            b'G' => (civil.hour, 1),
            b'h' => (civil.hour_of_twelve(), 2),
            b'H' => (civil.hour, 2),
            b'i' => (civil.minute, 2),
            b's' => (civil.second, 2),
            b'u' => (civil.micro, 6),
            b'v' => (civil.micro / 1000, 3),
            b'I' => (self.local.is_dst.into(), 1),
            b'Z' => (self.local.offset.into(), 1),
            b'U' => (self.timestamp, 1),
            _ => return None,
        })
    }

    pub fn format(&self, format: &[u8]) -> Vec<u8> {
        let mut out = Vec::with_capacity(format.len() + 24);
        let mut letters = format.iter();
        while let Some(&letter) = letters.next() {
            match self.number(letter) {
                Some((number, width)) => push_number(&mut out, number, width),
                None if letter == b'\\' => out.push(letters.next().copied().unwrap_or(0)),
                None => self.push_text(letter, &mut out),
            }
        }
        out
    }

    fn push_text(&self, letter: u8, out: &mut Vec<u8>) {
        let (civil, local) = (&self.civil, self.local);
        let text = match letter {
            b'D' => &civil.weekday_name()[..3],
            b'l' => civil.weekday_name(),
            b'M' => &civil.month_name()[..3],
            b'F' => civil.month_name(),
            b'S' => match civil.day {
                1 | 21 | 31 => "st",
                2 | 22 => "nd",
                3 | 23 => "rd",
                _ => "th",
            },
            b'a' => ["am", "pm"][usize::from(civil.hour >= 12)],
            b'A' => ["AM", "PM"][usize::from(civil.hour >= 12)],
            b'x' | b'X' => {
                out.extend((civil.year >= if letter == b'x' { 10_000 } else { 0 }).then_some(b'+'));
                return out.extend(self.format(b"Y"));
            }
            b'T' if !matches!(self.zone, Zone::Offset(_)) => local.abbreviation,
            b'p' if matches!(local.abbreviation, "UTC" | "Z") || self.zone.name() == b"UTC" => "Z",
            b'p' if matches!(self.zone, Zone::Offset(-59..60)) => "Z",
            b'T' => return out.extend(self.format(br"\G\M\TO")),
            b'P' | b'p' => return push_offset(out, local.offset, ":"),
            b'O' => return push_offset(out, local.offset, ""),
            b'e' => return out.extend(self.zone.name()),
            b'c' | b'r' => {
                let [before, after]: [&[u8]; 2] =
                    if letter == b'c' { [b"", b"-m-d\\TH:i:sP"] } else { [b"D, d M ", b" H:i:s O"] };
                out.extend(self.format(before));
                push_number(out, civil.year, 4);
                return out.extend(self.format(after));
            }
            _ => return out.push(letter),
        };
        out.extend_from_slice(text.as_bytes());
    }
}

impl Interval {
    pub fn format(&self, format: &[u8]) -> Vec<u8> {
        let mut out = Vec::with_capacity(format.len() + 8);
        let mut letters = format.iter();
        while let Some(&byte) = letters.next() {
            if byte != b'%' {
                out.push(byte);
            } else if let Some(&letter) = letters.next() {
                self.push_part(letter, &mut out);
            }
        }
        out
    }

    fn push_part(&self, letter: u8, out: &mut Vec<u8>) {
        let narrow = |number: i64| i64::from(number as i32);
        let (number, padded_width) = match (letter.to_ascii_lowercase(), self.total_days) {
            (b'y', _) => (narrow(self.amount.year), 2),
            (b'm', _) => (narrow(self.amount.month), 2),
            (b'd', _) => (narrow(self.amount.day), 2),
            (b'h', _) => (narrow(self.amount.hour), 2),
            (b'i', _) => (narrow(self.amount.minute), 2),
            (b's', _) => (self.amount.second, 2),
            (b'f', _) => (self.amount.micro, 6),
            (_, Some(days)) if letter == b'a' => (narrow(days), 1),
            (_, None) if letter == b'a' => return out.extend(b"(unknown)"),
            (b'r', _) => return out.extend(if self.inverted { Some(b'-') } else { (letter == b'R').then_some(b'+') }),
            (b'%', _) => return out.push(b'%'),
            _ => return out.extend([b'%', letter]),
        };
        push_number(out, number, if letter.is_ascii_uppercase() { padded_width } else { 1 });
    }
}
