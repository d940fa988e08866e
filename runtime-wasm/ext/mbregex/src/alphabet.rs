//! The encodings that patterns and subjects can have, and how their characters appear to the engine.
//!
//! A character's *code* is the number by which ranges order it: its code point in an encoding of Unicode, and its bytes
//! read as one number in any other.

use std::cell::Cell;

use phpc_charsets::{Encoding, UTF_8, is_error};
use phpc_core::ini;
use phpc_core::prelude::*;

/// Each line is a name and its aliases. The parts of ISO 8859 are not listed.
const NAMES: &str = "UTF-8 UTF8
    ASCII US-ASCII US_ASCII ISO646
    UTF-16 UTF-16BE
    UTF-16LE
    UCS-4 UTF-32 UTF-32BE
    UCS-4LE UTF-32LE
    EUC-JP eucJP X-EUC-JP UJIS EUCJP-WIN
    SJIS CP932 MS932 SHIFT_JIS SJIS-WIN WINDOWS-31J
    BIG5 BIG-5 BIGFIVE CN-BIG5 BIG-FIVE
    EUC-CN EUC_CN EUCCN GB-2312 GB_2312
    EUC-TW EUCTW EUC_TW
    EUC-KR EUCKR EUC_KR
    KOI8R KOI8-R KOI-8R";
const ISO_PREFIXES: [(&str, &str); 4] = [("ISO", "-8859-"), ("ISO", "8859-"), ("ISO", "_8859_"), ("ISO", "8859_")];

/// The start of a block of caseless letters, as which Oniguruma treats the East Asian encodings' characters.
const STAND_INS: u32 = 0x2_0000;
const PRIVATE_USE: u32 = 0xe000;

static CHOSEN: Global<Cell<Option<Alphabet>>> = Global::new(Cell::new(None));

#[derive(Clone, Copy, PartialEq)]
pub struct Alphabet {
    pub name: &'static str,
    encoding: &'static Encoding,
}

impl Alphabet {
    fn named(name: &[u8]) -> Option<Self> {
        let upper = name.to_ascii_uppercase();
        let part = |&(iso, rest): &(&str, &str)| upper.strip_prefix(iso.as_bytes())?.strip_prefix(rest.as_bytes());
        if let Some(part) = ISO_PREFIXES.iter().find_map(part) {
            let encoding = Encoding::named(&text!("ISO-8859-{}", part))?;
            return Some(Self { name: encoding.name, encoding });
        }
        let is_meant = |alias: &str| alias.as_bytes().eq_ignore_ascii_case(name);
        let own_name = NAMES.lines().find(|line| line.split_whitespace().any(is_meant))?.split_whitespace().next()?;
        let encoding = Encoding::named(name).or_else(|| Encoding::named(own_name.as_bytes()))?;
        Some(Self { name: own_name, encoding })
    }

    pub fn current() -> Self {
        let alphabet = CHOSEN.get().unwrap_or_else(|| {
            let names = [&ini::INTERNAL_ENCODING, &ini::DEFAULT_CHARSET].map(ini::Setting::initial);
            let name = names.into_iter().flatten().find(|name| !name.is_empty());
            name.and_then(|name| Self::named(&name)).unwrap_or(Self { name: UTF_8.name, encoding: &UTF_8 })
        });
        CHOSEN.set(Some(alphabet));
        alphabet
    }

    pub fn is_unicode(self) -> bool {
        self.encoding.is_unicode()
    }

    pub fn is_single_byte(self) -> bool {
        self.encoding.fixed_width() == Some(1)
    }

    pub fn is_valid(self, text: &Str) -> bool {
        if self.encoding.is_utf8() { text.as_utf8().is_some() } else { self.encoding.is_valid(text) }
    }

    /// The length of the character that the non-empty bytes start with, even if they end too soon.
    pub fn length(self, bytes: &[u8]) -> usize {
        self.encoding.character_length(bytes).unwrap_or(1)
    }

    pub fn characters(self, mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
        std::iter::from_fn(move || {
            let length = text.first().map(|_| self.length(text).min(text.len()))?;
            text.split_off(..length)
        })
    }

    pub fn code(self, character: &[u8]) -> u32 {
        match self.is_unicode() {
            true => self.encoding.decode(character).first().copied().unwrap_or(0xfeff),
            false => character.iter().fold(0, |code, &byte| code << 8 | u32::from(byte)),
        }
    }

    /// The code of a code point, if the encoding has it.
    pub fn code_of(self, point: u32) -> Option<u32> {
        let mut encoder = self.encoding.encoder();
        encoder.push(point).then(|| self.code(&encoder.finish()))
    }

    /// What the engine sees for a code. Except in a single-byte encoding, this keeps the order.
    pub fn point(self, code: u32) -> char {
        let point = match code {
            _ if code < 128 || self.is_unicode() => code,
            ..256 if self.is_single_byte() => self
                .encoding
                .decode(&[code as u8])
                .pop()
                .filter(|&point| !is_error(point))
                .unwrap_or(PRIVATE_USE + code),
            ..256 => STAND_INS + code - 0x80,
            256..0x1_0000 => STAND_INS + code.saturating_sub(0x8000),
            _ => STAND_INS + 0x8000 + (code >> 8 & 0x7f).saturating_sub(0x21) * 96 + (code & 0x7f).saturating_sub(0x21),
        };
        char::from_u32(point).unwrap_or(char::MAX)
    }
}

#[php_function("mb_regex_encoding(?string $encoding = null): string|bool")]
fn mb_regex_encoding(ctx: &mut Ctx, name: Option<&[u8]>) -> Result<Value> {
    let Some(name) = name else { return Ok(Alphabet::current().name.into()) };
    let Some(alphabet) = Alphabet::named(name) else {
        return Err(ctx.argument_value_error(1, text!("must be a valid encoding, \"{}\" given", name)));
    };
    CHOSEN.set(Some(alphabet));
    Ok(true.into())
}

/// A text, and its form for the engine.
pub struct Subject {
    pub text: Str,
    pub utf8: Str,
    /// Where each character starts in either, and where they end. Empty if they are the same.
    offsets: Vec<(usize, usize)>,
}

impl Subject {
    /// `None` if the text is not valid in the current encoding.
    pub fn checked(text: &Str) -> Option<Self> {
        Alphabet::current().is_valid(text).then(|| Self::new(text))
    }

    pub fn new(text: &Str) -> Self {
        let alphabet = Alphabet::current();
        if alphabet.encoding.is_utf8() || !alphabet.is_unicode() && text.is_ascii() {
            return Self { text: text.clone(), utf8: text.clone(), offsets: Vec::new() };
        }
        let (mut utf8, mut offsets, mut at) = (String::new(), vec![(0, 0)], 0);
        for character in alphabet.characters(text) {
            utf8.push(alphabet.point(alphabet.code(character)));
            at += character.len();
            offsets.push((at, utf8.len()));
        }
        Self { text: text.clone(), utf8: utf8.into(), offsets }
    }

    /// The engine's position of the first character that starts at or after an offset in the text.
    pub fn position(&self, offset: usize) -> usize {
        self.offsets.get(self.offsets.partition_point(|pair| pair.0 < offset)).map_or(offset, |pair| pair.1)
    }

    pub fn offset(&self, position: usize) -> usize {
        self.offsets.get(self.offsets.partition_point(|pair| pair.1 < position)).map_or(position, |pair| pair.0)
    }
}
