//! The encodings of a request and of a response.

use std::cell::Cell;

use phpc_charsets::Encoding;
use phpc_core::ini;
use phpc_core::prelude::*;

use crate::conversion::convert;
use crate::detection::source_encoding;
use crate::settings::{self, Encodings, internal_encoding, invalid_encoding};

/// In place of an encoding: no conversion.
const PASS: &str = "pass";
const HANDLER_END: i64 = 8;

ini_settings! {
    static INPUT = "mbstring.http_input", None, extension = "mbstring",
        on_change = |ctx, _| ctx.builtin_deprecated("Use of mbstring.http_input is deprecated").map(|()| true);
    static OUTPUT = "mbstring.http_output", None, extension = "mbstring", on_change = |ctx, _| {
        CHOSEN_OUTPUT.set(None);
        ctx.builtin_deprecated("Use of mbstring.http_output is deprecated").map(|()| true)
    };
    pub static CONVERTED_TYPES = "mbstring.http_output_conv_mimetypes", r"^(text/|application/xhtml\+xml)",
        extension = "mbstring";
}

static CHOSEN_OUTPUT: Global<Cell<Option<&'static str>>> = Global::new(Cell::new(None));
pub static DETECTED_INPUT: Global<Cell<Option<&'static str>>> = Global::new(Cell::new(None));
/// The start of a character whose rest is in the next chunk of output.
static HELD_OUTPUT: Global<Cell<Vec<u8>>> = Global::new(Cell::new(Vec::new()));

fn canonical_name(name: &[u8]) -> Option<&'static str> {
    if name == PASS.as_bytes() { Some(PASS) } else { Encoding::named(name).map(|encoding| encoding.name) }
}

pub fn output_name() -> &'static str {
    CHOSEN_OUTPUT.get().or_else(|| canonical_name(&ini::charset(&OUTPUT, &ini::OUTPUT_ENCODING))).unwrap_or(PASS)
}

/// None for no conversion.
fn input_encodings() -> Encodings {
    settings::parse_list(&ini::charset(&INPUT, &ini::INPUT_ENCODING)).unwrap_or_default()
}

#[php_function("mb_http_input(?string $type = null): array|string|false")]
fn mb_http_input(ctx: &mut Ctx, source: Option<&[u8]>) -> Result<Option<Value>> {
    let mut names: Vec<_> = input_encodings().iter().map(|encoding| encoding.name).collect();
    names.extend(names.is_empty().then_some(PASS));
    Ok(match source.map(<[u8]>::to_ascii_uppercase).as_deref() {
        None => DETECTED_INPUT.get().map(Value::from),
        Some(b"G" | b"P" | b"C" | b"S") => None,
        Some(b"I") => Some(names.into_iter().map(Value::from).collect::<Array>().into()),
        Some(b"L") => Some(Str::from(names.join(",")).into()),
        _ => return Err(ctx.argument_value_error(1, "must be one of \"G\", \"P\", \"C\", \"S\", \"I\", or \"L\"")),
    })
}

#[php_function("mb_http_output(?path $encoding = null): string|bool")]
fn mb_http_output(ctx: &mut Ctx, name: Option<&[u8]>) -> Result<Value> {
    let Some(name) = name else { return Ok(output_name().into()) };
    CHOSEN_OUTPUT.set(Some(canonical_name(name).ok_or_else(|| invalid_encoding(ctx, 1, name))?));
    Ok(true.into())
}

#[php_function("mb_parse_str(string $string, &$result): bool")]
fn mb_parse_str(ctx: &mut Ctx, query: &[u8], result: &Ref) -> Result<bool> {
    let (candidates, separators) = (input_encodings(), phpc_url::INPUT_SEPARATORS.text());
    let split_pair = |pair: &[u8]| pair.splitn(2, |&byte| byte == b'=').map(phpc_url::urldecode).collect::<Vec<_>>();
    let pairs: Vec<_> = query.split(|byte| separators.contains(byte)).map(split_pair).collect();
    let strings: Vec<_> = pairs.iter().flatten().map(Str::as_bytes).collect();
    let from = if candidates.is_empty() {
        None
    } else {
        source_encoding(ctx, &strings, &candidates, "Unable to detect encoding")?
    };
    let mut converted = Str::new();
    for pair in &pairs {
        for (part, ending) in pair.iter().zip([if pair.len() > 1 { b"=" } else { &separators[..1] }, &separators[..1]])
        {
            converted.append(phpc_url::urlencode(
                &from.map_or(part.clone(), |from| convert(part, from, internal_encoding())),
            ));
            converted.push_bytes(ending);
        }
    }
    let variables = phpc_url::parse_query(ctx, &converted)?;
    result.assign(ctx, variables)?;
    DETECTED_INPUT.set((!query.is_empty()).then(|| from.map_or(PASS, |from| from.name)));
    Ok(!query.is_empty())
}

fn converts_response(ctx: &mut Ctx) -> Result<bool> {
    let Some(content_type) = phpc_core::response::header("Content-Type") else { return Ok(true) };
    let pattern = text!("\x01{}\x01i", CONVERTED_TYPES.text().trim_ascii());
    Ok(phpc_core::dependency!("preg_match").call(ctx, &[pattern.into(), content_type.into()])?.as_int() == Some(1))
}

#[php_function("mb_output_handler(string $string, int $status): string")]
fn mb_output_handler(ctx: &mut Ctx, chunk: Str, status: i64) -> Result<Str> {
    let (from, Some(to)) = (internal_encoding(), Encoding::named(output_name().as_bytes())) else { return Ok(chunk) };
    if !converts_response(ctx)? {
        return Ok(chunk);
    }
    let bytes = [&HELD_OUTPUT.take()[..], &chunk].concat();
    let next = |&at: &usize| {
        let length = from.character_length(bytes.get(at..).filter(|rest| !rest.is_empty())?);
        Some(length.map_or(bytes.len(), |length| at + length)).filter(|&end| end <= bytes.len())
    };
    let whole =
        if status & HANDLER_END != 0 { bytes.len() } else { std::iter::successors(Some(0), next).last().unwrap_or(0) };
    HELD_OUTPUT.set(bytes[whole..].to_vec());
    Ok(convert(&bytes[..whole].into(), from, to))
}
