//! Charsets by their names in iconv, and conversion that stops at the first problem.

use std::sync::LazyLock;

use phpc_charsets::{Encoder, Encoding, STRICT_SJIS, TRUNCATED, UTF_8, is_error};
use phpc_core::prelude::*;

use crate::transliteration::lookalikes;

type Outcome<T> = std::result::Result<T, Problem>;

pub enum Problem {
    /// From this, to that.
    Charset(Str, Str),
    Illegal,
    Incomplete,
    Malformed,
    TooBig,
}

impl Problem {
    pub fn report(self, ctx: &mut Ctx) -> Result<()> {
        match self {
            Self::Charset(from, to) => {
                ctx.builtin_warning(text!("Wrong encoding, conversion from \"{}\" to \"{}\" is not allowed", from, to))
            }
            Self::Illegal => ctx.builtin_notice("Detected an illegal character in input string"),
            Self::Incomplete => ctx.builtin_notice("Detected an incomplete multibyte character in input string"),
            Self::Malformed => ctx.builtin_warning("Malformed string"),
            Self::TooBig => ctx.builtin_warning("Buffer length exceeded"),
        }
    }
}

/// Names that mbstring lacks, without their punctuation.
const ALIASES: [(&str, &str); 16] = [
    ("", "UTF-8"),
    ("L1", "LATIN1"),
    ("L2", "LATIN2"),
    ("L5", "LATIN5"),
    ("CP819", "LATIN1"),
    ("LATIN7", "ISO-8859-13"),
    ("LATIN9", "ISO-8859-15"),
    ("LATIN10", "ISO-8859-16"),
    ("KSC56011987", "UHC"),
    ("ISO2022JP1", "JIS"),
    ("ISO2022JP2", "JIS"),
    ("ISO2022JP3", "ISO-2022-JP-2004"),
    ("EUCJISX0213", "EUC-JP-2004"),
    ("SHIFTJISX0213", "SJIS-2004"),
    ("UNICODELITTLE", "UCS-2LE"),
    ("WCHART", "UCS-4LE"),
];

static CODE_PAGES: LazyLock<Vec<Encoding>> = LazyLock::new(|| {
    let entries = include_str!("../data/code_pages.txt").lines().filter_map(|line| line.split_once(':'));
    entries.map(|(names, characters)| Encoding::code_page(names, characters)).collect()
});

#[derive(Clone, Copy)]
pub struct Charset(pub &'static Encoding);

fn significant(name: &[u8]) -> impl Iterator<Item = u8> {
    let before_options = name.iter().take_while(|&&byte| byte != b'/');
    before_options.filter(|byte| byte.is_ascii_alphanumeric()).map(u8::to_ascii_uppercase)
}

impl Charset {
    /// Ignores letter case, punctuation and anything from `//` on.
    pub fn named(name: &[u8]) -> Option<Self> {
        if name == UTF_8.name.as_bytes() {
            return Some(Self(&UTF_8));
        }
        let alias = ALIASES.iter().find(|(alias, _)| alias.bytes().eq(significant(name)));
        let name = alias.map_or(name, |(_, name)| name.as_bytes());
        let is = |candidate: &str| significant(candidate.as_bytes()).eq(significant(name));
        let found = (CODE_PAGES.iter().find(|encoding| encoding.aliases().any(is)))
            .or_else(|| Encoding::all().find(|encoding| is(encoding.name)))
            .or_else(|| Encoding::all().find(|encoding| is(encoding.mime_name) || encoding.aliases().any(is)))?;
        let is_charset = found.transfer().is_none() && !found.name.ends_with("bit");
        is_charset.then_some(Self(if found.name == STRICT_SJIS.name { &STRICT_SJIS } else { found }))
    }

    pub fn decode(self, bytes: &[u8]) -> Outcome<Vec<u32>> {
        let points = self.0.decode(bytes);
        points.iter().try_for_each(|&point| check(point))?;
        Ok(points)
    }
}

fn check(point: u32) -> Outcome<()> {
    match point {
        TRUNCATED => Err(Problem::Incomplete),
        _ if is_error(point) => Err(Problem::Illegal),
        _ => Ok(()),
    }
}

/// A charset to convert to, with the options after its name.
#[derive(Clone, Copy)]
pub struct Target {
    encoding: &'static Encoding,
    transliterates: bool,
    ignores: bool,
}

pub fn pair(from: &[u8], to: &[u8]) -> Outcome<(Charset, Target)> {
    let target = Target::named(to).map(|to| Target { ignores: to.ignores || has_option(from, b"IGNORE"), ..to });
    Charset::named(from).zip(target).ok_or_else(|| Problem::Charset(from.into(), to.into()))
}

fn has_option(name: &[u8], option: &[u8]) -> bool {
    name.split(|byte| b"/,".contains(byte)).skip(1).any(|word| word.eq_ignore_ascii_case(option))
}

impl Target {
    pub fn named(name: &[u8]) -> Option<Self> {
        let has = |option: &[u8]| has_option(name, option);
        Some(Self { encoding: Charset::named(name)?.0, transliterates: has(b"TRANSLIT"), ignores: has(b"IGNORE") })
    }

    pub fn encoder(self) -> Encoder {
        let mut encoder = self.encoding.encoder();
        if matches!(self.encoding.name, "UTF-16" | "UTF-32") {
            encoder.push(0xFEFF);
        }
        encoder
    }

    pub fn write(self, points: &[u32], encoder: &mut Encoder) -> Outcome<()> {
        for &point in points {
            match check(point) {
                Err(Problem::Illegal) if self.ignores => {}
                Err(problem) => return Err(problem),
                Ok(()) if encoder.push(point) => {}
                Ok(()) if self.transliterates && self.approximate(point, encoder) => {}
                Ok(()) if self.ignores => {}
                Ok(()) => return Err(Problem::Illegal),
            }
        }
        Ok(())
    }

    fn approximate(self, point: u32, encoder: &mut Encoder) -> bool {
        let write = |text: &str, encoder: &mut Encoder| text.chars().all(|character| encoder.push(character.into()));
        lookalikes(point)
            .find(|text| write(text, &mut self.encoding.encoder()))
            .is_some_and(|text| write(text, encoder))
    }

    pub fn encode(self, points: &[u32]) -> Outcome<Vec<u8>> {
        let mut encoder = if points.is_empty() { self.encoding.encoder() } else { self.encoder() };
        self.write(points, &mut encoder)?;
        Ok(encoder.finish())
    }

    pub fn convert(self, from: Charset, bytes: &[u8]) -> Outcome<Vec<u8>> {
        self.encode(&from.0.decode(bytes))
    }
}
