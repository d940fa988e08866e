//! `data:` URLs, of RFC 2397.

use std::rc::Rc;

use phpc_core::prelude::*;
use phpc_url::{base64, urldecode};

use crate::Stream;
use crate::backend::{Access, Temporary};
use crate::stream::Traits;

fn split_at_first(text: &[u8], separator: u8) -> Option<(&[u8], &[u8])> {
    memchr::memchr(separator, text).map(|at| (&text[..at], &text[at + 1..]))
}

pub(super) fn open(url: &[u8], mode: &[u8]) -> Result<Rc<Stream>, &'static str> {
    let url = &url["data:".len()..];
    let (header, payload) = split_at_first(url.strip_prefix(b"//").unwrap_or(url), b',').ok_or("no comma in URL")?;
    let (header, is_base64) = header.strip_suffix(b";base64").map_or((header, false), |header| (header, true));
    let mut metadata = Array::new();
    let mut parts = header.split(|&byte| byte == b';');
    match parts.next().filter(|_| !header.is_empty()) {
        Some(media_type) if media_type.contains(&b'/') => metadata.insert("mediatype", media_type),
        Some(_) => return Err("illegal media type"),
        None => {}
    }
    for parameter in parts {
        let (name, value) = split_at_first(parameter, b'=').ok_or("illegal parameter")?;
        if name != b"mediatype" {
            metadata.insert(Str::from(name), value);
        }
    }
    metadata.insert("base64", is_base64);
    let contents =
        if is_base64 { base64::decode(payload, true).ok_or("unable to decode")? } else { urldecode(payload) };
    let backend = Temporary::new("RFC2397", Access::Read, contents, i64::MAX, metadata);
    Ok(Stream::new(backend, mode, Traits { writable: false, fills_reads: false, ..Traits::IN_MEMORY }))
}
