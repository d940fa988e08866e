//! Character encodings. Each converts to and from code points.

#![forbid(unsafe_code)]

mod catalog;
mod shifting;
mod table;
mod transfer;
mod unicode;
mod utf7;
mod variant;

pub use catalog::{ASCII, BYTES, STRICT_SJIS, UTF_8};
pub use shifting::widen_kana;
pub use transfer::Transfer;
pub use unicode::{next_utf8, push_utf8};

use self::shifting::{Charset, Scheme};
use self::table::Table;
use self::unicode::{Order, Units};
use self::variant::{Shape, Variant};

/// Stands among code points for bytes that are not a character.
pub const INVALID: u32 = u32::MAX;
/// The same, where the input ends too soon.
pub const TRUNCATED: u32 = u32::MAX - 1;

pub fn is_error(point: u32) -> bool {
    point >= TRUNCATED
}

/// How many code points were written as one code, or else how many have no code.
pub type Progress = Result<usize, usize>;

enum Form {
    /// Each byte below this is the code point of the same number.
    Identity(u32),
    /// ASCII, and the code point of each higher byte.
    CodePage(Vec<u32>),
    Table(Table),
    Variant(Variant),
    Utf8,
    Wide(Units, Order),
    Utf7 {
        imap: bool,
    },
    Shifting(Scheme),
    Transfer(Transfer),
}

pub struct Encoding {
    pub name: &'static str,
    /// Empty if it has none.
    pub mime_name: &'static str,
    aliases: &'static str,
    form: Form,
}

impl PartialEq for Encoding {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Encoding {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        catalog::ALL.iter().copied()
    }

    /// An encoding that extends ASCII with 128 characters, among which `?` marks a byte that is not assigned.
    pub fn code_page(aliases: &'static str, characters: &str) -> Self {
        let points = characters.chars().map(|character| if character == '?' { INVALID } else { character.into() });
        Self { name: "", mime_name: "", aliases, form: Form::CodePage(points.collect()) }
    }

