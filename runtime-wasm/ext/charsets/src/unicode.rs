//! UTF-8, and the forms of Unicode with wider units.

use crate::{INVALID, TRUNCATED, decode_each};

pub const LAST_POINT: u32 = 0x10_FFFF;
const BYTE_ORDER_MARK: u32 = 0xFEFF;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Units {
    Ucs2,
    Ucs4,
    Utf16,
    Utf32,
}

impl Units {
    pub fn width(self) -> usize {
        if matches!(self, Self::Ucs2 | Self::Utf16) { 2 } else { 4 }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    Big,
    Little,
    /// Big-endian unless the input starts with a mark.
    Marked,
}

impl Order {
    pub fn read(self, unit: &[u8]) -> u32 {
        let shift_in = |value: u32, &byte: &u8| value << 8 | u32::from(byte);
        if self == Self::Little { unit.iter().rev().fold(0, shift_in) } else { unit.iter().fold(0, shift_in) }
    }

    fn write(self, unit: u32, width: usize, output: &mut Vec<u8>) {
        match self {
            Self::Little => output.extend(&unit.to_le_bytes()[..width]),
            _ => output.extend(&unit.to_be_bytes()[4 - width..]),
        }
    }
}

/// The first character of the non-empty `bytes`, and its length. An error takes the longest start of a valid sequence.
#[inline]
pub fn next_utf8(bytes: &[u8]) -> (u32, usize) {
    let (length, second) = match bytes[0] {
        byte @ ..0x80 => return (byte.into(), 1),
        0xC2..=0xDF => (2, 0x80..=0xBF),
        0xE0 => (3, 0xA0..=0xBF),
        0xED => (3, 0x80..=0x9F),
        0xE1..=0xEF => (3, 0x80..=0xBF),
        0xF0 => (4, 0x90..=0xBF),
        0xF1..=0xF3 => (4, 0x80..=0xBF),
        0xF4 => (4, 0x80..=0x8F),
        _ => return (INVALID, 1),
    };
    let mut point = u32::from(bytes[0]) & (0x7F >> length);
    for index in 1..length {
        match bytes.get(index) {
            None => return (TRUNCATED, index),
            Some(byte @ 0x80..=0xBF) if index > 1 || second.contains(byte) => {
                point = point << 6 | u32::from(byte & 0x3F)
            }
            Some(_) => return (INVALID, index),
        }
    }
    (point, length)
}

/// Takes surrogates too, as PHP does.
#[inline]
pub fn push_utf8(point: u32, output: &mut Vec<u8>) -> bool {
    let tail = |shift: u32| 0x80 | (point >> shift) as u8 & 0x3F;
    match point {
        ..0x80 => output.push(point as u8),
        0x80..0x800 => output.extend([0xC0 | (point >> 6) as u8, tail(0)]),
        0x800..0x1_0000 => output.extend([0xE0 | (point >> 12) as u8, tail(6), tail(0)]),
        0x1_0000..=LAST_POINT => output.extend([0xF0 | (point >> 18) as u8, tail(12), tail(6), tail(0)]),
        _ => return false,
    }
    true
}

pub fn is_high_surrogate(unit: u32) -> bool {
    (0xD800..0xDC00).contains(&unit)
}

pub fn decode_wide(units: Units, mut order: Order, mut bytes: &[u8], points: &mut Vec<u32>) {
    let width = units.width();
    if order == Order::Marked
        && let Some((first, rest)) = bytes.split_at_checked(width)
        && let Some(marked) = [Order::Big, Order::Little].into_iter().find(|order| order.read(first) == BYTE_ORDER_MARK)
    {
        (order, bytes) = (marked, rest);
    }
    decode_each(bytes, points, |rest| {
        let unit = |index: usize| rest.get(index * width..(index + 1) * width).map(|unit| order.read(unit));
        match (units, unit(0)) {
            (_, None) => (TRUNCATED, width),
            (Units::Utf16, Some(high)) if is_high_surrogate(high) => match unit(1) {
                Some(low @ 0xDC00..0xE000) => (0x1_0000 + ((high & 0x3FF) << 10 | low & 0x3FF), 4),
                Some(_) => (INVALID, 2),
                None => (TRUNCATED, 2),
            },
            (Units::Utf16 | Units::Utf32, Some(point)) if char::from_u32(point).is_none() => (INVALID, width),
            (_, Some(point)) => (point, width),
        }
    });
}

pub fn encode_wide(units: Units, order: Order, point: u32, output: &mut Vec<u8>) -> bool {
    match (units, point) {
        (Units::Utf16, 0x1_0000..=LAST_POINT) => {
            order.write(0xD800 | (point - 0x1_0000) >> 10, 2, output);
            order.write(0xDC00 | point & 0x3FF, 2, output);
        }
        (_, ..0x1_0000) | (Units::Utf32, ..=LAST_POINT) | (Units::Ucs4, _) => order.write(point, units.width(), output),
        _ => return false,
    }
    true
}
