//! `fopen` and what works on its result.

use std::rc::Rc;

use phpc_core::prelude::*;

use super::status;
use crate::backend::{Plain, Temporary};
use crate::report::refuse;
use crate::stream::SEEK_SET;
use crate::{Opening, Stream};

php_constants! {
    const LOCK_SH: i64 = 1;
    pub const LOCK_EX: i64 = 2;
    const LOCK_UN: i64 = 3;
    const LOCK_NB: i64 = 4;
}

/// For the functions that give a resource and have no return type.
pub fn resource_or_false(stream: Option<Rc<Stream>>) -> Value {
    stream.map_or(Value::Bool(false), |stream| stream.into_resource().into())
}

pub fn positive(ctx: &mut Ctx, number: usize, length: i64) -> Result<i64> {
    if length > 0 { Ok(length) } else { Err(ctx.argument_value_error(number, "must be greater than 0")) }
}

pub fn not_negative(ctx: &mut Ctx, number: usize, length: i64) -> Result<i64> {
    if length >= 0 { Ok(length) } else { Err(ctx.argument_value_error(number, "must be greater than or equal to 0")) }
}

#[php_function("fopen(path $filename, string $mode, bool $use_include_path = false, ?resource $context = null)")]
fn fopen(
    ctx: &mut Ctx,
    filename: &Str,
    mode: &[u8],
    use_include_path: bool,
    context: Option<&Resource>,
) -> Result<Value> {
    let opening = Opening::new(ctx, context, use_include_path)?;
    crate::open(ctx, filename, mode, &opening).map(resource_or_false)
}

#[php_function("tmpfile()")]
fn tmpfile() -> Value {
    resource_or_false(Temporary::file())
}

#[php_function("fclose(resource $stream): bool")]
#[php_function("gzclose(resource $stream): bool", extension = "zlib")]
fn fclose(ctx: &mut Ctx, resource: &Resource) -> Result<bool> {
    let stream = Stream::of(ctx, resource)?;
    if stream.is_pinned.get() {
        return refuse(ctx, "cannot close the provided stream, as it must not be manually closed");
    }
    let outcome = stream.close(ctx);
    resource.close();
    outcome.map(|()| true)
}

#[php_function("feof(resource $stream): bool")]
#[php_function("gzeof(resource $stream): bool", extension = "zlib")]
fn feof(ctx: &mut Ctx, stream: &Resource) -> Result<bool> {
    Stream::of(ctx, stream)?.is_at_end(ctx)
}

#[php_function("fgetc(resource $stream): string|false")]
#[php_function("gzgetc(resource $stream): string|false", extension = "zlib")]
fn fgetc(ctx: &mut Ctx, stream: &Resource) -> Result<Option<Str>> {
    let mut byte = [0];
    Ok((Stream::of(ctx, stream)?.read_into(ctx, &mut byte)? == Some(1)).then(|| Str::byte(byte[0])))
}

#[php_function("fgets(resource $stream, ?int $length = null): string|false")]
#[php_function("gzgets(resource $stream, ?int $length = null): string|false", extension = "zlib")]
fn fgets(ctx: &mut Ctx, stream: &Resource, length: Option<i64>) -> Result<Option<Str>> {
    let stream = Stream::of(ctx, stream)?;
    let length = length.map(|length| positive(ctx, 2, length)).transpose()?;
    stream.read_line(ctx, length.map(|length| length - 1))
}

#[php_function("fread(resource $stream, int $length): string|false")]
#[php_function("gzread(resource $stream, int $length): string|false", extension = "zlib")]
fn fread(ctx: &mut Ctx, stream: &Resource, length: i64) -> Result<Option<Str>> {
    let (stream, length) = (Stream::of(ctx, stream)?, positive(ctx, 2, length)?);
    stream.read(ctx, length)
}

#[php_function(r#"stream_get_line(resource $stream, int $length, string $ending = ""): string|false"#)]
fn stream_get_line(ctx: &mut Ctx, stream: &Resource, length: i64, ending: &[u8]) -> Result<Option<Str>> {
    let (stream, length) = (Stream::of(ctx, stream)?, not_negative(ctx, 2, length)?);
    stream.read_record(ctx, if length == 0 { 8192 } else { length.try_into().unwrap_or(usize::MAX) }, ending)
}

#[php_function("fwrite(resource $stream, string $data, ?int $length = null): int|false", alias = "fputs")]
#[php_function(
    "gzwrite(resource $stream, string $data, ?int $length = null): int|false",
    alias = "gzputs",
    extension = "zlib"
)]
pub fn fwrite(ctx: &mut Ctx, stream: &Resource, data: &[u8], length: Option<i64>) -> Result<Option<usize>> {
    let length = length.map_or(data.len(), |length| length.clamp(0, data.len() as i64) as usize);
    Stream::of(ctx, stream)?.write(ctx, &data[..length])
}

