//! PHP's JSON extension.

#![forbid(unsafe_code)]

mod decode;
mod encode;
mod error;

use phpc_core::prelude::*;

use crate::decode::Decoder;
use crate::encode::Encoder;
use crate::error::{Error, Failure};

php_extension!("json");

php_classes! {
    "interface JsonSerializable { function jsonSerialize(): tentative mixed; }",
    "class JsonException extends Exception {}",
}

php_constants! {
    const JSON_HEX_TAG: i64 = 1;
    const JSON_HEX_AMP: i64 = 1 << 1;
    const JSON_HEX_APOS: i64 = 1 << 2;
    const JSON_HEX_QUOT: i64 = 1 << 3;
    const JSON_FORCE_OBJECT: i64 = 1 << 4;
    const JSON_NUMERIC_CHECK: i64 = 1 << 5;
    const JSON_UNESCAPED_SLASHES: i64 = 1 << 6;
    const JSON_PRETTY_PRINT: i64 = 1 << 7;
    const JSON_UNESCAPED_UNICODE: i64 = 1 << 8;
    const JSON_PARTIAL_OUTPUT_ON_ERROR: i64 = 1 << 9;
    const JSON_PRESERVE_ZERO_FRACTION: i64 = 1 << 10;
    const JSON_UNESCAPED_LINE_TERMINATORS: i64 = 1 << 11;
    const JSON_OBJECT_AS_ARRAY: i64 = 1;
    const JSON_BIGINT_AS_STRING: i64 = 1 << 1;
    const JSON_INVALID_UTF8_IGNORE: i64 = 1 << 20;
    const JSON_INVALID_UTF8_SUBSTITUTE: i64 = 1 << 21;
    const JSON_THROW_ON_ERROR: i64 = 1 << 22;
}

#[php_function("json_encode(mixed $value, int $flags = 0, int $depth = 512): string|false")]
fn json_encode(ctx: &mut Ctx, value: &Value, flags: i64, depth: i64) -> Result<Option<Str>> {
    let mut encoder = Encoder::new(flags, depth as i32);
    if let Err(Failure::Thrown) = encoder.value(ctx, value) {
        return Err(Thrown);
    }
    let partial = flags & JSON_PARTIAL_OUTPUT_ON_ERROR != 0;
    let (text, error) = encoder.finish();
    error::report(ctx, error, flags & JSON_THROW_ON_ERROR != 0 && !partial)?;
    Ok((error == Error::None || partial).then_some(text))
}

#[php_function("json_decode(string $json, ?bool $associative = null, int $depth = 512, int $flags = 0): mixed")]
fn json_decode(ctx: &mut Ctx, json: &[u8], associative: Option<bool>, depth: i64, flags: i64) -> Result<Option<Value>> {
    let as_arrays = associative.unwrap_or(flags & JSON_OBJECT_AS_ARRAY != 0);
    parse(ctx, json, flags & !JSON_OBJECT_AS_ARRAY | i64::from(as_arrays), depth, true)
}

#[php_function("json_validate(string $json, int $depth = 512, int $flags = 0): bool")]
fn json_validate(ctx: &mut Ctx, json: &[u8], depth: i64, flags: i64) -> Result<bool> {
    if flags & !JSON_INVALID_UTF8_IGNORE != 0 {
        return Err(ctx.argument_value_error(3, "must be a valid flag (allowed flags: JSON_INVALID_UTF8_IGNORE)"));
    }
    Ok(parse(ctx, json, flags | JSON_OBJECT_AS_ARRAY, depth, false)?.is_some())
}

fn parse(ctx: &mut Ctx, json: &[u8], flags: i64, depth: i64, decodes: bool) -> Result<Option<Value>> {
    let depth_argument = if decodes { 3 } else { 2 };
    let throws = flags & JSON_THROW_ON_ERROR != 0;
    error::report(ctx, Error::None, throws)?;
    if !json.is_empty() && depth <= 0 {
        return Err(ctx.argument_value_error(depth_argument, "must be greater than 0"));
    }
    if !json.is_empty() && depth > i32::MAX.into() {
        return Err(ctx.argument_value_error(depth_argument, text!("must be less than {}", i32::MAX)));
    }
    match Decoder::new(json, flags, decodes).document(ctx, depth as u32) {
        Ok(value) => Ok(Some(value)),
        Err(Failure::Json(error)) => error::report(ctx, error, throws).map(|()| None),
        Err(Failure::Thrown) => Err(Thrown),
    }
}
