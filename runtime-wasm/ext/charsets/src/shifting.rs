//! The seven-bit encodings that switch between ASCII and a set of two-byte codes: the ISO 2022 family, and HZ.

use crate::table::Codes;
use crate::{Encoder, Form, INVALID, TRUNCATED, catalog};

const ESCAPE: u8 = 0x1B;
const SHIFT_OUT: u8 = 0x0E;
const SHIFT_IN: u8 = 0x0F;
const KOREAN_ANNOUNCEMENT: &[u8] = b"\x1B$)C";
/// The code point of the half-width kana whose seven-bit code would be zero.
const KANA_BASE: u32 = 0xFF40;
/// The Microsoft variants have their user-defined characters from here on.
const PRIVATE_USE: u32 = 0xE000;
const ROW_LENGTH: u32 = 94;
const USER_ROWS: u32 = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scheme {
    Jis,
    Iso2022Jp,
    Iso2022JpMs,
    Cp50220,
    Cp50221,
    Cp50222,
    Iso2022Kr,
    Hz,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Charset {
    Ascii,
    /// JIS X 0201's variant of ASCII.
    Roman,
    Kana,
    /// JIS X 0208, KS X 1001 or GB 2312.
    Main,
    /// JIS X 0212.
    Supplement,
    UserDefined,
}

/// The first escape for each set is the one that is written.
const JAPANESE_ESCAPES: [(&[u8], Charset); 10] = [
    (b"(B", Charset::Ascii),
    (b"(H", Charset::Ascii),
    (b"(J", Charset::Roman),
    (b"(I", Charset::Kana),
    (b"$B", Charset::Main),
    (b"$@", Charset::Main),
    (b"$(B", Charset::Main),
    (b"$(@", Charset::Main),
    (b"$(D", Charset::Supplement),
    (b"$(?", Charset::UserDefined),
];

/// The full-width form of each half-width kana, from U+FF61 on.
const WIDE_KANA: &str = "。「」、・ヲァィゥェォャュョッーアイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワン゛゜";

/// The full-width form of a half-width kana, and whether that includes `next`, a voicing mark.
pub fn widen_kana(point: u32, next: Option<u32>) -> Option<(u32, bool)> {
    let wide = u32::from(WIDE_KANA.chars().nth(point.checked_sub(0xFF61).filter(|&index| index < 63)? as usize)?);
    Some(match (point, next) {
        (0xFF73, Some(0xFF9E)) => ('ヴ'.into(), true),
        (0xFF76..=0xFF84 | 0xFF8A..=0xFF8E, Some(0xFF9E)) => (wide + 1, true),
        (0xFF8A..=0xFF8E, Some(0xFF9F)) => (wide + 2, true),
        _ => (wide, false),
    })
}

fn codes_of(encoding: &'static crate::Encoding) -> &'static Codes {
    let Form::Table(table) = &encoding.form else { unreachable!("an EUC encoding is a table") };
    table.get(encoding.name)
}

impl Scheme {
    /// The EUC encoding of the same characters.
    fn codes(self) -> &'static Codes {
        codes_of(match self {
            Self::Jis | Self::Iso2022Jp => &catalog::EUC_JP,
            Self::Iso2022Kr => &catalog::EUC_KR,
            Self::Hz => &catalog::EUC_CN,
            _ => &catalog::CP51932,
        })
    }

    fn is_japanese(self) -> bool {
        !matches!(self, Self::Iso2022Kr | Self::Hz)
    }

    fn is_cp5022x(self) -> bool {
        matches!(self, Self::Cp50220 | Self::Cp50221 | Self::Cp50222)
    }

    /// The set that `bytes` switch to, or else an error or a character, and their length. Nothing if they are no escape.
    fn escape(self, bytes: &[u8], current: Charset) -> Option<(Result<Charset, u32>, usize)> {
        Some(match (self, bytes) {
            (Self::Hz, [b'~', b'{', ..]) if current == Charset::Ascii => (Ok(Charset::Main), 2),
            (Self::Hz, [b'~', b'}', ..]) if current == Charset::Main => (Ok(Charset::Ascii), 2),
            (Self::Hz, [b'~', b'~', ..]) if current == Charset::Ascii => (Err(b'~'.into()), 2),
            (Self::Hz, [b'~', b'\n', ..] | [b'~']) => (Ok(current), 2),
            (Self::Hz, [b'~', ..]) => (Err(INVALID), 2),
            (Self::Hz, _) | (Self::Iso2022JpMs, [SHIFT_IN | SHIFT_OUT, ..]) => return None,
            (_, [SHIFT_IN, ..]) => (Ok(Charset::Ascii), 1),
            (_, [SHIFT_OUT, ..]) => (Ok(if self.is_japanese() { Charset::Kana } else { Charset::Main }), 1),
            (Self::Iso2022Kr, _) if bytes.starts_with(KOREAN_ANNOUNCEMENT) => (Ok(Charset::Ascii), 4),
            (_, [ESCAPE, rest @ ..]) => {
                let is_known =
                    |charset| self.is_japanese() && (charset != Charset::UserDefined || self == Self::Iso2022JpMs);
                match JAPANESE_ESCAPES.iter().find(|(escape, charset)| rest.starts_with(escape) && is_known(*charset)) {
                    Some((escape, charset)) => (Ok(*charset), 1 + escape.len()),
                    None => match rest {
                        [b'$', b'(' | b')', ..] => (Err(INVALID), 4),
                        [b'$' | b'(', ..] | [_] => (Err(INVALID), 3),
                        _ => (Err(INVALID), 1),
                    },
                }
            }
            _ => return None,
        })
    }

    pub fn decode(self, mut bytes: &[u8], points: &mut Vec<u32>) -> Charset {
        let mut charset = Charset::Ascii;
        while !bytes.is_empty() {
            let (found, length) = self.escape(bytes, charset).unwrap_or_else(|| {
                let (point, length) = self.character(bytes, charset);
                (Err(point), length)
            });
            match found {
                Ok(next) => charset = next,
                Err(point) => points.push(point),
            }
            bytes = &bytes[length.min(bytes.len())..];
        }
        charset
    }

    fn character(self, bytes: &[u8], charset: Charset) -> (u32, usize) {
        let first = u32::from(bytes[0]);
        let last_lead = if self.is_cp5022x() { 0x7E + USER_ROWS } else { 0x7E };
        let point = match (charset, bytes[0]) {
            (Charset::Roman, b'\\') if self != Self::Iso2022JpMs => '¥'.into(),
            (Charset::Roman, b'~') if self != Self::Iso2022JpMs => '‾'.into(),
            (Charset::Kana, 0x21..0x60) => KANA_BASE + first,
            (Charset::Main | Charset::Supplement | Charset::UserDefined, 0x21..) if first <= last_lead => {
                return (bytes.get(1).map_or(TRUNCATED, |&second| self.pair(charset, first, second.into())), 2);
            }
            (_, ..0x80) => first,
            (_, 0xA1..0xE0) if self.is_japanese() => KANA_BASE + first - 0x80,
            _ => INVALID,
        };
        (point, 1)
    }

    fn pair(self, charset: Charset, row: u32, cell: u32) -> u32 {
        let user_defined =
            |row: u32| if row < USER_ROWS { PRIVATE_USE + row * ROW_LENGTH + cell - 0x21 } else { INVALID };
        match (charset, (row << 8 | cell) as u16) {
            _ if !(0x21..0x7F).contains(&cell) => INVALID,
            (Charset::UserDefined, _) => user_defined(row - 0x21),
            (Charset::Supplement, code) => codes_of(&catalog::EUC_JP).point(code | 0x80),
            _ if row > 0x7E => user_defined(row - 0x7F),
            (_, code) => self.codes().point(code | 0x8080),
        }
    }

    /// What decoding lets pass and checking does not: escapes from outside the standard, and not ending in ASCII.
    pub fn is_well_formed(self, bytes: &[u8]) -> bool {
        let is_standard = |index: usize| match &bytes[index..] {
            [ESCAPE, b'(', b'B' | b'J', ..] | [ESCAPE, b'$', b'B' | b'@', ..] => true,
            [ESCAPE | SHIFT_IN | SHIFT_OUT | 0x80..=0xFF, ..] => false,
            _ => true,
        };
        match self {
            Self::Iso2022Jp if !(0..bytes.len()).all(is_standard) => false,
            Self::Jis | Self::Iso2022Jp => self.decode(bytes, &mut Vec::new()) == Charset::Ascii,
            _ => true,
        }
    }

    /// The set that has the character, and its seven-bit code there.
    fn locate(self, point: u32) -> Option<(Charset, u16)> {
        let user_defined = |first_row: u32| {
            let index = point.checked_sub(PRIVATE_USE).filter(|&index| index < USER_ROWS * ROW_LENGTH)?;
            Some(((first_row + index / ROW_LENGTH) << 8 | (0x21 + index % ROW_LENGTH)) as u16)
        };
        let has_roman = self.is_japanese() && self != Self::Iso2022JpMs;
        match (point, self.codes().code(point)) {
            (..0x80, _) => Some((Charset::Ascii, point as u16)),
            (0xA5, _) if has_roman => Some((Charset::Roman, b'\\'.into())),
            (0x203E, _) if has_roman && self != Self::Iso2022Jp => Some((Charset::Roman, b'~'.into())),
            (_, Some(code @ 0xA100..)) => Some((Charset::Main, code & 0x7F7F)),
            (_, Some(code @ 0x8E00..)) if self != Self::Iso2022Jp => Some((Charset::Kana, code & 0x7F)),
            (_, Some(code)) if self == Self::Jis => Some((Charset::Supplement, code & 0x7F7F)),
            _ if self == Self::Iso2022JpMs => Some((Charset::UserDefined, user_defined(0x21)?)),
            _ if self.is_cp5022x() => Some((Charset::Main, user_defined(0x7F)?)),
            _ => None,
        }
    }

    fn switch(self, to: Charset, encoder: &mut Encoder) {
        let (from, output) = (std::mem::replace(&mut encoder.charset, to), &mut encoder.output);
        match (self, to) {
            _ if from == to => {}
            (Self::Hz, _) => output.extend(if to == Charset::Ascii { b"~}" } else { b"~{" }),
            (Self::Iso2022Kr, _) => {
                if !std::mem::replace(&mut encoder.is_announced, true) {
                    output.extend(KOREAN_ANNOUNCEMENT);
                }
                output.push(if to == Charset::Ascii { SHIFT_IN } else { SHIFT_OUT });
            }
            (Self::Cp50222, Charset::Kana) => output.push(SHIFT_OUT),
            (Self::Cp50222, Charset::Ascii) if from == Charset::Kana => output.push(SHIFT_IN),
            _ => {
                output.extend((self == Self::Cp50222 && from == Charset::Kana).then_some(SHIFT_IN));
                output.push(ESCAPE);
                output.extend(
                    JAPANESE_ESCAPES.iter().find(|(_, charset)| *charset == to).map_or(&[][..], |(escape, _)| escape),
                );
            }
        }
    }

    pub fn encode(self, point: u32, encoder: &mut Encoder) -> bool {
        if self.write_held_kana(Some(point), encoder) {
            return true;
        }
        let Some((charset, code)) = self.locate(point) else { return false };
        let [lead, trail] = code.to_be_bytes();
        if (self, charset) == (Self::Cp50220, Charset::Kana) {
            encoder.pending = Some(vec![trail]);
            return true;
        }
        self.switch(charset, encoder);
        encoder.output.extend((lead != 0).then_some(lead).into_iter().chain([trail]));
        encoder.output.extend((self == Self::Hz && point == b'~'.into()).then_some(b'~'));
        true
    }

    /// CP50220 writes half-width kana as full-width. Gives whether `next` has become part of one.
    fn write_held_kana(self, next: Option<u32>, encoder: &mut Encoder) -> bool {
        let held = encoder.pending.take().and_then(|held| widen_kana(KANA_BASE + u32::from(held[0]), next));
        held.is_some_and(|(wide, takes_next)| self.encode(wide, encoder) && takes_next)
    }

    pub fn finish(self, encoder: &mut Encoder) {
        self.write_held_kana(None, encoder);
        self.switch(Charset::Ascii, encoder);
    }
}
