//! The English words in dates.

use crate::Civil;
use crate::calendar::{MONTH_NAMES, WEEKDAY_NAMES};

#[derive(Clone, Copy)]
pub enum Unit {
    /// A field of an amount, and how many of it one unit is.
    Field(fn(&mut Civil) -> &mut i64, i64),
    Weekday(i64),
    WorkingDay,
}

/// The place of a word in a list, counted from 1.
fn place<'a>(word: &[u8], list: impl IntoIterator<Item = &'a str>) -> Option<i64> {
    (1..).zip(list).find(|(_, known)| known.as_bytes().eq_ignore_ascii_case(word)).map(|(place, _)| place)
}

pub fn month(word: &[u8]) -> Option<i64> {
    const ROMAN: [&str; 12] = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"];
    place(word, MONTH_NAMES.iter().map(|name| &name[..3]))
        .or_else(|| place(word, MONTH_NAMES))
        .or_else(|| place(word, ROMAN))
        .or_else(|| word.eq_ignore_ascii_case(b"sept").then_some(9))
}

/// The count that "next", "last", "this" or an ordinal stands for.
pub fn count(word: &[u8]) -> i64 {
    let ordinals = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth";
    match &word.to_ascii_lowercase()[..] {
        b"next" => 1,
        b"last" | b"previous" => -1,
        b"eight" => 8,
        _ => place(word, ordinals.split(' ')).unwrap_or(0),
    }
}

pub fn unit(word: &[u8]) -> Option<Unit> {
    let word = word.to_ascii_lowercase();
    let singular = word.strip_suffix(b"s").unwrap_or(&word);
    Some(match (str::from_utf8(singular).ok()?, singular.len() < word.len()) {
        ("m", true) | ("msec" | "millisecond", _) => Unit::Field(|amount| &mut amount.micro, 1000),
        ("µ", true) | ("usec" | "µsec" | "microsecond", _) => Unit::Field(|amount| &mut amount.micro, 1),
        ("sec" | "second", _) => Unit::Field(|amount| &mut amount.second, 1),
        ("min" | "minute", _) => Unit::Field(|amount| &mut amount.minute, 1),
        ("hour", _) => Unit::Field(|amount| &mut amount.hour, 1),
        ("day", _) => Unit::Field(|amount| &mut amount.day, 1),
        ("week", _) => Unit::Field(|amount| &mut amount.day, 7),
        ("fortnight" | "forthnight", _) => Unit::Field(|amount| &mut amount.day, 14),
        ("month", _) => Unit::Field(|amount| &mut amount.month, 1),
        ("year", _) => Unit::Field(|amount| &mut amount.year, 1),
        ("weekday", _) => Unit::WorkingDay,
        ("tue", true) => Unit::Weekday(2),
        ("wedne", true) => Unit::Weekday(3),
        ("thur", false) => Unit::Weekday(4),
        _ => Unit::Weekday(
            place(singular, WEEKDAY_NAMES).or_else(|| place(&word, WEEKDAY_NAMES.map(|name| &name[..3])))? - 1,
        ),
    })
}