#[php_function("fflush(resource $stream): bool")]
fn fflush(ctx: &mut Ctx, stream: &Resource) -> Result<bool> {
    Stream::of(ctx, stream)?.flush(ctx)
}

fn synchronize(ctx: &mut Ctx, stream: &Resource, data_only: bool) -> Result<bool> {
    let stream = Stream::of(ctx, stream)?;
    match stream.backend_as::<Plain>() {
        Some(plain) => Ok(stream.flush(ctx)? && plain.sync(data_only)),
        None => refuse(ctx, "Can't fsync this stream!"),
    }
}

#[php_function("fsync(resource $stream): bool")]
fn fsync(ctx: &mut Ctx, stream: &Resource) -> Result<bool> {
    synchronize(ctx, stream, false)
}

#[php_function("fdatasync(resource $stream): bool")]
fn fdatasync(ctx: &mut Ctx, stream: &Resource) -> Result<bool> {
    synchronize(ctx, stream, true)
}

#[php_function("fseek(resource $stream, int $offset, int $whence = SEEK_SET): int")]
#[php_function("gzseek(resource $stream, int $offset, int $whence = SEEK_SET): int", extension = "zlib")]
fn fseek(ctx: &mut Ctx, stream: &Resource, offset: i64, whence: i64) -> Result<i64> {
    Ok(i64::from(Stream::of(ctx, stream)?.seek(ctx, offset, whence)?) - 1)
}

#[php_function("rewind(resource $stream): bool")]
#[php_function("gzrewind(resource $stream): bool", extension = "zlib")]
fn rewind(ctx: &mut Ctx, stream: &Resource) -> Result<bool> {
    Stream::of(ctx, stream)?.seek(ctx, 0, SEEK_SET)
}

#[php_function("ftell(resource $stream): int|false")]
#[php_function("gztell(resource $stream): int|false", extension = "zlib")]
fn ftell(ctx: &mut Ctx, stream: &Resource) -> Result<Option<i64>> {
    Ok(Some(Stream::of(ctx, stream)?.position()).filter(|&position| position != -1))
}

#[php_function("ftruncate(resource $stream, int $size): bool")]
fn ftruncate(ctx: &mut Ctx, stream: &Resource, size: i64) -> Result<bool> {
    let (stream, size) = (Stream::of(ctx, stream)?, not_negative(ctx, 2, size)?);
    if stream.backend().can_truncate() {
        stream.backend().truncate(ctx, size)
    } else {
        refuse(ctx, "Can't truncate this stream!")
    }
}

#[php_function("fstat(resource $stream): array|false")]
pub fn fstat(ctx: &mut Ctx, stream: &Resource) -> Result<Option<Array>> {
    Ok(Stream::of(ctx, stream)?.backend().status(ctx)?.map(status::to_array))
}

#[php_function("fpassthru(resource $stream): int")]
#[php_function("gzpassthru(resource $stream): int", extension = "zlib")]
pub fn fpassthru(ctx: &mut Ctx, stream: &Resource) -> Result<i64> {
    let stream = Stream::of(ctx, stream)?;
    let had_ended = stream.has_found_end();
    let count = super::contents::print(ctx, &stream)?;
    // PHP maps the rest of a file into memory, and so never reads past its end.
    let is_file = stream.backend_as::<Plain>().is_some() && stream.traits().fills_reads;
    if count > 0 && is_file && stream.read_filters.is_empty() && !had_ended {
        stream.forget_end();
    }
    Ok(count)
}

#[php_function("flock(resource $stream, int $operation, &$would_block = null): bool")]
pub fn flock(ctx: &mut Ctx, stream: &Resource, operation: i64, would_block: Option<&Ref>) -> Result<bool> {
    let stream = Stream::of(ctx, stream)?;
    if operation & LOCK_UN == 0 {
        // `SplFileObject` has no argument for the stream.
        let number = if ctx.frame().this().is_some() { 1 } else { 2 };
        return Err(ctx.argument_value_error(number, "must be one of LOCK_SH, LOCK_EX, or LOCK_UN"));
    }
    let outcome = stream.backend().lock(ctx, operation & (LOCK_UN | LOCK_NB))?;
    would_block.map(|flag| flag.assign(ctx, i64::from(outcome == Err(true)))).transpose()?;
    Ok(outcome.is_ok())
}
