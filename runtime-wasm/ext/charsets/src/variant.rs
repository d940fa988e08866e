//! Encodings that are another one with a list of differences, in which a code may stand for several code points.
//!
//! Each line of a list in `variants/` has a sign, a code in hexadecimal, and either a space and the characters of that
//! code and the next ones, or a `+` and the one sequence of that code. With `=` they convert both ways, with `<` they
//! are only read and with `>` only written; with `!` the codes are not assigned, and with `~` the characters have none.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use crate::{Encoding, INVALID, Progress, TRUNCATED, next_utf8};

/// Apple's marks that the next few characters stand for one.
const GROUPING_HINTS: std::ops::RangeInclusive<u32> = 0xF860..=0xF862;

/// How bytes divide into codes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// With its last lead byte.
    ShiftJis(u8),
    /// Shift JIS with runs of emoji after an escape.
    Softbank,
    EucJp,
    EucTw,
    Utf8,
}

pub struct Variant {
    base: &'static Encoding,
    pub shape: Shape,
    list: &'static str,
    differences: OnceLock<Differences>,
}

#[derive(Default)]
struct Differences {
    points: BTreeMap<u32, Vec<u32>>,
    codes: BTreeMap<Vec<u32>, Option<u32>>,
}

impl Differences {
    fn read(list: &str) -> Self {
        let mut differences = Self::default();
        for line in list.lines() {
            let (sign, rest) = line.split_at(1);
            let (code, rest) = rest.split_at(rest.find([' ', '+']).unwrap_or(0));
            let points: Vec<_> = rest.chars().skip(1).map(u32::from).collect();
            let entries = points.chunks(if rest.starts_with('+') { points.len() } else { 1 });
            for (code, points) in (u32::from_str_radix(code, 16).unwrap_or(0)..).zip(entries) {
                if "=<!".contains(sign) {
                    differences.points.insert(code, if sign == "!" { vec![INVALID] } else { points.to_vec() });
                }
                if "=>~".contains(sign) {
                    differences.codes.insert(points.to_vec(), (sign != "~").then_some(code));
                }
            }
        }
        differences
    }
}

impl Shape {
    /// The length of the first code. One that is invalid ends with the byte that makes it so.
    pub fn length(self, bytes: &[u8]) -> usize {
        match (self, bytes) {
            (Self::Utf8, _) => next_utf8(bytes).1,
            (Self::ShiftJis(last), [lead @ (0x81..=0x9F | 0xE0..), ..]) if *lead <= last => 2,
            (Self::Softbank, [0x81..=0x9F | 0xE0..=0xFC, ..]) => 2,
            (Self::EucJp, [0x8F, 0xA1 | 0xA3..=0xA5 | 0xA8 | 0xAC..=0xAF | 0xEE..=0xFE, ..]) => 3,
            (Self::EucJp, [0x8E | 0x8F | 0xA1..=0xFE, ..]) => 2,
            (Self::EucTw, [0x8E, 0xA1, rest @ ..]) if rest.first().is_some_and(|&row| row > 0x8E) => {
                2 + self.length(rest)
            }
            (Self::EucTw, [0x8E, 0xA2, 0xA1..=0xF2, ..] | [0x8E, 0xAE, 0xA1..=0xE7, ..]) => 4,
            (Self::EucTw, [0x8E, 0xA1 | 0xA2 | 0xAE, ..]) => 3,
            (Self::EucTw, [0x8E | 0xA1..=0xA6 | 0xC2 | 0xC4..=0xFD, ..]) => 2,
            _ => 1,
        }
    }
}

impl Variant {
    pub const fn new(base: &'static Encoding, shape: Shape, list: &'static str) -> Self {
        Self { base, shape, list, differences: OnceLock::new() }
    }

    fn differences(&self) -> &Differences {
        self.differences.get_or_init(|| Differences::read(self.list))
    }

    fn listed(&self, code: &[u8]) -> Option<&Vec<u32>> {
        self.differences().points.get(&code.iter().fold(0, |number, &byte| number << 8 | u32::from(byte)))
    }

    /// Decodes the first code, and gives its length.
    pub fn decode_first(&self, bytes: &[u8], points: &mut Vec<u32>) -> usize {
        if let (Shape::Softbank, [0x1B, rest @ ..]) = (self.shape, bytes) {
            return 1 + self.decode_escaped(rest, points);
        }
        let length = self.shape.length(bytes);
        let code = match bytes.get(..length).unwrap_or_default() {
            [0x8E, 0xA1, first_plane @ ..] if length == 4 => first_plane,
            code => code,
        };
        let start = points.len();
        match self.listed(code) {
            _ if code.is_empty() => points.push(TRUNCATED),
            Some(listed) => points.extend(listed),
            None if self.base.decode_first(code, points) == code.len() => {}
            None => points[start] = INVALID,
        }
        length
    }

    fn decode_escaped(&self, bytes: &[u8], points: &mut Vec<u32>) -> usize {
        let [b'$', page @ (b'E'..=b'G' | b'O'..=b'Q'), run @ ..] = bytes else {
            points.push(INVALID);
            return 1 + usize::from(bytes.starts_with(b"$"));
        };
        let mut count = 0;
        for emoji in run.iter().map_while(|&byte| self.listed(&[0x1B, b'$', *page, byte])) {
            points.extend(emoji);
            count += 1;
        }
        points.extend(run.get(count).filter(|&&end| end != 0x0F).map(|_| INVALID));
        count + 3
    }

    pub fn encode_first(&self, points: &[u32], output: &mut Vec<u8>) -> Progress {
        let codes = &self.differences().codes;
        let starts_entry = |&length: &usize| {
            let from = (std::ops::Bound::Included(&points[..length]), std::ops::Bound::Unbounded);
            codes.range::<[u32], _>(from).next().is_some_and(|(entry, _)| entry.starts_with(&points[..length]))
        };
        let matched = (1..=points.len()).take_while(starts_entry).count();
        match (1..=matched).rev().find_map(|length| Some((length, *codes.get(&points[..length])?))) {
            Some((length, Some(code))) => {
                output.extend(code.to_be_bytes().into_iter().skip_while(|&byte| byte == 0));
                Ok(length)
            }
            Some((length, None)) => Err(length),
            None if matched > 0 && GROUPING_HINTS.contains(&points[0]) => Err(matched),
            None => self.base.encode_first(points, output),
        }
    }
}
