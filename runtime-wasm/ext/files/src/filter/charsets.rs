//! `convert.iconv.*`. It finds `iconv` by name, so that the tables of charsets are only in programs that use them.

use std::rc::Rc;

use phpc_core::diagnostics;
use phpc_core::prelude::*;

use super::{Filter, Flush, transform};
use crate::report::refuse;

pub(super) const PREFIX: &str = "convert.iconv.";

pub(super) fn converter(ctx: &mut Ctx) -> Result<Option<Callable>> {
    Ok(Callable::resolve(ctx, &literal!("iconv").into())?.ok())
}

fn convert_quietly(ctx: &mut Ctx, iconv: &Callable, arguments: [&[u8]; 3]) -> Result<Option<Str>> {
    let (levels, handler) = (diagnostics::reporting(), diagnostics::replace_handler(None));
    diagnostics::set_reporting(level::FATAL);
    let converted = ctx.call(iconv, &arguments.map(Value::from));
    diagnostics::set_reporting(levels);
    diagnostics::replace_handler(handler);
    Ok(converted?.as_str().cloned())
}

/// Text waits until a flush, since `iconv` keeps no state from one piece to the next.
pub(super) fn create(ctx: &mut Ctx, name: &[u8]) -> Result<Option<Rc<dyn Filter>>> {
    let pair = &name[PREFIX.len()..];
    let (Some(iconv), Some(cut)) = (converter(ctx)?, memchr::memchr2(b'/', b'.', pair)) else { return Ok(None) };
    let (from, to, mut held) = (Str::from(&pair[..cut]), Str::from(&pair[cut + 1..]), Str::new());
    let is_known = convert_quietly(ctx, &iconv, [&from, &to, b""])?.is_some();
    Ok(is_known.then(|| {
        transform(move |ctx, input, flush| {
            held.push_bytes(input);
            if flush == Flush::None || held.is_empty() {
                return Ok(Some(Str::new()));
            }
            match convert_quietly(ctx, &iconv, [&from, &to, &std::mem::take(&mut held)])? {
                None => {
                    refuse(ctx, text!("iconv stream filter (\"{}\"=>\"{}\"): invalid multibyte sequence", from, to))
                }
                converted => Ok(converted),
            }
        })
    }))
}
