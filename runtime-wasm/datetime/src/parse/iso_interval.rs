//! Reads ISO 8601's durations and recurring intervals: `P1Y2DT3H`, `R4/2012-07-01T00:00:00Z/P7D`.

use super::cursor::{Cursor, value_of};
use crate::{Civil, Interval, Moment, Zone};

#[derive(Default)]
pub struct Recurrence {
    pub count: i64,
    pub start: Option<Moment>,
    pub end: Option<Moment>,
    pub duration: Option<Interval>,
}

/// `None` if the text is malformed.
pub fn iso_interval(text: &[u8]) -> Option<Recurrence> {
    let mut recurrence = Recurrence::default();
    let mut rest = Cursor(Some(text).filter(|text| !text.is_empty())?);
    loop {
        rest.take_while(|byte| b" .,/\t\n\r\0".contains(byte));
        if rest.0.is_empty() {
            return Some(recurrence);
        } else if rest.eat(b"R") {
            recurrence.count = value_of(Some(rest.take_while(u8::is_ascii_digit)).filter(|digits| !digits.is_empty())?);
        } else if rest.eat(b"P") {
            let amount = &mut recurrence.duration.get_or_insert_default().amount;
            *amount = date_and_time(&mut rest, b"--T::").or_else(|| duration(&mut rest, *amount))?;
        } else {
            let civil = date_and_time(&mut rest, b"--T::").or_else(|| date_and_time(&mut rest, b"  T  "))?;
            if civil.month == 0 || civil.day == 0 || !rest.eat(b"Z") {
                return None;
            }
            let is_end = recurrence.start.is_some() || recurrence.duration.is_some();
            let moment = Moment::new(civil.seconds(), 0, Zone::Offset(0));
            *if is_end { &mut recurrence.end } else { &mut recurrence.start } = Some(moment);
        }
    }
}

/// Reads six fields of full width. A space among the separators stands for none.
fn date_and_time(rest: &mut Cursor, separators: &[u8; 5]) -> Option<Civil> {
    let mut ahead = Cursor(rest.0);
    let mut fields = [0; 6];
    for (index, most) in [9999, 12, 31, 24, 59, 59].into_iter().enumerate() {
        let width = if index == 0 { 4 } else { 2 };
        let digits = ahead.take(width, u8::is_ascii_digit);
        fields[index] = value_of(digits);
        let is_separated = separators.get(index).is_none_or(|&separator| separator == b' ' || ahead.eat(&[separator]));
        if digits.len() < width || fields[index] > most || !is_separated {
            return None;
        }
    }
    *rest = ahead;
    let [year, month, day, hour, minute, second] = fields;
    Some(Civil { year, month, day, hour, minute, second, micro: 0 })
}

fn duration(rest: &mut Cursor, mut amount: Civil) -> Option<Civil> {
    let has_date = read_counts(rest, b"YMWD", |unit, count| match unit {
        b'Y' => amount.year = count,
        b'M' => amount.month = count,
        _ => amount.day += count * if unit == b'W' { 7 } else { 1 },
    });
    if !rest.eat(b"T") {
        return has_date.then_some(amount);
    }
    let has_time = read_counts(rest, b"HMS", |unit, count| match unit {
        b'H' => amount.hour = count,
        b'M' => amount.minute = count,
        _ => amount.second = count,
    });
    has_time.then_some(amount)
}

/// Reads counts of any of the units, in their order, and tells whether there was one.
fn read_counts(rest: &mut Cursor, units: &[u8], mut found: impl FnMut(u8, i64)) -> bool {
    let length = rest.0.len();
    for &unit in units {
        let mut ahead = Cursor(rest.0);
        let digits = ahead.take(12, u8::is_ascii_digit);
        if !digits.is_empty() && ahead.eat(&[unit]) {
            found(unit, value_of(digits));
            *rest = ahead;
        }
    }
    rest.0.len() < length
}