    /// By its name, its MIME name or an alias, in any letter case.
    pub fn named(name: &[u8]) -> Option<&'static Self> {
        let name = phpc_core::prelude::until_nul(name);
        let is = |candidate: &str| !name.is_empty() && candidate.as_bytes().eq_ignore_ascii_case(name);
        let by = |matches: &dyn Fn(&Self) -> bool| Self::all().find(|encoding| matches(encoding));
        by(&|it| is(it.name)).or_else(|| by(&|it| is(it.mime_name))).or_else(|| by(&|it| it.aliases().any(is)))
    }

    pub fn aliases(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.aliases.split_ascii_whitespace()
    }

    pub fn is_utf8(&self) -> bool {
        matches!(self.form, Form::Utf8)
    }

    pub fn is_unicode(&self) -> bool {
        matches!(self.form, Form::Utf8 | Form::Wide(..))
    }

    /// Whether the meaning of a byte depends on escapes before it.
    pub fn has_state(&self) -> bool {
        matches!(self.form, Form::Utf7 { .. } | Form::Shifting(_) | Form::Transfer(_))
    }

    pub fn transfer(&self) -> Option<Transfer> {
        if let Form::Transfer(transfer) = self.form { Some(transfer) } else { None }
    }

    /// The bytes of every character, if they are always as many.
    pub fn fixed_width(&self) -> Option<usize> {
        match &self.form {
            Form::Identity(_) | Form::CodePage(_) | Form::Transfer(Transfer::Uuencode) => Some(1),
            Form::Table(table) => (!table.get(self.name).is_multibyte()).then_some(1),
            Form::Wide(Units::Utf16, _) => None,
            Form::Wide(units, _) => Some(units.width()),
            _ => None,
        }
    }

    /// The length of the character that the non-empty `bytes` start with, whether or not it is valid or whole.
    /// Nothing if the encoding has state.
    pub fn character_length(&self, bytes: &[u8]) -> Option<usize> {
        Some(match (&self.form, bytes[0]) {
            (Form::Utf8, 0xC2..=0xDF) => 2,
            (Form::Utf8, 0xE0..=0xEF) => 3,
            (Form::Utf8, 0xF0..=0xF7) => 4,
            (Form::Utf8, _) => 1,
            (Form::Variant(variant), _) if variant.shape == Shape::Utf8 => return UTF_8.character_length(bytes),
            (Form::Variant(variant), _) => variant.shape.length(bytes),
            (Form::Table(table), _) => table.get(self.name).length(bytes),
            (&Form::Wide(Units::Utf16, order), _)
                if bytes.len() > 1 && unicode::is_high_surrogate(order.read(&bytes[..2])) =>
            {
                4
            }
            (Form::Wide(units, _), _) => units.width(),
            _ => self.fixed_width()?,
        })
    }

    pub fn decode(&self, bytes: &[u8]) -> Vec<u32> {
        let mut points = Vec::with_capacity(bytes.len());
        match &self.form {
            Form::Utf8 => decode_each(bytes, &mut points, next_utf8),
            &Form::Wide(units, order) => unicode::decode_wide(units, order, bytes, &mut points),
            &Form::Utf7 { imap } => utf7::decode(imap, bytes, &mut points),
            Form::Shifting(scheme) => _ = scheme.decode(bytes, &mut points),
            Form::Transfer(transfer) => transfer.decode(bytes, &mut points),
            Form::Identity(_) | Form::CodePage(_) | Form::Table(_) | Form::Variant(_) => {
                let mut at = 0;
                while at < bytes.len() {
                    at += self.decode_first(&bytes[at..], &mut points);
                }
            }
        }
        points
    }

    /// Decodes the first code, and gives its length. Only for the forms that others are built on.
    fn decode_first(&self, bytes: &[u8], points: &mut Vec<u32>) -> usize {
        let (point, length) = match &self.form {
            &Form::Identity(limit) => (if u32::from(bytes[0]) < limit { bytes[0].into() } else { INVALID }, 1),
            Form::CodePage(high) => (bytes[0].checked_sub(0x80).map_or(bytes[0].into(), |at| high[usize::from(at)]), 1),
            Form::Table(table) => table.get(self.name).next(bytes),
            Form::Variant(variant) => return variant.decode_first(bytes, points),
            _ => next_utf8(bytes),
        };
        points.push(point);
        length
    }

    /// For the forms that have no state.
    #[inline]
    fn encode_first(&self, points: &[u32], output: &mut Vec<u8>) -> Progress {
        let point = points[0];
        single(match &self.form {
            &Form::Identity(limit) => (point < limit).then(|| output.push(point as u8)).is_some(),
            Form::CodePage(high) => {
                let byte = if point < 0x80 {
                    Some(point as u8)
                } else {
                    high.iter().position(|&it| it == point).map(|at| 0x80 | at as u8)
                };
                byte.map(|byte| output.push(byte)).is_some()
            }
            Form::Table(table) => table.get(self.name).encode(point, output),
            Form::Variant(variant) => return variant.encode_first(points, output),
            &Form::Wide(units, order) => unicode::encode_wide(units, order, point, output),
            Form::Transfer(transfer) => transfer.encode(point, output),
            _ => push_utf8(point, output),
        })
    }

    pub fn is_valid(&self, bytes: &[u8]) -> bool {
        match &self.form {
            Form::Utf8 => std::str::from_utf8(bytes).is_ok(),
            Form::Utf7 { imap: false } if !utf7::is_well_formed(bytes) => false,
            Form::Shifting(scheme) if !scheme.is_well_formed(bytes) => false,
            _ => !self.decode(bytes).into_iter().any(is_error),
        }
    }

    pub fn encoder(&'static self) -> Encoder {
        Encoder { encoding: self, output: Vec::new(), charset: Charset::Ascii, is_announced: false, pending: None }
    }
}

fn single(is_written: bool) -> Progress {
    if is_written { Ok(1) } else { Err(1) }
}

fn decode_each(mut bytes: &[u8], points: &mut Vec<u32>, next: impl Fn(&[u8]) -> (u32, usize)) {
    while !bytes.is_empty() {
        let (point, length) = next(bytes);
        points.push(point);
        bytes = &bytes[length.min(bytes.len())..];
    }
}

#[derive(Clone)]
pub struct Encoder {
    encoding: &'static Encoding,
    output: Vec<u8>,
    charset: Charset,
    /// Whether ISO-2022-KR has had its opening escape.
    is_announced: bool,
    /// The bytes of a run of UTF-7 that has not ended.
    pending: Option<Vec<u8>>,
}

impl Encoder {
    /// Gives false, and writes nothing, if the encoding lacks the character.
    pub fn push(&mut self, point: u32) -> bool {
        self.push_first(&[point]).is_ok()
    }

    /// Writes the first of `points`, with any after it that are part of the same code.
    #[inline]
    pub fn push_first(&mut self, points: &[u32]) -> Progress {
        match &self.encoding.form {
            _ if is_error(points[0]) => Err(1),
            &Form::Utf7 { imap } => single(utf7::encode(imap, points[0], self)),
            Form::Shifting(scheme) => scheme.encode(points, self),
            _ => self.encoding.encode_first(points, &mut self.output),
        }
    }

    /// Takes the bytes so far, for an encoding that is not a [`Transfer`].
    pub fn take_output(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.output)
    }

    /// Returns to the initial state, and gives the bytes.
    pub fn finish(mut self) -> Vec<u8> {
        match &self.encoding.form {
            &Form::Utf7 { imap } => utf7::end_run(imap, true, &mut self),
            Form::Shifting(scheme) => scheme.switch(Charset::Ascii, &mut self),
            Form::Transfer(transfer) => return transfer.finish(self.output),
            _ => {}
        }
        self.output
    }
}
