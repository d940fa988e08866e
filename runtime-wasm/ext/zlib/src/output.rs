//! Compressing what the program prints, for a client that accepts it.

use std::cell::{Cell, RefCell};

use phpc_core::prelude::*;
use phpc_core::{ini, output, request, response, scope};

use crate::{Compression, Compressor, Flush, GZIP, ZLIB};

ini_settings! {
    static COMPRESSION = "zlib.output_compression", "0", extension = "zlib", on_change = start;
    static LEVEL = "zlib.output_compression_level", "-1", extension = "zlib";
    static HANDLER = "zlib.output_handler", "", extension = "zlib";
}

/// The flags of an output handler.
const START: i64 = 1;
const CLEAN: i64 = 2;
const FLUSH: i64 = 4;
const FINAL: i64 = 8;

/// The name and the window of the encoding, once it has been looked for and found.
static CODING: Global<Cell<Option<(&str, i64)>>> = Global::new(Cell::new(None));
/// Whether the setting started the handler, which then stands aside if the setting is turned off in time.
static IS_BY_SETTING: Global<Cell<bool>> = Global::new(Cell::new(false));
static COMPRESSOR: Global<RefCell<Option<Compressor>>> = Global::new(RefCell::new(None));

fn coding() -> Option<(&'static str, i64)> {
    if CODING.get().is_none() {
        let server = scope::superglobal(&literal!("_SERVER"))?.into_plain();
        let accepted = server.as_array()?.get_bytes("HTTP_ACCEPT_ENCODING")?.as_str()?;
        let is_accepted = |(name, _): &(&str, i64)| accepted.windows(name.len()).any(|word| word == name.as_bytes());
        CODING.set([("gzip", GZIP), ("deflate", ZLIB)].into_iter().find(is_accepted));
    }
    CODING.get()
}

/// It finds the functions by name, so that a program does not hold them for the setting alone.
fn start(ctx: &mut Ctx, value: &Str) -> Result<bool> {
    if output::origin().is_some() {
        return ctx.builtin_warning("Cannot change zlib.output_compression - headers already sent").map(|()| false);
    }
    if !ini::parse_flag(value) || coding().is_none() || IS_BY_SETTING.replace(true) {
        return Ok(true);
    }
    let Ok(ob_start) = Callable::resolve(ctx, &literal!("ob_start").into())? else { return Ok(false) };
    let chunk_size = Some(ini::leading_int(value)).filter(|&size| size > 1).unwrap_or(16 << 10);
    let is_started = ctx.call(&ob_start, &[literal!("ob_gzhandler").into(), chunk_size.into()])?.to_bool();
    if is_started && !HANDLER.text().is_empty() {
        ctx.call(&ob_start, &[HANDLER.text().into(), chunk_size.into()])?;
    }
    Ok(is_started)
}

#[php_function("ob_gzhandler(string $data, int $flags): string|false")]
fn ob_gzhandler(data: &[u8], flags: i64) -> Option<Vec<u8>> {
    let ((name, window), mut compressor) = (coding()?, COMPRESSOR.borrow_mut());
    if IS_BY_SETTING.get() && flags & START != 0 && !COMPRESSION.flag() {
        return None;
    }
    if flags & START != 0 && flags != START | CLEAN | FINAL && request::exists() {
        // The client could not be told.
        if output::origin().is_some() {
            return None;
        }
        response::add(text!("Content-Encoding: {}", name), true);
        response::add(literal!("Vary: Accept-Encoding"), false);
    }
    compressor.take_if(|_| flags & (START | CLEAN) != 0);
    if flags & CLEAN != 0 {
        return Some(Vec::new());
    }
    let flush = match (flags & FINAL != 0, flags & FLUSH != 0) {
        (true, _) => Flush::Finish,
        (_, true) => Flush::Full,
        _ => Flush::Sync,
    };
    let how = Compression { level: LEVEL.int().clamp(-1, 9), window, memory: 9, ..Compression::DEFAULT };
    Some(compressor.get_or_insert_with(|| Compressor::new(how)).run(data, flush))
}

#[php_function("zlib_get_coding_type(): string|false")]
fn zlib_get_coding_type() -> Option<&'static str> {
    CODING.get().map(|(name, _)| name)
}
