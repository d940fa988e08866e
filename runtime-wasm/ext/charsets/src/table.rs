//! Encodings that are a table of one- and two-byte codes. Each is built on first use from `encoding_rs`, which follows
//! the WHATWG standard, and from what `tables.txt` says that PHP has otherwise.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use encoding_rs::{DecoderResult, EncoderResult};

use crate::{INVALID, TRUNCATED};

/// In either direction, what has no counterpart.
const NONE: u16 = u16::MAX;
/// In EUC-JP, the byte before a code of JIS X 0212.
const THIRD_PLANE: u8 = 0x8F;

pub struct Table(OnceLock<Codes>);

impl Table {
    pub const fn new() -> Self {
        Self(OnceLock::new())
    }

    pub fn get(&self, name: &str) -> &Codes {
        self.0.get_or_init(|| Codes::new(name))
    }
}

pub struct Codes {
    base: &'static encoding_rs::Encoding,
    leads: Box<[bool; 256]>,
    /// By code.
    points: Vec<u16>,
    /// By code point.
    codes: Vec<u16>,
    /// The codes of four bytes that differ from the base's, with their code points.
    long_codes: Vec<([u8; 4], u32)>,
    /// The pairs of which only the first byte is taken, as an error.
    short_errors: Vec<usize>,
}

/// A word of `tables.txt`: its sign, its range, and the number that the range counts up from.
fn directive(word: &str) -> (char, RangeInclusive<usize>, usize) {
    let number = |digits: &str| usize::from_str_radix(digits, 16).unwrap_or(0);
    let at = word.find(['+', '^', '!', '?', '~', '=', '>', '*', '%']).unwrap_or(0);
    let (range, target) = if at == 0 { (&word[1..], "") } else { (&word[..at], &word[at + 1..]) };
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    (word.as_bytes()[at].into(), number(first)..=number(last), number(target))
}

impl Codes {
    fn new(name: &str) -> Self {
        let mut lines = include_str!("tables.txt").lines().skip_while(|line| line.split(' ').next() != Some(name));
        let entry = lines.next().into_iter().chain(lines.take_while(|line| line.starts_with(' ')));
        let mut words = entry.flat_map(str::split_ascii_whitespace).skip(1);
        let base = words.next().and_then(|label| encoding_rs::Encoding::for_label(label.as_bytes()));
        let directives: Vec<_> = words.map(directive).collect();
        let with = |wanted: char| {
            let matching = directives.iter().filter(move |(sign, ..)| *sign == wanted);
            matching.flat_map(|(_, range, target)| range.clone().zip(*target..))
        };
        let base = base.expect("each table has an entry");
        let long_code = |index: usize| {
            [0x81 + index / 12600, 0x30 + index / 1260 % 10, 0x81 + index / 10 % 126, 0x30 + index % 10]
                .map(|byte| byte as u8)
        };
        let long_codes = with('*').map(|(point, index)| (long_code(index), point as u32)).collect();
        let short_errors = with('%').map(|(code, _)| code).collect();
        let mut table = Self {
            base,
            leads: Box::new([false; 256]),
            points: Vec::new(),
            codes: vec![NONE; 1 << 16],
            long_codes,
            short_errors,
        };
        with('+').for_each(|(byte, _)| table.leads[byte] = true);
        let lowest_trail = with('^').next().map_or(0x40, |(byte, _)| byte as u8);
        let last_code = if table.is_multibyte() { u16::MAX } else { 0xFF };
        table.points = (0..=last_code).map(|code| table.base_point(code, lowest_trail).unwrap_or(NONE)).collect();
        with('!').for_each(|(code, _)| table.points[code] = NONE);
        with('=').for_each(|(code, point)| table.points[code] = point as u16);

        // Of several codes for one character, the shortest is written, and then the lowest.
        let is_last_resort = |code: &usize| {
            (0x100..0x8000).contains(code)
                || directives.iter().any(|(sign, range, _)| *sign == '?' && range.contains(code))
        };
        let assigned = (0..table.points.len()).rev().filter(|&code| table.points[code] != NONE);
        for code in assigned.clone().filter(is_last_resort).chain(assigned.filter(|code| !is_last_resort(code))) {
            table.codes[usize::from(table.points[code])] = code as u16;
        }
        with('>').for_each(|(point, code)| table.codes[point] = code as u16);
        with('~').for_each(|(point, _)| table.codes[point] = NONE);
        table
    }

