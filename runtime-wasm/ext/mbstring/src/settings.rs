//! The extension's settings, and the arguments that name encodings.

use std::cell::{Cell, RefCell};

use phpc_charsets::{Encoding, Transfer, UTF_8};
use phpc_core::ini::{self, Setting, access};
use phpc_core::prelude::*;

use crate::languages::{self, LANGUAGES, Language};
use crate::{http, substitution};

ini_settings! {
    static LANGUAGE = "mbstring.language", "neutral", extension = "mbstring",
        on_change = |_, name| {
            CHOSEN_LANGUAGE.set(languages::named(name));
            Ok(CHOSEN_LANGUAGE.get().is_some())
        };
    static DETECT_ORDER = "mbstring.detect_order", None, extension = "mbstring";
    static INTERNAL = "mbstring.internal_encoding", None, extension = "mbstring", on_change = change_internal;
    pub static STRICT_DETECTION = "mbstring.strict_detection", "0", extension = "mbstring";
    static TRANSLATION = "mbstring.encoding_translation", "0", extension = "mbstring",
        access = access::PER_DIRECTORY | access::SYSTEM;
}

pub type Encodings = Vec<&'static Encoding>;

static CHOSEN_LANGUAGE: Global<Cell<Option<&'static Language>>> = Global::new(Cell::new(None));
static CHOSEN_INTERNAL: Global<Cell<Option<&'static Encoding>>> = Global::new(Cell::new(None));
static CHOSEN_ORDER: Global<RefCell<Option<Encodings>>> = Global::new(RefCell::new(None));
/// The last name that was looked up. A deprecated encoding is not reported twice in a row.
static LAST_NAMED: Global<RefCell<Option<(Str, &'static Encoding)>>> = Global::new(RefCell::new(None));

fn change_internal(ctx: &mut Ctx, name: &Str) -> Result<bool> {
    ctx.builtin_deprecated("Use of mbstring.internal_encoding is deprecated")?;
    if !name.is_empty() && Encoding::named(name).is_none() {
        ctx.builtin_warning(text!("Unknown encoding \"{}\" in ini setting", name))?;
    }
    CHOSEN_INTERNAL.set(None);
    Ok(true)
}

pub fn internal_encoding() -> &'static Encoding {
    CHOSEN_INTERNAL.get().unwrap_or_else(|| match ini::charset(&INTERNAL, &ini::INTERNAL_ENCODING) {
        name if name == UTF_8.name => &UTF_8,
        name => Encoding::named(&name).unwrap_or(&UTF_8),
    })
}

pub fn language() -> &'static Language {
    CHOSEN_LANGUAGE.get().unwrap_or(&LANGUAGES[0])
}

pub fn invalid_encoding(ctx: &mut Ctx, number: usize, name: &[u8]) -> Thrown {
    ctx.argument_value_error(number, text!("must be a valid encoding, \"{}\" given", name))
}

/// The encoding that argument `number` names, or the internal one.
pub fn encoding_argument(ctx: &mut Ctx, number: usize, name: Option<&Str>) -> Result<&'static Encoding> {
    let Some(name) = name else { return Ok(internal_encoding()) };
    if let Some((last, encoding)) = &*LAST_NAMED.borrow()
        && (last.ptr_eq(name) || last.eq_ignore_ascii_case(name))
    {
        return Ok(encoding);
    }
    let encoding = Encoding::named(name).ok_or_else(|| invalid_encoding(ctx, number, name))?;
    if let Some(transfer) = encoding.transfer() {
        let (what, instead) = match transfer {
            Transfer::Base64 => ("Base64", "base64_encode/base64_decode"),
            Transfer::Uuencode => ("Uuencode", "convert_uuencode/convert_uudecode"),
            Transfer::QuotedPrintable => ("QPrint", "quoted_printable_encode/quoted_printable_decode"),
            Transfer::Html => {
                ("HTML entities", "htmlspecialchars, htmlentities, or mb_encode_numericentity/mb_decode_numericentity")
            }
        };
        ctx.builtin_deprecated(text!("Handling {} via mbstring is deprecated; use {} instead", what, instead))?;
    }
    LAST_NAMED.replace(Some((name.clone(), encoding)));
    Ok(encoding)
}

const AUTO: &[u8] = b"auto";

/// The error is a name that is unknown.
fn resolve_names<'a>(names: impl Iterator<Item = &'a [u8]>) -> std::result::Result<Encodings, &'a [u8]> {
    let (mut encodings, mut has_auto) = (Vec::new(), false);
    for name in names {
        if !name.eq_ignore_ascii_case(AUTO) {
            encodings.push(Encoding::named(name).ok_or(name)?);
        } else if !std::mem::replace(&mut has_auto, true) {
            encodings.extend(parse_list(language().detect_order.as_bytes()).unwrap_or_default());
        }
    }
    Ok(encodings)
}

pub fn parse_list(list: &[u8]) -> std::result::Result<Encodings, &[u8]> {
    let unquoted = match list {
        [] => return Ok(Vec::new()),
        [b'"', inside @ .., b'"'] if !inside.is_empty() => inside,
        _ => list,
    };
    // As in PHP, any start of the word stands for it here.
    let complete = |name| if AUTO.starts_with(&<[u8]>::to_ascii_lowercase(name)) { AUTO } else { name };
    resolve_names(unquoted.split(|&byte| byte == b',').map(<[u8]>::trim_ascii).map(complete))
}

