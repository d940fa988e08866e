//! Charsets by their names in iconv, and conversion that stops at the first problem.

use phpc_charsets::{Encoder, Encoding, TRUNCATED, is_error};
use phpc_core::prelude::*;

use crate::transliteration::approximate;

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

/// Names that mbstring lacks or takes otherwise, without their punctuation.
const ALIASES: [(&str, &str); 7] = [
    ("", "UTF-8"),
    ("LATIN7", "ISO-8859-13"),
    ("LATIN9", "ISO-8859-15"),
    ("LATIN10", "ISO-8859-16"),
    ("KSC56011987", "UHC"),
    ("ISO2022JP1", "JIS"),
    ("ISO2022JP2", "JIS"),
];

#[derive(Clone, Copy)]
pub struct Charset(pub &'static Encoding);

impl Charset {
    /// Ignores letter case, punctuation and anything from `//` on.
    pub fn named(name: &[u8]) -> Option<Self> {
        let bare = |name: &[u8]| -> Vec<u8> {
            let before_options = name.iter().take_while(|&&byte| byte != b'/');
            before_options.filter(|byte| byte.is_ascii_alphanumeric()).map(u8::to_ascii_uppercase).collect()
        };
        let found = Encoding::named(name).or_else(|| {
            let wanted = bare(name);
            let alias = ALIASES.iter().find(|(alias, _)| alias.as_bytes() == wanted);
            let wanted = alias.map_or(wanted, |(_, name)| bare(name.as_bytes()));
            Encoding::all().find(|encoding| {
                [encoding.name, encoding.mime_name]
                    .into_iter()
                    .chain(encoding.aliases())
                    .any(|name| bare(name.as_bytes()) == wanted)
            })
        });
        found.filter(|encoding| encoding.transfer().is_none() && !encoding.name.ends_with("bit")).map(Self)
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
    Charset::named(from).zip(Target::named(to)).ok_or_else(|| Problem::Charset(from.into(), to.into()))
}

impl Target {
    pub fn named(name: &[u8]) -> Option<Self> {
        let has = |option: &[u8]| {
            name.split(|byte| b"/,".contains(byte)).skip(1).any(|word| word.eq_ignore_ascii_case(option))
        };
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
                Ok(()) if self.transliterates => {
                    approximate(point).chars().for_each(|part| _ = encoder.push(part.into()))
                }
                Ok(()) if self.ignores => {}
                Ok(()) => return Err(Problem::Illegal),
            }
        }
        Ok(())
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
