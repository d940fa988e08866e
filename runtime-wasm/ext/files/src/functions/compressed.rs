//! Opening gzip files. The other `gz*` functions on streams are those of files by other names.

use std::rc::Rc;

use phpc_core::prelude::*;

use super::contents::{lines, print, using};
use super::handles::resource_or_false;
use crate::backend::Gzip;
use crate::report::refuse;
use crate::{Opening, Stream};

fn open(ctx: &mut Ctx, filename: &Str, mode: &[u8], use_include_path: bool) -> Result<Option<Rc<Stream>>> {
    if mode.contains(&b'+') {
        return refuse(ctx, "Cannot open a zlib stream for reading and writing at the same time!");
    }
    let path = filename.strip_prefix(b"compress.zlib://").unwrap_or(filename).into();
    let opening = Opening::new(ctx, None, use_include_path)?;
    let Some(file) = crate::open(ctx, &path, mode, &opening)? else { return Ok(None) };
    Gzip::open(ctx, file, mode, opening.context.as_ref())?
        .map_or_else(|| refuse(ctx, "gzopen failed"), |stream| Ok(Some(stream)))
}

#[php_function("gzopen(path $filename, string $mode, bool $use_include_path = false)", extension = "zlib")]
fn gzopen(ctx: &mut Ctx, filename: &Str, mode: &[u8], use_include_path: bool) -> Result<Value> {
    open(ctx, filename, mode, use_include_path).map(resource_or_false)
}

#[php_function("gzfile(path $filename, bool $use_include_path = false): array|false", extension = "zlib")]
fn gzfile(ctx: &mut Ctx, filename: &Str, use_include_path: bool) -> Result<Option<Array>> {
    let stream = open(ctx, filename, b"rb", use_include_path)?;
    using(ctx, stream, |ctx, stream| Ok(Some(lines(&stream.read_to_end(ctx, None)?, 0))))
}

#[php_function("readgzfile(path $filename, bool $use_include_path = false): int|false", extension = "zlib")]
fn readgzfile(ctx: &mut Ctx, filename: &Str, use_include_path: bool) -> Result<Option<i64>> {
    let stream = open(ctx, filename, b"rb", use_include_path)?;
    using(ctx, stream, |ctx, stream| print(ctx, stream).map(Some))
}
