//! The charsets that the HTML functions know.

use phpc_core::ini::{DEFAULT_CHARSET, INTERNAL_ENCODING};
use phpc_core::prelude::*;
use phpc_strings::utf8;

use crate::code_pages::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Charset {
    Utf8,
    Latin1,
    /// With its upper half.
    CodePage(&'static str),
    Big5,
    Gb2312,
    ShiftJis,
    EucJp,
}

const NAMES: [(&str, Charset); 13] = [
    ("utf-8", Charset::Utf8),
    ("iso-8859-1 iso8859-1", Charset::Latin1),
    ("iso-8859-5 iso8859-5", Charset::CodePage(ISO_8859_5)),
    ("iso-8859-15 iso8859-15", Charset::CodePage(ISO_8859_15)),
    ("cp1251 windows-1251 win-1251", Charset::CodePage(CP1251)),
    ("cp1252 windows-1252 1252", Charset::CodePage(CP1252)),
    ("cp866 866 ibm866", Charset::CodePage(CP866)),
    ("koi8-r koi8-ru koi8r", Charset::CodePage(KOI8_R)),
    ("macroman", Charset::CodePage(MAC_ROMAN)),
    ("big5 950 big5-hkscs", Charset::Big5),
    ("gb2312 936", Charset::Gb2312),
    ("shift_jis sjis 932 sjis-win cp932", Charset::ShiftJis),
    ("eucjp euc-jp eucjp-win", Charset::EucJp),
];

impl Charset {
    /// The charset of this name, or else the configured one.
    pub fn named(ctx: &mut Ctx, name: Option<&[u8]>) -> Result<Self> {
        let configured;
        let name = match name {
            Some(name @ [_, ..]) => name,
            _ => {
                configured =
                    INTERNAL_ENCODING.get().filter(|name| !name.is_empty()).unwrap_or_else(|| DEFAULT_CHARSET.text());
                &configured
            }
        };
        if matches!(name, b"UTF-8" | b"") {
            return Ok(Self::Utf8);
        }
        match NAMES.iter().find(|(names, _)| names.split(' ').any(|known| name.eq_ignore_ascii_case(known.as_bytes())))
        {
            Some(&(_, charset)) => Ok(charset),
            None => {
                ctx.builtin_warning(text!("Charset \"{}\" is not supported, assuming UTF-8", name)).map(|()| Self::Utf8)
            }
        }
    }

    /// Whether all of its characters can be mapped to Unicode, and not just ASCII's.
    pub fn is_mapped(self) -> bool {
        matches!(self, Self::Utf8 | Self::Latin1 | Self::CodePage(_))
    }

    /// The length of the character or bad sequence that `bytes` starts with, and unless it is bad, its code point
    /// if that is known.
    pub fn next(self, bytes: &[u8]) -> (usize, Result<Option<u32>, ()>) {
        let (good, bad) = (|length| (length, Ok(None)), |length| (length, Err(())));
        match (self, bytes) {
            (Self::Utf8, _) => {
                let (character, length) = utf8::next_character(bytes);
                (length, character.map(|character| Some(character.into())).ok_or(()))
            }
            (Self::Latin1, [byte, ..]) | (Self::CodePage(_), [byte @ ..=0x7f, ..]) | (_, [byte @ ..0x7e, ..]) => {
                (1, Ok(Some(u32::from(*byte))))
            }
            (Self::CodePage(upper), _) => (1, Ok(upper.chars().nth(usize::from(bytes[0] - 0x80)).map(u32::from))),
            (_, [0x7e | 0x7f, ..]) => good(1),
            (Self::Big5, [0x81..=0xfe, 0x40..=0x7e | 0xa1..=0xfe, ..]) => good(2),
            (Self::Big5, [0x80 | 0xff, ..]) => good(1),
            (Self::Gb2312, [0xa1..=0xfe, 0xa1..=0xfe, ..]) => good(2),
            (Self::Gb2312, [0xa1..=0xfe, 0x8e | 0x8f | 0xa0 | 0xff, ..]) => bad(2),
            (Self::Gb2312 | Self::EucJp, [0x80..=0x8d | 0x90..=0x9f, ..]) => good(1),
            (Self::ShiftJis, [0x81..=0x9f | 0xe0..=0xfc, 0x40..=0x7e | 0x80..=0xfc, ..]) => good(2),
            (Self::ShiftJis, [0x81..=0x9f | 0xe0..=0xfc, 0xfd..=0xff, ..]) => bad(2),
            (Self::ShiftJis, [0xa1..=0xdf, ..]) => good(1),
            (Self::EucJp, [0xa1..=0xfe, 0xa1..=0xfe, ..] | [0x8e, 0xa1..=0xdf, ..]) => good(2),
            (Self::EucJp, [0x8f, 0xa1..=0xfe, 0xa1..=0xfe, ..]) => good(3),
            (Self::EucJp, [0x8f, 0xa0 | 0xff, 0xa0 | 0xff, ..]) => bad(3),
            (Self::EucJp, [0x8e | 0x8f | 0xa1..=0xfe, 0xa0 | 0xff, ..]) => bad(2),
            _ => bad(1),
        }
    }

    /// The characters in this charset, if it has them. Only UTF-8 takes more than one.
    pub fn encode(self, characters: &[char]) -> Option<Str> {
        let byte = match (self, characters) {
            (Self::Utf8, [only]) => return Some(only.encode_utf8(&mut [0; 4]).as_bytes().into()),
            (Self::Utf8, _) => return Some(String::from_iter(characters).into()),
            (Self::Latin1, &[character]) | (Self::CodePage(_), &[character @ ..'\u{80}']) => {
                character.try_into().ok()?
            }
            (Self::CodePage(upper), &[character @ ..'\u{ffff}']) => {
                0x80 + upper.chars().position(|own| own == character)? as u8
            }
            (Self::ShiftJis | Self::EucJp, ['\\']) => return None,
            (_, &[character @ ' '..='}']) => character as u8,
            _ => return None,
        };
        Some(Str::byte(byte))
    }
}
