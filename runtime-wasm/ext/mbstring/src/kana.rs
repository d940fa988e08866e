//! Conversion between half-width and full-width forms, and between hiragana and katakana.

use phpc_charsets::widen_kana;
use phpc_core::prelude::*;

use crate::encoding_argument;
use crate::substitution::encode;

const FLAGS: &[u8] = b"ARNSKHMCarnskhmcV";
const FULL_WIDTH_SHIFT: u32 = 0xFEE0;
const KATAKANA_SHIFT: u32 = 0x60;
const HALF_WIDTH_KANA: std::ops::RangeInclusive<u32> = 0xFF61..=0xFF9F;
const VOICING_MARKS: [u32; 2] = [0xFF9E, 0xFF9F];
const IDEOGRAPHIC_SPACE: u32 = 0x3000;

/// The marks that only `M` and `m` convert: the narrow form, and the wide forms, of which the first is written.
const MARKS: [(char, &str); 6] = [('\\', "￥＼"), ('¥', "￥"), ('~', "￣‾"), ('‾', "￣"), ('\'', "’‘"), ('"', "”“")];

struct Flags(Vec<u8>);

impl Flags {
    fn parse(ctx: &mut Ctx, mode: &[u8]) -> Result<Self> {
        if let Some(&unknown) = mode.iter().find(|flag| !FLAGS.contains(flag)) {
            return Err(ctx.argument_value_error(2, text!("contains invalid flag: '{}'", [unknown])));
        }
        let implied = |flag: &u8| match flag {
            b'R' | b'N' => mode.contains(&b'A'),
            b'r' | b'n' => mode.contains(&b'a'),
            _ => false,
        };
        let flags = Self(FLAGS.iter().copied().filter(|flag| mode.contains(flag) || implied(flag)).collect());
        let opposites = FLAGS[..8].iter().map(|&flag| [flag, flag.to_ascii_lowercase()]);
        match opposites
            .chain([*b"HK", *b"hC", *b"hc", *b"kC", *b"kc"])
            .find(|pair| pair.iter().all(|&flag| flags.has(flag)))
        {
            Some(pair) => {
                let [one, other] = pair.map(|flag| match flag {
                    b'R' | b'N' if flags.has(b'A') => b'A',
                    b'r' | b'n' if flags.has(b'a') => b'a',
                    _ => flag,
                });
                Err(ctx.argument_value_error(2, text!("must not combine '{}' and '{}' flags", [one], [other])))
            }
            None => Ok(flags),
        }
    }

    fn has(&self, flag: u8) -> bool {
        self.0.contains(&flag)
    }

    /// Whether one of the flags for symbols, letters and digits covers this ASCII character.
    fn covers(&self, point: u32, [symbols, letters, digits]: [u8; 3]) -> bool {
        u8::try_from(point).is_ok_and(|byte| match byte {
            _ if byte.is_ascii_alphabetic() => self.has(letters),
            _ if byte.is_ascii_digit() => self.has(digits),
            _ => self.has(symbols) && matches!(byte, b'!'..=b'}') && !b"\"'\\".contains(&byte),
        })
    }

    fn single(&self, point: u32) -> Option<u32> {
        let character = char::from_u32(point)?;
        let widened = MARKS
            .iter()
            .find(|(narrow, _)| self.has(b'M') && *narrow == character)
            .and_then(|(_, wide)| wide.chars().next());
        let narrowed =
            MARKS.iter().find(|(_, wide)| self.has(b'm') && wide.contains(character)).map(|&(narrow, _)| narrow);
        match character {
            _ if self.covers(point, *b"ARN") => Some(point + FULL_WIDTH_SHIFT),
            _ if self.covers(point.wrapping_sub(FULL_WIDTH_SHIFT), *b"arn") => Some(point - FULL_WIDTH_SHIFT),
            ' ' if self.has(b'S') => Some(IDEOGRAPHIC_SPACE),
            '\u{3000}' if self.has(b's') => Some(' '.into()),
            '−' if self.has(b'a') => Some('-'.into()),
            'ぁ'..='ん' | 'ゝ' | 'ゞ' if self.has(b'C') => Some(point + KATAKANA_SHIFT),
            'ァ'..='ン' | 'ヽ' | 'ヾ' if self.has(b'c') => Some(point - KATAKANA_SHIFT),
            _ => widened.or(narrowed).map(u32::from),
        }
    }

    /// The full-width form, and whether it includes `next`.
    fn widen(&self, point: u32, next: Option<u32>) -> Option<(u32, bool)> {
        let next = next.filter(|_| self.has(b'V') && !(self.has(b'H') && point == 'ｳ'.into()));
        let (wide, takes_next) = widen_kana(point, next).filter(|_| self.has(b'K') || self.has(b'H'))?;
        let is_letter = ('ァ'.into()..='ン'.into()).contains(&wide);
        Some((if is_letter && self.has(b'H') { wide - KATAKANA_SHIFT } else { wide }, takes_next))
    }

    /// The half-width form, and its voicing mark.
    fn narrow(&self, point: u32) -> Option<(u32, Option<u32>)> {
        let katakana = match char::from_u32(point)? {
            'ぁ'..='ん' if self.has(b'h') => char::from_u32(point + KATAKANA_SHIFT)?,
            letter @ 'ァ'..='ヴ' if self.has(b'k') => letter,
            mark @ ('、' | '。' | '「' | '」' | '゛' | '゜' | 'ー' | '・') if self.has(b'k') || self.has(b'h') => {
                mark
            }
            _ => return None,
        };
        let nearest = match katakana {
            'ヮ' => 'ワ',
            'ヰ' => 'イ',
            'ヱ' => 'エ',
            other => other,
        };
        let mut forms = HALF_WIDTH_KANA
            .flat_map(|half| [None].into_iter().chain(VOICING_MARKS.map(Some)).map(move |mark| (half, mark)));
        forms.find(|&(half, mark)| widen_kana(half, mark) == Some((nearest.into(), mark.is_some())))
    }
}

#[php_function("mb_convert_kana(string $string, string $mode = \"KV\", ?string $encoding = null): string")]
fn mb_convert_kana(ctx: &mut Ctx, string: &[u8], mode: &[u8], encoding: Option<&Str>) -> Result<Str> {
    let (flags, encoding) = (Flags::parse(ctx, mode)?, encoding_argument(ctx, 3, encoding)?);
    let (mut points, mut output) = (encoding.decode(string).into_iter().peekable(), Vec::new());
    while let Some(point) = points.next() {
        if let Some((wide, takes_next)) = flags.widen(point, points.peek().copied()) {
            output.push(wide);
            points.next_if(|_| takes_next);
        } else if let Some((half, mark)) = flags.narrow(point) {
            output.extend([half].into_iter().chain(mark));
        } else {
            output.push(flags.single(point).unwrap_or(point));
        }
    }
    Ok(encode(encoding, &output))
}
