//! Entities to characters.

use phpc_core::prelude::*;
use phpc_strings::scan;

use crate::charset::Charset;
use crate::doctype::Doctype;
use crate::entities::{self, Reference};
use crate::*;

#[php_function(
    "htmlspecialchars_decode(string $string, int $flags = ENT_QUOTES | ENT_SUBSTITUTE | ENT_HTML401): string"
)]
fn htmlspecialchars_decode(string: &Str, flags: i64) -> Str {
    unescape(string, flags, &|reference| {
        let character = match reference {
            Reference::Number(code) => u8::try_from(code).ok().filter(|byte| b"\"&'<>".contains(byte))?,
            Reference::Name(name) => entities::special(Doctype::of(flags), name)?[0] as u8,
        };
        Some(Str::byte(character))
    })
}

#[php_function(
    "html_entity_decode(string $string, int $flags = ENT_QUOTES | ENT_SUBSTITUTE | ENT_HTML401, ?string $encoding = null): string"
)]
fn html_entity_decode(ctx: &mut Ctx, string: &Str, flags: i64, encoding: Option<&[u8]>) -> Result<Str> {
    if !string.contains(&b'&') {
        return Ok(string.clone());
    }
    let (charset, doctype) = (Charset::named(ctx, encoding)?, Doctype::of(flags));
    Ok(unescape(string, flags, &|reference| match reference {
        Reference::Number(code) if !doctype.allows(code) || !doctype.allows_reference(code) => None,
        Reference::Number(code) => charset.encode(&[char::from_u32(code)?]),
        Reference::Name(name) => charset.encode(entities::named(doctype, name)?),
    }))
}

fn unescape(string: &Str, flags: i64, decode: &dyn Fn(Reference) -> Option<Str>) -> Str {
    let plain = |text: &[u8]| scan::until(text, |lanes| lanes.is(b'&'));
    scan::rewrite(string, plain, |out, rest| {
        let found = Reference::parse(&rest[1..]).and_then(|(reference, length)| Some((decode(reference)?, length)));
        let found = found.filter(|(decoded, _)| !is_kept_quote(decoded[0].into(), flags));
        let (decoded, length) = found.unwrap_or_else(|| (Str::byte(b'&'), 0));
        out.push_bytes(&decoded);
        1 + length
    })
}
