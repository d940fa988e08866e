//! Characters to entities.

use phpc_core::prelude::*;
use phpc_strings::{scan, utf8};

use crate::charset::Charset;
use crate::doctype::Doctype;
use crate::entities::{self, Reference};
use crate::*;

#[php_function(
    "htmlspecialchars(string $string, int $flags = ENT_QUOTES | ENT_SUBSTITUTE | ENT_HTML401, ?string $encoding = null, bool $double_encode = true): string"
)]
pub fn htmlspecialchars(
    ctx: &mut Ctx,
    string: &Str,
    flags: i64,
    encoding: Option<&[u8]>,
    double_encode: bool,
) -> Result<Str> {
    if string.is_empty() {
        return Ok(Str::new());
    }
    Ok(Escaper::new(Charset::named(ctx, encoding)?, flags, false).escape(string, double_encode))
}

#[php_function(
    "htmlentities(string $string, int $flags = ENT_QUOTES | ENT_SUBSTITUTE | ENT_HTML401, ?string $encoding = null, bool $double_encode = true): string"
)]
pub fn htmlentities(
    ctx: &mut Ctx,
    string: &Str,
    flags: i64,
    encoding: Option<&[u8]>,
    double_encode: bool,
) -> Result<Str> {
    if string.is_empty() {
        return Ok(Str::new());
    }
    let charset = Charset::named(ctx, encoding)?;
    if !charset.is_mapped() {
        ctx.builtin_notice(
            "Only basic entities substitution is supported for multi-byte encodings other than UTF-8; functionality \
             is equivalent to htmlspecialchars",
        )?;
    }
    Ok(Escaper::new(charset, flags, true).escape(string, double_encode))
}

#[php_function(
    r#"get_html_translation_table(int $table = HTML_SPECIALCHARS, int $flags = ENT_QUOTES | ENT_SUBSTITUTE | ENT_HTML401, string $encoding = "UTF-8"): array"#
)]
fn get_html_translation_table(ctx: &mut Ctx, table: i64, flags: i64, encoding: Option<&[u8]>) -> Result<Array> {
    let escaper = Escaper::new(Charset::named(ctx, encoding)?, flags, table != HTML_SPECIALCHARS);
    let special = b"\"&'<>".iter().filter_map(|&byte| Some((Str::byte(byte), escaper.special(byte)?.into())));
    let mut rows: Vec<(Str, Str)> = special.collect();
    if escaper.all {
        let others = entities::written(escaper.doctype)
            .iter()
            .filter(|entity| !matches!(entity.characters(), ['"' | '&' | '\'' | '<' | '>']));
        rows.extend(
            others.filter_map(|entity| Some((escaper.encode_each(entity.characters())?, text!("&{};", entity.name)))),
        );
        rows.sort_unstable();
    }
    Ok(rows.into_iter().map(|(characters, entity)| (Key::Str(characters), entity.into())).collect())
}

struct Escaper {
    charset: Charset,
    doctype: Doctype,
    flags: i64,
    /// Whether every character that has an entity gets it.
    all: bool,
}

impl Escaper {
    fn new(charset: Charset, flags: i64, all: bool) -> Self {
        let doctype = Doctype::of(flags);
        Self { charset, doctype, flags, all: all && charset.is_mapped() && doctype != Doctype::Xml }
    }

    fn encode_each(&self, characters: &[char]) -> Option<Str> {
        characters
            .iter()
            .try_fold(Str::new(), |text, &next| Some(Str::concat(&[&text, &self.charset.encode(&[next])?])))
    }

