//! Compressing and decompressing a string at once.

use phpc_core::prelude::*;

use crate::{Compression, Compressor, Decompressor, ENCODINGS, Fault, Flush, GZIP, RAW, ZLIB, is_encoding};
use crate::{ZLIB_ENCODING_DEFLATE, ZLIB_ENCODING_GZIP, ZLIB_ENCODING_RAW};

/// The level and the encoding each come with the number of their argument.
fn encode(ctx: &mut Ctx, data: &[u8], level: (i64, usize), encoding: (i64, usize)) -> Result<Vec<u8>> {
    if !(-1..=9).contains(&level.0) {
        return Err(ctx.argument_value_error(level.1, "must be between -1 and 9"));
    }
    if !is_encoding(encoding.0) {
        return Err(ctx.argument_value_error(encoding.1, text!("must be one of {}", ENCODINGS)));
    }
    Ok(Compressor::new(Compression { level: level.0, window: encoding.0, memory: 9, ..Compression::DEFAULT })
        .run(data, Flush::Finish))
}

#[php_function("zlib_encode(string $data, int $encoding, int $level = -1): string|false")]
fn zlib_encode(ctx: &mut Ctx, data: &[u8], encoding: i64, level: i64) -> Result<Vec<u8>> {
    encode(ctx, data, (level, 3), (encoding, 2))
}

#[php_function("gzdeflate(string $data, int $level = -1, int $encoding = ZLIB_ENCODING_RAW): string|false")]
#[php_function("gzencode(string $data, int $level = -1, int $encoding = ZLIB_ENCODING_GZIP): string|false")]
#[php_function("gzcompress(string $data, int $level = -1, int $encoding = ZLIB_ENCODING_DEFLATE): string|false")]
fn compress(ctx: &mut Ctx, data: &[u8], level: i64, encoding: i64) -> Result<Vec<u8>> {
    encode(ctx, data, (level, 2), (encoding, 3))
}

/// Tries each of the windows in turn.
fn decode(ctx: &mut Ctx, data: &[u8], max_length: i64, windows: &[i64]) -> Result<Option<Str>> {
    let limit = match max_length {
        ..0 => return Err(ctx.argument_value_error(2, "must be greater than or equal to 0")),
        0 => usize::MAX,
        _ => max_length.try_into().unwrap_or(usize::MAX),
    };
    let mut fault = Fault::Damaged;
    for &window in windows {
        let mut output = Str::new();
        match Decompressor::new(window).run(data, &mut output, limit) {
            Ok(progress) if progress.has_ended => return Ok(Some(output)),
            Ok(_) | Err(Fault::Damaged) => {}
            Err(other) => fault = other,
        }
    }
    ctx.builtin_warning(fault.message()).map(|()| None)
}

#[php_function("zlib_decode(string $data, int $max_length = 0): string|false")]
fn zlib_decode(ctx: &mut Ctx, data: &[u8], max_length: i64) -> Result<Option<Str>> {
    decode(ctx, data, max_length, &[ZLIB + 32, RAW])
}

#[php_function("gzinflate(string $data, int $max_length = 0): string|false")]
fn gzinflate(ctx: &mut Ctx, data: &[u8], max_length: i64) -> Result<Option<Str>> {
    decode(ctx, data, max_length, &[RAW])
}

#[php_function("gzdecode(string $data, int $max_length = 0): string|false")]
fn gzdecode(ctx: &mut Ctx, data: &[u8], max_length: i64) -> Result<Option<Str>> {
    decode(ctx, data, max_length, &[GZIP])
}

#[php_function("gzuncompress(string $data, int $max_length = 0): string|false")]
fn gzuncompress(ctx: &mut Ctx, data: &[u8], max_length: i64) -> Result<Option<Str>> {
    decode(ctx, data, max_length, &[ZLIB])
}
