//! The seven-bit encodings that switch between ASCII and a set of two-byte codes: the ISO 2022 family, and HZ.

use crate::{ASCII, Encoder, Encoding, INVALID, Progress, TRUNCATED, catalog};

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
/// In CP5022x, the rows that follow the user's and hold IBM's extensions.
const IBM_ROWS: std::ops::RangeInclusive<u8> = 0x93..=0x97;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scheme {
    Jis,
    Iso2022Jp,
    Iso2022JpMs,
    Iso2022Jp2004,
    Kddi,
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
    /// Of JIS X 0213.
    FirstPlane,
    SecondPlane,
}

/// The first escape for each set is the one that is written.
const JAPANESE_ESCAPES: [(&[u8], Charset); 12] = [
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
    (b"$(Q", Charset::FirstPlane),
    (b"$(P", Charset::SecondPlane),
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

impl Scheme {
    /// The EUC encoding of the same characters.
    fn euc(self, charset: Charset) -> &'static Encoding {
        match (self, charset) {
            (_, Charset::FirstPlane | Charset::SecondPlane) => &catalog::EUC_JP_2004,
            (Self::Jis | Self::Iso2022Jp | Self::Iso2022Jp2004, _) | (_, Charset::Supplement) => &catalog::EUC_JP,
            (Self::Kddi, _) => &catalog::KDDI_EUC,
            (Self::Iso2022Kr, _) => &catalog::EUC_KR,
            (Self::Hz, _) => &catalog::EUC_CN,
            _ => &catalog::CP51932,
        }
    }

    fn knows(self, escape: &[u8]) -> bool {
        match (self, escape) {
            (Self::Iso2022Kr, _) => false,
            (Self::Iso2022Jp2004, _) => matches!(escape, b"(B" | b"$B" | b"$(Q" | b"$(P"),
            (_, b"$(Q" | b"$(P") | (Self::Iso2022JpMs | Self::Kddi, b"(H" | b"$(D") => false,
            (_, b"$(?") => self == Self::Iso2022JpMs,
            _ => true,
        }
    }

    /// Whether it has shift codes, and the yen sign and overline of JIS X 0201.
    fn has_roman(self) -> bool {
        matches!(self, Self::Jis | Self::Iso2022Jp) || self.is_cp5022x()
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
            (Self::Hz, _) => return None,
            (_, [SHIFT_IN | SHIFT_OUT, ..]) if self.is_japanese() && !self.has_roman() => return None,
            (_, [SHIFT_IN, ..]) => (Ok(Charset::Ascii), 1),
            (_, [SHIFT_OUT, ..]) => (Ok(if self.is_japanese() { Charset::Kana } else { Charset::Main }), 1),
            (Self::Iso2022Kr, _) if bytes.starts_with(KOREAN_ANNOUNCEMENT) => (Ok(Charset::Ascii), 4),
            (_, [ESCAPE, rest @ ..]) => {
                match JAPANESE_ESCAPES.iter().find(|(escape, _)| rest.starts_with(escape) && self.knows(escape)) {
                    Some((escape, charset)) => (Ok(*charset), 1 + escape.len()),
                    None => (Err(INVALID), 1 + self.unknown_escape(rest)),
                }
            }
            _ => return None,
        })
    }

    /// How much of an escape that is not known belongs to the error.
    fn unknown_escape(self, rest: &[u8]) -> usize {
        match (self, rest) {
            (_, [b'$' | b'('] | [b'$', b'(']) => rest.len(),
            _ if self.has_roman() => 0,
            (Self::Iso2022Kr, [b'$', b')', ..]) => 3,
            (Self::Iso2022Kr, _) => 1 + usize::from(rest.starts_with(b"$")),
            (_, [b'$', b'(', ..]) => 3,
            (_, [b'$' | b'(', ..]) => 2,
            _ => 1,
        }
    }

    pub fn decode(self, mut bytes: &[u8], points: &mut Vec<u32>) -> Charset {
        let mut charset = Charset::Ascii;
        while !bytes.is_empty() {
            let length = match self.escape(bytes, charset) {
                Some((found, length)) => {
                    found.map_or_else(|point| points.push(point), |next| charset = next);
                    // The start of an unknown escape is ASCII, whatever the current set is.
                    let starts: [&[u8]; 3] = [b"$(", b"$", b"("];
                    let is_cut_short = found.is_err() && length == 1;
                    let start = starts.into_iter().find(|start| is_cut_short && bytes[1..].starts_with(start));
                    points.extend(ASCII.decode(start.unwrap_or_default()));
                    length + start.map_or(0, <[u8]>::len)
                }
                None => self.character(bytes, charset, points),
            };
            bytes = &bytes[length.min(bytes.len())..];
        }
        charset
    }

    /// Decodes the first character, and gives its length.
    fn character(self, bytes: &[u8], charset: Charset, points: &mut Vec<u32>) -> usize {
        let first = u32::from(bytes[0]);
        let last_lead = match self {
            Self::Iso2022JpMs | Self::Kddi => 0x7F,
            _ if self.is_cp5022x() => u32::from(*IBM_ROWS.end()),
            _ => 0x7E,
        };
        let is_wide = !matches!(charset, Charset::Ascii | Charset::Roman | Charset::Kana);
        points.push(match (charset, bytes[0]) {
            (Charset::Roman, b'\\') if self.has_roman() => '¥'.into(),
            (Charset::Roman, b'~') if self.has_roman() => '‾'.into(),
            (Charset::Kana, 0x21..0x60) => KANA_BASE + first,
            (_, row @ 0x21..) if is_wide && first <= last_lead => {
                self.pair(charset, row, bytes.get(1).copied(), points);
                return 2;
            }
            _ if is_wide && self == Self::Iso2022Kr => INVALID,
            (_, ..0x80) => first,
            (_, 0xA1..0xE0) if self.is_japanese() && self != Self::Iso2022Jp2004 => KANA_BASE + first - 0x80,
            _ => INVALID,
        });
        1
    }

    fn pair(self, charset: Charset, row: u8, cell: Option<u8>, points: &mut Vec<u32>) {
        let Some(cell @ 0x21..0x7F) = cell else { return points.push(cell.map_or(TRUNCATED, |_| INVALID)) };
        let user_defined = |row: u8| match u32::from(row) {
            row @ ..USER_ROWS => PRIVATE_USE + row * ROW_LENGTH + u32::from(cell) - 0x21,
            _ => INVALID,
        };
        let euc = [0x8F, row | 0x80, cell | 0x80];
        match charset {
            Charset::UserDefined => points.push(user_defined(row - 0x21)),
            Charset::Main if IBM_ROWS.contains(&row) => {
                let trail = if row % 2 == 1 { cell + 0x1F + u8::from(cell >= 0x60) } else { cell + 0x7E };
                catalog::CP932.decode_first(&[0xFA + (row - IBM_ROWS.start()) / 2, trail], points);
            }
            Charset::Main if row > 0x7E && self.is_cp5022x() => points.push(user_defined(row - 0x7F)),
            _ if row > 0x7E => points.push(INVALID),
            // The two symbols that KS X 1001 gained in 1998.
            _ if self == Self::Iso2022Kr && matches!([row, cell], [0x22, 0x66 | 0x67]) => points.push(INVALID),
            // These read the symbols as the standard has them, not as Microsoft does.
            Charset::Main if self.is_cp5022x() && row <= 0x22 => _ = catalog::EUC_JP.decode_first(&euc[1..], points),
            Charset::Supplement | Charset::SecondPlane => _ = self.euc(charset).decode_first(&euc, points),
            _ => _ = self.euc(charset).decode_first(&euc[1..], points),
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
            // Shifting out starts in ASCII, and ends by shifting in.
            Self::Jis | Self::Iso2022Jp => bytes.split_inclusive(|&byte| byte == SHIFT_IN).all(|run| {
                let (before, shifted) =
                    run.split_at(run.iter().position(|&byte| byte == SHIFT_OUT).unwrap_or(run.len()));
                let is_paired = match shifted {
                    [_, kana @ .., SHIFT_IN] => !kana.contains(&ESCAPE) && !kana.contains(&SHIFT_OUT),
                    _ => shifted.is_empty() && !before.ends_with(&[SHIFT_IN]),
                };
                is_paired && self.decode(before, &mut Vec::new()) == Charset::Ascii
            }),
            _ => true,
        }
    }

    /// The set that has the first character, its seven-bit code there, and how many of `points` that stands for.
    fn locate(self, points: &[u32]) -> Option<(Charset, [u8; 2], usize)> {
        let user_defined = |first_row: u32| {
            let index = points[0].checked_sub(PRIVATE_USE).filter(|&index| index < USER_ROWS * ROW_LENGTH)?;
            Some([first_row + index / ROW_LENGTH, 0x21 + index % ROW_LENGTH].map(|part| part as u8))
        };
        let (main, other) = match self {
            Self::Iso2022Jp2004 => (Charset::FirstPlane, Some(Charset::SecondPlane)),
            _ => (Charset::Main, (self == Self::Jis).then_some(Charset::Supplement)),
        };
        let mut euc = Vec::new();
        let count = self.euc(main).encode_first(points, &mut euc).unwrap_or(1);
        let (charset, code) = match (points[0], &euc[..]) {
            (0xA5, _) if self.has_roman() => (Charset::Roman, [0, b'\\']),
            (0x203E, _) if self.has_roman() && self != Self::Iso2022Jp => (Charset::Roman, [0, b'~']),
            (0xAF, _) if self.has_roman() => (Charset::Main, *b"!1"),
            (_, &[byte]) => (Charset::Ascii, [0, byte]),
            (_, &[0x8E, kana]) if !matches!(self, Self::Iso2022Jp | Self::Iso2022Jp2004) => {
                (Charset::Kana, [0, kana & 0x7F])
            }
            (_, &[row @ 0xA1..=0xFF, cell]) => (main, [row & 0x7F, cell & 0x7F]),
            (_, &[_, row, cell]) => (other?, [row & 0x7F, cell & 0x7F]),
            _ if self == Self::Iso2022JpMs => (Charset::UserDefined, user_defined(0x21)?),
            _ if self.is_cp5022x() => (Charset::Main, user_defined(0x7F)?),
            // PHP writes these as if they were codes already.
            (point @ 0x2121..=0x8080, _) if self == Self::Iso2022Kr => (main, (point as u16).to_be_bytes()),
            _ => return None,
        };
        Some((charset, code, count))
    }

    pub fn switch(self, to: Charset, encoder: &mut Encoder) {
        let (from, output) = (std::mem::replace(&mut encoder.charset, to), &mut encoder.output);
        match (self, to) {
            _ if from == to => {}
            (Self::Hz, _) => output.extend(if to == Charset::Ascii { b"~}" } else { b"~{" }),
            (Self::Iso2022Kr, _) => output.push(if to == Charset::Ascii { SHIFT_IN } else { SHIFT_OUT }),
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

    pub fn encode(self, points: &[u32], encoder: &mut Encoder) -> Progress {
        if self == Self::Cp50220
            && let Some((wide, takes_next)) = widen_kana(points[0], points.get(1).copied())
        {
            return self.encode(&[wide], encoder).map(|count| count + usize::from(takes_next));
        }
        let (charset, [lead, trail], count) = self.locate(points).ok_or(1_usize)?;
        if self == Self::Iso2022Kr && !std::mem::replace(&mut encoder.is_announced, true) {
            encoder.output.extend(KOREAN_ANNOUNCEMENT);
        }
        self.switch(charset, encoder);
        encoder.output.extend((lead != 0).then_some(lead).into_iter().chain([trail]));
        encoder.output.extend((self == Self::Hz && points[0] == b'~'.into()).then_some(b'~'));
        Ok(count)
    }
}
