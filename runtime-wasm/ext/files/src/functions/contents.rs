//! Reading, writing and copying whole files and streams.

use std::rc::Rc;

use phpc_core::prelude::*;

use super::handles::{LOCK_EX, not_negative};
use crate::backend::{Plain, Tuning};
use crate::report::refuse;
use crate::stream::{SEEK_CUR, SEEK_END, SEEK_SET, line_end_of};
use crate::wrapper::{STREAM_URL_STAT_QUIET, uncached_status};
use crate::{Opening, Stream, open};

php_constants! {
    const FILE_USE_INCLUDE_PATH: i64 = 1;
    const FILE_IGNORE_NEW_LINES: i64 = 2;
    const FILE_SKIP_EMPTY_LINES: i64 = 4;
    const FILE_APPEND: i64 = 8;
    const FILE_NO_DEFAULT_CONTEXT: i64 = 16;
    #[php(deprecated(since = "8.1", message = "as the constant has no effect"))]
    const FILE_TEXT: i64 = 0;
    #[php(deprecated(since = "8.1", message = "as the constant has no effect"))]
    const FILE_BINARY: i64 = 0;
}

/// Runs `action` on the stream, if there is one, and closes it.
pub(super) fn using<T>(
    ctx: &mut Ctx,
    stream: Option<Rc<Stream>>,
    action: impl FnOnce(&mut Ctx, &Stream) -> Result<Option<T>>,
) -> Result<Option<T>> {
    stream.map_or(Ok(None), |stream| stream.once(ctx, action))
}

fn opening_by_flags(ctx: &mut Ctx, context: Option<&Resource>, flags: i64) -> Result<Opening> {
    let mut opening = Opening::new(ctx, context, flags & FILE_USE_INCLUDE_PATH != 0)?;
    opening.context.take_if(|_| context.is_none() && flags & FILE_NO_DEFAULT_CONTEXT != 0);
    Ok(opening)
}

/// Gives -1 if nothing can be read.
pub(super) fn print(ctx: &mut Ctx, stream: &Stream) -> Result<i64> {
    Ok(stream.pour(ctx, None, &mut |ctx, bytes| ctx.echo(bytes).map(|()| true))?.unwrap_or(-1))
}

fn transfer(ctx: &mut Ctx, from: &Stream, to: &Stream, limit: Option<i64>) -> Result<Option<i64>> {
    from.pour(ctx, limit, &mut |ctx, bytes| Ok(to.write(ctx, bytes)? == Some(bytes.len())))
}

fn failed_to_seek<T>(ctx: &mut Ctx, offset: i64) -> Result<Option<T>> {
    refuse(ctx, text!("Failed to seek to position {} in the stream", offset))
}

/// As [`read_file`], for a name that `include` would find.
pub fn read_on_include_path(ctx: &mut Ctx, name: &Str) -> Result<Option<Str>> {
    let stream = open(ctx, name, b"rb", &Opening { context: None, use_include_path: true, for_include: true })?;
    using(ctx, stream, |ctx, stream| stream.read_source(ctx))
}

/// The contents of a file or URL, or `None` after a warning.
pub fn read_file(ctx: &mut Ctx, path: &Str, context: Option<&Resource>) -> Result<Option<Str>> {
    file_get_contents(ctx, path, false, context, 0, None)
}

#[php_function(
    "file_get_contents(path $filename, bool $use_include_path = false, ?resource $context = null, int $offset = 0, ?int $length = null): string|false"
)]
fn file_get_contents(
    ctx: &mut Ctx,
    filename: &Str,
    use_include_path: bool,
    context: Option<&Resource>,
    offset: i64,
    length: Option<i64>,
) -> Result<Option<Str>> {
    let length = length.map(|length| not_negative(ctx, 5, length)).transpose()?;
    let opening = Opening::new(ctx, context, use_include_path)?;
    let stream = open(ctx, filename, b"rb", &opening)?;
    using(ctx, stream, |ctx, stream| {
        if stream.backend_as::<Plain>().is_some() {
            stream.tune(ctx, Tuning::ReadBuffer(0))?;
        }
        if offset != 0 && !stream.seek(ctx, offset, if offset > 0 { SEEK_SET } else { SEEK_END })? {
            return failed_to_seek(ctx, offset);
        }
        stream.read_to_end(ctx, length).map(Some)
    })
}

