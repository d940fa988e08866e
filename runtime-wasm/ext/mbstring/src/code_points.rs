//! Between a character and its code point.

use phpc_charsets::{Encoding, is_error, next_utf8};
use phpc_core::prelude::*;

use crate::encoding_argument;

#[php_function("mb_ord(string $string, ?string $encoding = null): int|false")]
fn mb_ord(ctx: &mut Ctx, string: &[u8], encoding: Option<&Str>) -> Result<Option<u32>> {
    if string.is_empty() {
        return Err(ctx.argument_value_error(1, "must not be empty"));
    }
    let encoding = stateless(ctx, encoding)?;
    let first = if encoding.is_utf8() {
        Some(next_utf8(string).0)
    } else {
        encoding.decode(&string[..string.len().min(8)]).first().copied()
    };
    Ok(first.filter(|&point| !is_error(point)))
}

#[php_function("mb_chr(int $codepoint, ?string $encoding = null): string|false")]
fn mb_chr(ctx: &mut Ctx, point: i64, encoding: Option<&Str>) -> Result<Option<Vec<u8>>> {
    let encoding = stateless(ctx, encoding)?;
    let mut encoder = encoding.encoder();
    let is_encoded = match point {
        0xD800..0xE000 if encoding.is_utf8() => false,
        _ => (0..=0x10_FFFF).contains(&point) && encoder.push(point as u32),
    };
    Ok(is_encoded.then(|| encoder.finish()))
}

fn stateless(ctx: &mut Ctx, name: Option<&Str>) -> Result<&'static Encoding> {
    let encoding = encoding_argument(ctx, 2, name)?;
    if encoding.has_state() && !matches!(encoding.name, "HZ" | "ISO-2022-KR") {
        let message = text!("{}() does not support the \"{}\" encoding", ctx.builtin_name(), encoding.name);
        return Err(ctx.value_error(message));
    }
    Ok(encoding)
}
