//! `iconv` and its string functions.

#![forbid(unsafe_code)]

mod charset;
mod mime_decoding;
mod mime_encoding;
mod transliteration;

use phpc_core::ini::{self, Setting};
use phpc_core::prelude::*;

use self::charset::{Charset, Problem, Target};

php_extension!("iconv");

/// A name of a charset must be shorter.
const NAME_LIMIT: usize = 64;

ini_settings! {
    static INPUT = "iconv.input_encoding", "", extension = "iconv", on_change = |ctx, name| change(ctx, "input", name);
    static OUTPUT = "iconv.output_encoding", "", extension = "iconv", on_change = |ctx, name| change(ctx, "output", name);
    static INTERNAL = "iconv.internal_encoding", "", extension = "iconv",
        on_change = |ctx, name| change(ctx, "internal", name);
}

/// Each setting with its name here, and the core's setting that it overrides.
static SETTINGS: [(&str, &Setting, &Setting); 3] = [
    ("input_encoding", &INPUT, &ini::INPUT_ENCODING),
    ("output_encoding", &OUTPUT, &ini::OUTPUT_ENCODING),
    ("internal_encoding", &INTERNAL, &ini::INTERNAL_ENCODING),
];

php_constants! {
    const ICONV_IMPL: &str = "phpc";
    const ICONV_VERSION: &str = env!("CARGO_PKG_VERSION");
}

fn change(ctx: &mut Ctx, purpose: &str, name: &Str) -> Result<bool> {
    if name.len() >= NAME_LIMIT {
        return Ok(false);
    }
    if !ini::is_starting() {
        ctx.builtin_deprecated(text!("Use of iconv.{}_encoding is deprecated", purpose))?;
    }
    Ok(true)
}

/// Warns and gives false if the name is too long.
fn check_name(ctx: &mut Ctx, name: &[u8]) -> Result<bool> {
    if name.len() >= NAME_LIMIT {
        ctx.builtin_warning(text!(
            "Encoding parameter exceeds the maximum allowed length of {} characters",
            NAME_LIMIT
        ))?;
    }
    Ok(name.len() < NAME_LIMIT)
}

fn internal_name() -> Str {
    ini::charset(&INTERNAL, &ini::INTERNAL_ENCODING)
}

/// Runs `work` on the name of the charset, and reports its problem.
fn with_charset<T>(
    ctx: &mut Ctx,
    name: Option<&Str>,
    work: impl FnOnce(&Str) -> std::result::Result<T, Problem>,
) -> Result<Option<T>> {
    let name = name.cloned().unwrap_or_else(internal_name);
    if !check_name(ctx, &name)? {
        return Ok(None);
    }
    work(&name).map(Some).or_else(|problem| problem.report(ctx).map(|()| None))
}

fn characters(string: &[u8], name: &Str) -> std::result::Result<Vec<u32>, Problem> {
    Charset::named(name).ok_or_else(|| Problem::Charset(name.clone(), "UCS-4LE".into()))?.decode(string)
}

#[php_function("iconv(string $from_encoding, string $to_encoding, string $string): string|false")]
fn iconv(ctx: &mut Ctx, from: &Str, to: &Str, string: &[u8]) -> Result<Option<Vec<u8>>> {
    if !check_name(ctx, from)? {
        return Ok(None);
    }
    with_charset(ctx, Some(to), |to| {
        let (from, to) = charset::pair(from, to)?;
        to.convert(from, string)
    })
}

#[php_function("iconv_strlen(string $string, ?string $encoding = null): int|false")]
fn iconv_strlen(ctx: &mut Ctx, string: &[u8], name: Option<&Str>) -> Result<Option<usize>> {
    with_charset(ctx, name, |name| Ok(characters(string, name)?.len()))
}

#[php_function(
    "iconv_substr(string $string, int $offset, ?int $length = null, ?string $encoding = null): string|false"
)]
fn iconv_substr(
    ctx: &mut Ctx,
    string: &[u8],
    offset: i64,
    length: Option<i64>,
    name: Option<&Str>,
) -> Result<Option<Vec<u8>>> {
    let resolve = |index: i64, total: usize| {
        (if index < 0 { index + total as i64 } else { index }).clamp(0, total as i64) as usize
    };
    with_charset(ctx, name, |name| {
        let points = characters(string, name)?;
        let rest = &points[resolve(offset, points.len())..];
        let taken = &rest[..length.map_or(rest.len(), |length| resolve(length, rest.len()))];
        Target::named(name).ok_or(Problem::Illegal)?.encode(taken)
    })
}

/// As a `String`, whose search takes linear time.
fn searchable(points: &[u32]) -> String {
    points.iter().map(|&point| char::from_u32(point).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

#[php_function("iconv_strpos(string $haystack, string $needle, int $offset = 0, ?string $encoding = null): int|false")]
fn iconv_strpos(
    ctx: &mut Ctx,
    haystack: &[u8],
    needle: &[u8],
    offset: i64,
    name: Option<&Str>,
) -> Result<Option<usize>> {
    if needle.is_empty() && offset >= 0 {
        return Ok(None);
    }
    let both = with_charset(ctx, name, |name| Ok((characters(haystack, name)?, characters(needle, name)?)))?;
    let Some((haystack, needle)) = both else { return Ok(None) };
    let start = usize::try_from(if offset < 0 { offset + haystack.len() as i64 } else { offset }).ok();
    let Some(start) = start.filter(|&start| start <= haystack.len()) else {
        return Err(ctx.argument_value_error(3, "must be contained in argument #1 ($haystack)"));
    };
    let rest = searchable(&haystack[start..]);
    Ok(rest.find(&searchable(&needle)).filter(|_| !needle.is_empty()).map(|at| start + rest[..at].chars().count()))
}

#[php_function("iconv_strrpos(string $haystack, string $needle, ?string $encoding = null): int|false")]
fn iconv_strrpos(ctx: &mut Ctx, haystack: &[u8], needle: &[u8], name: Option<&Str>) -> Result<Option<usize>> {
    if needle.is_empty() {
        return Ok(None);
    }
    let found = with_charset(ctx, name, |name| {
        let haystack = searchable(&characters(haystack, name)?);
        Ok(haystack.rfind(&searchable(&characters(needle, name)?)).map(|at| haystack[..at].chars().count()))
    });
    Ok(found?.flatten())
}

#[php_function("iconv_set_encoding(string $type, string $encoding): bool")]
fn iconv_set_encoding(ctx: &mut Ctx, purpose: &[u8], name: Str) -> Result<bool> {
    let is_allowed = check_name(ctx, &name)?;
    match SETTINGS.iter().find(|(known, ..)| known.as_bytes().eq_ignore_ascii_case(purpose)) {
        Some((_, setting, _)) if is_allowed => setting.set(ctx, name),
        _ => Ok(false),
    }
}

#[php_function("iconv_get_encoding(string $type = \"all\"): array|string|false")]
fn iconv_get_encoding(purpose: &[u8]) -> Option<Value> {
    let mut all = SETTINGS.iter().map(|&(name, own, general)| (name, Value::from(ini::charset(own, general))));
    if purpose.eq_ignore_ascii_case(b"all") {
        return Some(all.map(|(name, value)| (Key::from(name), value)).collect::<Array>().into());
    }
    all.find(|(name, _)| name.as_bytes().eq_ignore_ascii_case(purpose)).map(|(_, value)| value)
}
