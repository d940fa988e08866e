//! The filters that remove or encode characters.

use phpc_core::prelude::*;
use phpc_html::{ENT_NOQUOTES, ENT_QUOTES};

use crate::constants::*;
use crate::filter::Filter;

type Filtered = Result<Option<Value>>;

/// Without the bytes that the `STRIP` flags name.
fn stripped(filter: &Filter, text: &[u8]) -> impl Iterator<Item = u8> {
    text.iter().copied().filter(|byte| match byte {
        ..32 => !filter.has(FILTER_FLAG_STRIP_LOW),
        127.. => !filter.has(FILTER_FLAG_STRIP_HIGH),
        b'`' => !filter.has(FILTER_FLAG_STRIP_BACKTICK),
        _ => true,
    })
}

/// Stripped, then with numeric references for the bytes that the `ENCODE` flags or `is_special` name.
fn encoded(filter: &Filter, text: &[u8], is_special: fn(u8) -> bool) -> Str {
    let mut out = Str::with_capacity(text.len());
    for byte in stripped(filter, text) {
        let flag = match byte {
            ..32 => FILTER_FLAG_ENCODE_LOW,
            127.. => FILTER_FLAG_ENCODE_HIGH,
            b'&' => FILTER_FLAG_ENCODE_AMP,
            _ => 0,
        };
        if filter.has(flag) || is_special(byte) { out.append(text!("&#{};", u32::from(byte))) } else { out.push(byte) }
    }
    out
}

fn null_if_empty(filter: &Filter, text: Str) -> Filtered {
    Ok(Some(if text.is_empty() && filter.has(FILTER_FLAG_EMPTY_STRING_NULL) { Value::Null } else { text.into() }))
}

pub fn raw(_: &mut Ctx, filter: &Filter, text: &Str) -> Filtered {
    if text.is_empty() { null_if_empty(filter, Str::new()) } else { Ok(Some(encoded(filter, text, |_| false).into())) }
}

pub fn without_tags(_: &mut Ctx, filter: &Filter, text: &Str) -> Filtered {
    let is_special: fn(u8) -> bool =
        if filter.has(FILTER_FLAG_NO_ENCODE_QUOTES) { |_| false } else { |byte| b"'\"".contains(&byte) };
    null_if_empty(filter, phpc_html::strip(&encoded(filter, text, is_special), b"", true))
}

pub fn special_characters(_: &mut Ctx, filter: &Filter, text: &Str) -> Filtered {
    Ok(Some(encoded(filter, text, |byte| byte < 32 || b"'\"<>&".contains(&byte)).into()))
}

pub fn entities(ctx: &mut Ctx, filter: &Filter, text: &Str) -> Filtered {
    let quotes = if filter.has(FILTER_FLAG_NO_ENCODE_QUOTES) { ENT_NOQUOTES } else { ENT_QUOTES };
    phpc_html::htmlentities(ctx, text, quotes, None, false).map(|text| Some(text.into()))
}

pub fn url_encoded(_: &mut Ctx, filter: &Filter, text: &Str) -> Filtered {
    let mut out = Str::with_capacity(text.len());
    for byte in stripped(filter, text) {
        if byte.is_ascii_alphanumeric() || b"-._".contains(&byte) {
            out.push(byte)
        } else {
            out.push_bytes(&phpc_url::hex_escape(b'%', byte))
        }
    }
    Ok(Some(out.into()))
}

pub fn slashed(_: &mut Ctx, _: &Filter, text: &Str) -> Filtered {
    Ok(Some(phpc_strings::addslashes(text).into()))
}

fn keeping(text: &[u8], is_kept: impl FnMut(&u8) -> bool) -> Filtered {
    Ok(Some(Value::Str(text.iter().copied().filter(is_kept).collect())))
}

pub fn email(_: &mut Ctx, _: &Filter, text: &Str) -> Filtered {
    keeping(text, |byte| byte.is_ascii_alphanumeric() || b"!#$%&'*+-=?^_`{|}~@.[]".contains(byte))
}

pub fn url(_: &mut Ctx, _: &Filter, text: &Str) -> Filtered {
    keeping(text, u8::is_ascii_graphic)
}

pub fn integer(_: &mut Ctx, _: &Filter, text: &Str) -> Filtered {
    keeping(text, |byte| matches!(byte, b'0'..=b'9' | b'+' | b'-'))
}

pub fn float(_: &mut Ctx, filter: &Filter, text: &Str) -> Filtered {
    keeping(text, |byte| match byte {
        b'.' => filter.has(FILTER_FLAG_ALLOW_FRACTION),
        b',' => filter.has(FILTER_FLAG_ALLOW_THOUSAND),
        b'e' | b'E' => filter.has(FILTER_FLAG_ALLOW_SCIENTIFIC),
        _ => matches!(byte, b'0'..=b'9' | b'+' | b'-'),
    })
}
