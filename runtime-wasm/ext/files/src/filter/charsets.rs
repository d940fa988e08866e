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

/// Whether the meaning of its bytes depends on a byte order mark or an escape further back.
fn has_state(charset: &[u8]) -> bool {
    let name = charset.split(|&byte| byte == b'/').next().unwrap_or_default();
    let name: Vec<u8> = name.iter().filter(|byte| byte.is_ascii_alphanumeric()).map(u8::to_ascii_uppercase).collect();
    ["UTF16", "UTF32", "UCS2", "UCS4", "UNICODE"].iter().any(|whole| name == whole.as_bytes())
        || ["ISO2022", "CSISO2022", "CP5022", "JIS", "UTF7", "HZ"]
            .iter()
            .any(|start| name.starts_with(start.as_bytes()))
}

/// `iconv` keeps no state from one piece to the next, so text in a charset that needs some waits until a flush.
pub(super) fn create(ctx: &mut Ctx, name: &[u8]) -> Result<Option<Rc<dyn Filter>>> {
    const LONGEST_CHARACTER: usize = 4;
    let pair = &name[PREFIX.len()..];
    let (Some(iconv), Some(cut)) = (converter(ctx)?, memchr::memchr2(b'/', b'.', pair)) else { return Ok(None) };
    let (from, to, mut held) = (Str::from(&pair[..cut]), Str::from(&pair[cut + 1..]), Vec::new());
    let (is_known, waits) =
        (convert_quietly(ctx, &iconv, [&from, &to, b""])?.is_some(), has_state(&from) || has_state(&to));
    Ok(is_known.then(|| {
        transform(move |ctx, input, flush| {
            held.extend_from_slice(input);
            if flush == Flush::None && waits || held.is_empty() {
                return Ok(Some(Str::new()));
            }
            // A piece may end within a character.
            for length in (0..=held.len()).rev().take(if flush == Flush::None { LONGEST_CHARACTER } else { 1 }) {
                if let Some(converted) = convert_quietly(ctx, &iconv, [&from, &to, &held[..length]])? {
                    held.drain(..length);
                    return Ok(Some(converted));
                }
            }
            // A flush within a character is reported, but the rest of that may still come.
            if flush != Flush::Partial || held.len() >= LONGEST_CHARACTER {
                held.clear();
            }
            refuse(ctx, text!("iconv stream filter (\"{}\"=>\"{}\"): invalid multibyte sequence", from, to))
        })
    }))
}