    fn base_point(&self, code: u16, lowest_trail: u8) -> Option<u16> {
        let point = match code.to_be_bytes() {
            [0, byte] => self.decode_by_base(&[byte]),
            [_, trail] if trail < lowest_trail => None,
            [lead, trail] if self.leads[usize::from(lead)] => self.decode_by_base(&[lead, trail]),
            [lead @ ..0x80, trail] if self.has_third_plane() => self.decode_by_base(&[THIRD_PLANE, lead | 0x80, trail]),
            _ => None,
        };
        point?.try_into().ok()
    }

    fn decode_by_base(&self, bytes: &[u8]) -> Option<u32> {
        let (mut decoder, mut text) = (self.base.new_decoder_without_bom_handling(), [0; 16]);
        let (result, _, length) = decoder.decode_to_utf8_without_replacement(bytes, &mut text, true);
        let (point, used) = crate::next_utf8(&text);
        (result == DecoderResult::InputEmpty && used == length).then_some(point)
    }

    pub fn is_multibyte(&self) -> bool {
        self.leads[0xB0] || self.leads[0x81]
    }

    fn has_third_plane(&self) -> bool {
        self.base == encoding_rs::EUC_JP && self.leads[usize::from(THIRD_PLANE)]
    }

    fn has_four_byte_codes(&self) -> bool {
        self.base == encoding_rs::GB18030
    }

    pub fn length(&self, bytes: &[u8]) -> usize {
        match bytes {
            [first, ..] if !self.leads[usize::from(*first)] => 1,
            [THIRD_PLANE, ..] if self.has_third_plane() => 3,
            [0x81..=0x84 | 0x90..=0xE3, b'0'..=b'9', ..] if self.has_four_byte_codes() => 4,
            _ => 2,
        }
    }

    fn point(&self, code: u16) -> u32 {
        self.points.get(usize::from(code)).filter(|&&point| point != NONE).map_or(INVALID, |&point| point.into())
    }

    fn code(&self, point: u32) -> Option<u16> {
        self.codes.get(point as usize).copied().filter(|&code| code != NONE)
    }

    /// The first character, and its length.
    pub fn next(&self, bytes: &[u8]) -> (u32, usize) {
        let length = self.length(bytes);
        let point = match *bytes.get(..length).unwrap_or_default() {
            [] => TRUNCATED,
            [byte] => self.point(byte.into()),
            [lead, trail] => match self.point(u16::from_be_bytes([lead, trail])) {
                INVALID if self.short_errors.contains(&u16::from_be_bytes([lead, trail]).into()) => {
                    return (INVALID, 1);
                }
                point => point,
            },
            [_, lead @ 0x81..=0xFF, trail] => self.point(u16::from_be_bytes([lead & 0x7F, trail])),
            [_, _, _] => INVALID,
            [_, _, ..0x81 | 0xFF, _] => return (INVALID, 3),
            ref four => {
                let own = self.long_codes.iter().find(|(code, _)| code == four).map(|&(_, point)| point);
                own.or_else(|| self.decode_by_base(four)).unwrap_or(INVALID)
            }
        };
        (point, length)
    }

    pub fn encode(&self, point: u32, output: &mut Vec<u8>) -> bool {
        match self.code(point).map(u16::to_be_bytes) {
            Some([0, byte]) => output.push(byte),
            Some([lead @ ..0x80, trail]) => output.extend([THIRD_PLANE, lead | 0x80, trail]),
            Some(pair) => output.extend(pair),
            None => return self.encode_in_four_bytes(point).map(|bytes| output.extend(bytes)).is_some(),
        }
        true
    }

    fn encode_in_four_bytes(&self, point: u32) -> Option<[u8; 4]> {
        if let Some(&(code, _)) = self.long_codes.iter().find(|&&(_, own)| own == point) {
            return Some(code);
        }
        let character = char::from_u32(point).filter(|_| self.has_four_byte_codes())?;
        let (mut encoder, mut bytes) = (self.base.new_encoder(), [0; 16]);
        let outcome =
            encoder.encode_from_utf8_without_replacement(character.encode_utf8(&mut [0; 4]), &mut bytes, true);
        bytes.first_chunk().copied().filter(|_| matches!(outcome, (EncoderResult::InputEmpty, _, 4)))
    }
}