    fn special(&self, byte: u8) -> Option<&'static str> {
        Some(match byte {
            b'&' => "&amp;",
            b'<' => "&lt;",
            b'>' => "&gt;",
            _ if is_kept_quote(byte.into(), self.flags) => return None,
            b'"' => "&quot;",
            b'\'' if self.doctype == Doctype::Html4 || (self.all && self.doctype == Doctype::Xhtml) => "&#039;",
            b'\'' => "&apos;",
            _ => return None,
        })
    }

    fn escape(&self, string: &Str, double_encode: bool) -> Str {
        let inspects_all = self.flags & ENT_DISALLOWED != 0 || (self.all && self.doctype == Doctype::Html5);
        let is_notable = |lanes: scan::Lanes| {
            lanes.is_in(b'&'..=b'\'') | lanes.is(b'"') | lanes.is(b'<') | lanes.is(b'>') | lanes.is_in(0x80..=0xff)
        };
        let keeps_utf8 = self.charset == Charset::Utf8 && !self.all;
        let plain = |text: &[u8]| {
            let mut at = 0;
            if !inspects_all {
                at = scan::until(text, is_notable);
                while keeps_utf8
                    && let rest @ [0x80..=0xff, ..] = &text[at..]
                    && let (Some(_), length) = utf8::next_character(rest)
                {
                    at += length + scan::until(&rest[length..], is_notable);
                }
            }
            at
        };
        let mut is_refused = false;
        let escaped = scan::rewrite(string, plain, |out, rest| {
            if let Some(entity) = self.special(rest[0]).filter(|_| double_encode && !inspects_all) {
                out.push_bytes(entity.as_bytes());
                return 1;
            }
            let Some((length, replacement)) = self.next(rest, double_encode) else {
                is_refused = true;
                return rest.len();
            };
            match replacement {
                Some(parts) => parts.iter().for_each(|part| out.push_bytes(part.as_bytes())),
                None => out.push_bytes(&rest[..length]),
            }
            length
        });
        if is_refused { Str::new() } else { escaped }
    }

    /// How many bytes to take from `text`, and what replaces them, in parts. Gives nothing if the text is refused.
    fn next(&self, text: &[u8], double_encode: bool) -> Option<(usize, Option<[&'static str; 3]>)> {
        let whole = |replacement| Some([replacement, "", ""]);
        let substitute = whole(if self.charset == Charset::Utf8 { "\u{fffd}" } else { "&#xFFFD;" });
        if let Some(length) = (text[0] == b'&' && !double_encode).then(|| self.existing_entity(&text[1..])).flatten() {
            return Some((1 + length, None));
        }
        let (length, code) = match self.charset.next(text) {
            (length, Ok(Some(code))) if !is_kept_quote(code, self.flags) => (length, code),
            (length, Ok(_)) => return Some((length, None)),
            (length, Err(())) if self.flags & ENT_IGNORE != 0 => return Some((length, whole(""))),
            (length, Err(())) => return (self.flags & ENT_SUBSTITUTE != 0).then_some((length, substitute)),
        };
        if let Some((length, name)) = self.all.then(|| self.entity(code, length, &text[length..])).flatten() {
            return Some((length, Some(["&", name, ";"])));
        }
        // Without its table, PHP knows only the part of a code page that all share.
        let is_known = self.all || code < 0x7e || !matches!(self.charset, Charset::CodePage(_));
        Some(match self.special(text[0]) {
            Some(entity) => (length, whole(entity)),
            None => (
                length,
                substitute.filter(|_| self.flags & ENT_DISALLOWED != 0 && is_known && !self.doctype.allows(code)),
            ),
        })
    }

    /// The name of the entity for a character, which may take in the one after it, and the length of what it replaces.
    fn entity(&self, code: u32, length: usize, rest: &[u8]) -> Option<(usize, &'static str)> {
        let first = char::from_u32(code)?;
        let find = |second| entities::for_characters(self.doctype, [first, char::from_u32(second)?]);
        if self.doctype == Doctype::Html5
            && !rest.is_empty()
            && let (more, Ok(Some(second @ 1..))) = self.charset.next(rest)
            && let Some(entity) = find(second)
        {
            return Some((length + more, entity.name));
        }
        Some((length, find(0)?.name))
    }

    fn existing_entity(&self, text: &[u8]) -> Option<usize> {
        let (reference, length) = Reference::parse(text)?;
        let is_valid = match reference {
            Reference::Number(code) => self.flags & ENT_DISALLOWED == 0 || self.doctype.allows_reference(code),
            Reference::Name(name) => entities::named(self.doctype, name).is_some(),
        };
        is_valid.then_some(length)
    }
}