pub(super) fn lines(text: &[u8], flags: i64) -> Array {
    let (end, mut lines) = (line_end_of(text), Array::new());
    for line in text.split_inclusive(|&byte| byte == end) {
        let line = match line.strip_suffix(&[end]).filter(|_| flags & FILE_IGNORE_NEW_LINES != 0) {
            Some(bare) => bare.strip_suffix(b"\r").filter(|_| end == b'\n').unwrap_or(bare),
            None => line,
        };
        if !line.is_empty() || flags & FILE_SKIP_EMPTY_LINES == 0 {
            lines.push(line);
        }
    }
    lines
}

#[php_function("file(path $filename, int $flags = 0, ?resource $context = null): array|false")]
fn file(ctx: &mut Ctx, filename: &Str, flags: i64, context: Option<&Resource>) -> Result<Option<Array>> {
    if flags & !(FILE_USE_INCLUDE_PATH | FILE_IGNORE_NEW_LINES | FILE_SKIP_EMPTY_LINES | FILE_NO_DEFAULT_CONTEXT) != 0 {
        return Err(ctx.argument_value_error(2, "must be a valid flag value"));
    }
    let opening = opening_by_flags(ctx, context, flags)?;
    let stream = open(ctx, filename, b"rb", &opening)?;
    using(ctx, stream, |ctx, stream| Ok(Some(lines(&stream.read_to_end(ctx, None)?, flags))))
}

#[php_function("readfile(path $filename, bool $use_include_path = false, ?resource $context = null): int|false")]
fn readfile(ctx: &mut Ctx, filename: &Str, use_include_path: bool, context: Option<&Resource>) -> Result<Option<i64>> {
    let opening = Opening::new(ctx, context, use_include_path)?;
    let stream = open(ctx, filename, b"rb", &opening)?;
    using(ctx, stream, |ctx, stream| print(ctx, stream).map(Some))
}

fn write_all(ctx: &mut Ctx, stream: &Stream, data: &Value, filename: &Str) -> Result<Option<i64>> {
    let pieces = match data {
        Value::Array(pieces) => pieces.values().map(Value::to_plain).collect(),
        Value::Object(object) if object.class().function("__toString").is_none() => return Ok(None),
        _ => vec![data.clone()],
    };
    let mut total = 0;
    for piece in pieces {
        let piece = piece.to_str(ctx)?;
        match (stream.write(ctx, &piece)?, data) {
            (Some(count), _) if count == piece.len() => total += count as i64,
            (Some(count), Value::Array(_)) => {
                return refuse(ctx, text!("Only {} of {} bytes written to {}", count, piece.len(), filename));
            }
            (Some(count), _) => {
                return refuse(
                    ctx,
                    text!("Only {} of {} bytes written, possibly out of free disk space", count, piece.len()),
                );
            }
            (None, Value::Array(_)) => {
                return refuse(ctx, text!("Failed to write {} bytes to {}", piece.len(), filename));
            }
            (None, _) => return Ok(None),
        }
    }
    Ok(Some(total))
}