/// An array of names, or names with commas between them.
pub fn encodings_argument(ctx: &mut Ctx, number: usize, list: &Value) -> Result<Encodings> {
    let names: Vec<Str> = match list {
        Value::Array(names) => names.values().map(|name| name.to_str(ctx)).collect::<Result<_>>()?,
        _ => vec![list.to_str(ctx)?],
    };
    let resolved = match list {
        Value::Array(_) => resolve_names(names.iter().map(Str::as_bytes)),
        _ => parse_list(&names[0]),
    };
    match resolved {
        Ok(encodings) if encodings.is_empty() => {
            Err(ctx.argument_value_error(number, "must specify at least one encoding"))
        }
        Ok(encodings) => Ok(encodings),
        Err(name) => Err(ctx.argument_value_error(number, text!("contains invalid encoding \"{}\"", name))),
    }
}

/// Only the settings at start-up count.
pub fn detect_order() -> Encodings {
    let initial = || {
        let configured = parse_list(&DETECT_ORDER.initial().unwrap_or_default()).ok().filter(|list| !list.is_empty());
        let language = LANGUAGE.initial().and_then(|name| languages::named(&name)).unwrap_or(&LANGUAGES[0]);
        configured.or_else(|| parse_list(language.detect_order.as_bytes()).ok()).unwrap_or_default()
    };
    CHOSEN_ORDER.borrow_mut().get_or_insert_with(initial).clone()
}

pub fn names(encodings: impl IntoIterator<Item = &'static Encoding>) -> Array {
    encodings.into_iter().map(|encoding| Value::from(encoding.name)).collect()
}

#[php_function("mb_language(?string $language = null): string|bool")]
fn mb_language(ctx: &mut Ctx, name: Option<&Str>) -> Result<Value> {
    match name {
        None => Ok(language().names[0].into()),
        Some(name) if LANGUAGE.set(ctx, name.clone())? => Ok(true.into()),
        Some(name) => Err(ctx.argument_value_error(1, text!("must be a valid language, \"{}\" given", name))),
    }
}

#[php_function("mb_internal_encoding(?string $encoding = null): string|bool")]
fn mb_internal_encoding(ctx: &mut Ctx, name: Option<&[u8]>) -> Result<Value> {
    let Some(name) = name else { return Ok(internal_encoding().name.into()) };
    CHOSEN_INTERNAL.set(Some(Encoding::named(name).ok_or_else(|| invalid_encoding(ctx, 1, name))?));
    Ok(true.into())
}

#[php_function("mb_detect_order(array|string|null $encoding = null): array|bool")]
fn mb_detect_order(ctx: &mut Ctx, list: Option<&Value>) -> Result<Value> {
    let Some(list) = list else { return Ok(names(detect_order()).into()) };
    CHOSEN_ORDER.replace(Some(encodings_argument(ctx, 1, list)?));
    Ok(true.into())
}

#[php_function("mb_preferred_mime_name(string $encoding): string|false")]
fn mb_preferred_mime_name(ctx: &mut Ctx, name: &[u8]) -> Result<Option<&'static str>> {
    match Encoding::named(name).ok_or_else(|| invalid_encoding(ctx, 1, name))?.mime_name {
        "" => ctx.builtin_warning(text!("No MIME preferred name corresponding to \"{}\"", name)).map(|()| None),
        mime_name => Ok(Some(mime_name)),
    }
}

#[php_function("mb_list_encodings(): array")]
fn mb_list_encodings() -> Array {
    names(Encoding::all())
}

#[php_function("mb_encoding_aliases(string $encoding): array")]
fn mb_encoding_aliases(ctx: &mut Ctx, name: &Str) -> Result<Array> {
    Ok(encoding_argument(ctx, 1, Some(name))?.aliases().map(Value::from).collect())
}

#[php_function("mb_get_info(string $type = \"all\"): array|string|int|false|null")]
fn mb_get_info(ctx: &mut Ctx, wanted: &[u8]) -> Result<Value> {
    let switch = |setting: &Setting| Value::from(if setting.flag() { "On" } else { "Off" });
    let facts: [(&str, Value); 13] = [
        ("internal_encoding", internal_encoding().name.into()),
        ("http_input", http::DETECTED_INPUT.get().into()),
        ("http_output", http::output_name().into()),
        ("http_output_conv_mimetypes", http::CONVERTED_TYPES.text().into()),
        ("mail_charset", language().mail_charset.into()),
        ("mail_header_encoding", language().header_encoding.into()),
        ("mail_body_encoding", language().body_encoding.into()),
        ("illegal_chars", substitution::ILLEGAL_CHARACTERS.get().into()),
        ("encoding_translation", switch(&TRANSLATION)),
        ("language", language().names[0].into()),
        ("detect_order", names(detect_order()).into()),
        ("substitute_character", substitution::current().into()),
        ("strict_detection", switch(&STRICT_DETECTION)),
    ];
    if wanted.eq_ignore_ascii_case(b"all") {
        let known = facts.into_iter().filter(|(_, value)| !value.is_null());
        return Ok(known.map(|(name, value)| (Key::from(name), value)).collect::<Array>().into());
    }
    let fact = facts.into_iter().find(|(name, _)| name.as_bytes().eq_ignore_ascii_case(wanted));
    match fact {
        Some((_, value)) => Ok(value),
        None => ctx.builtin_warning("argument #1 ($type) must be a valid type").map(|()| false.into()),
    }
}