#[php_function("file_put_contents(path $filename, mixed $data, int $flags = 0, ?resource $context = null): int|false")]
fn file_put_contents(
    ctx: &mut Ctx,
    filename: &Str,
    data: &Value,
    flags: i64,
    context: Option<&Resource>,
) -> Result<Option<i64>> {
    let invalid = "file_put_contents(): supplied resource is not a valid stream resource";
    let source = data
        .as_resource()
        .map(|source| Stream::in_resource(source).ok_or_else(|| ctx.type_error(invalid)))
        .transpose()?;
    let opening = opening_by_flags(ctx, context, flags)?;
    let is_url =
        memchr::memmem::find(filename, b"://").is_some() && !filename.to_ascii_lowercase().starts_with(b"file://");
    let mode = match (flags & FILE_APPEND != 0, flags & LOCK_EX != 0) {
        (true, _) => b"ab",
        (false, true) if is_url => return refuse(ctx, "Exclusive locks may only be set for regular files"),
        // It is emptied only once it is locked.
        (false, true) => b"cb",
        (false, false) => b"wb",
    };
    let stream = open(ctx, filename, mode, &opening)?;
    using(ctx, stream, |ctx, stream| {
        if flags & LOCK_EX != 0 && !(stream.backend().can_lock(ctx)? && stream.backend().lock(ctx, LOCK_EX)?.is_ok()) {
            return refuse(ctx, "Exclusive locks are not supported for this stream");
        }
        if mode == b"cb" {
            stream.backend().truncate(ctx, 0)?;
        }
        match source {
            Some(source) => transfer(ctx, &source, stream, None),
            None => write_all(ctx, stream, data, filename),
        }
    })
}

#[php_function("copy(path $from, path $to, ?resource $context = null): bool")]
pub(super) fn copy(ctx: &mut Ctx, from: &Str, to: &Str, context: Option<&Resource>) -> Result<bool> {
    let opening = Opening::new(ctx, context, false)?;
    if let Some(source) = uncached_status(ctx, from, 0, opening.context.as_ref())? {
        if source.is_directory() {
            return refuse(ctx, "The first argument to copy() function cannot be a directory");
        }
        match uncached_status(ctx, to, STREAM_URL_STAT_QUIET, opening.context.as_ref())? {
            Some(target) if target.is_directory() => {
                return refuse(ctx, "The second argument to copy() function cannot be a directory");
            }
            Some(target)
                if from == to
                    || source.inode != 0 && (source.inode, source.device) == (target.inode, target.device) =>
            {
                return Ok(false);
            }
            _ => {}
        }
    }
    let source = open(ctx, from, b"rb", &opening)?;
    let copied = using(ctx, source, |ctx, source| {
        let target = open(ctx, to, b"wb", &opening)?;
        using(ctx, target, |ctx, target| {
            let count = transfer(ctx, source, target, None)?;
            source.close(ctx).map(|()| count)
        })
    });
    Ok(copied?.is_some())
}

#[php_function("stream_get_contents(resource $stream, ?int $length = null, int $offset = -1): string|false")]
fn stream_get_contents(ctx: &mut Ctx, stream: &Resource, length: Option<i64>, offset: i64) -> Result<Option<Str>> {
    let stream = Stream::of(ctx, stream)?;
    if length.is_some_and(|length| length < -1) {
        return Err(ctx.argument_value_error(2, "must be greater than or equal to -1"));
    }
    let position = stream.position();
    let is_in_place = match offset {
        ..0 => true,
        // A stream that cannot seek can still skip ahead.
        _ if (0..offset).contains(&position) => stream.seek(ctx, offset - position, SEEK_CUR)?,
        _ => offset >= position || stream.seek(ctx, offset, SEEK_SET)?,
    };
    if !is_in_place {
        return failed_to_seek(ctx, offset);
    }
    stream.read_to_end(ctx, length.filter(|&length| length >= 0)).map(Some)
}

#[php_function("stream_copy_to_stream(resource $from, resource $to, ?int $length = null, int $offset = 0): int|false")]
fn stream_copy_to_stream(
    ctx: &mut Ctx,
    from: &Resource,
    to: &Resource,
    length: Option<i64>,
    offset: i64,
) -> Result<Option<i64>> {
    let (from, to) = (Stream::of(ctx, from)?, Stream::of_argument(ctx, to, 2)?);
    if offset > 0 && !from.seek(ctx, offset, SEEK_SET)? {
        return failed_to_seek(ctx, offset);
    }
    transfer(ctx, &from, &to, length.filter(|&length| length >= 0))
}
