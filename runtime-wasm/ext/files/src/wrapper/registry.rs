//! Which wrapper serves which scheme.

use std::cell::{RefCell, RefMut};

use phpc_core::ini::access;
use phpc_core::prelude::*;

use super::{Registration, STREAM_IS_URL, Wrapper, including, strip_prefix_ignoring_case};
use crate::report::{refuse, warn};

ini_settings! {
    static ALLOW_URL_FOPEN = "allow_url_fopen", "1", access = access::SYSTEM;
    pub static ALLOW_URL_INCLUDE = "allow_url_include", "0", access = access::SYSTEM, on_change = deprecate_url_include;
}

fn deprecate_url_include(ctx: &mut Ctx, value: &Str) -> Result<bool> {
    if phpc_core::ini::parse_flag(value) {
        ctx.deprecated("Directive 'allow_url_include' is deprecated")?;
    }
    Ok(true)
}

const BUILT_IN: [(&str, Wrapper); 5] = [
    ("compress.zlib", Wrapper::Zlib),
    ("php", Wrapper::Php),
    ("file", Wrapper::Plain),
    ("glob", Wrapper::Glob),
    ("data", Wrapper::Data),
];

/// Programs take these for granted, so asking about such a URL is no mistake, and it is never a local path.
const NETWORK_SCHEMES: [&str; 4] = ["http", "https", "ftp", "ftps"];

/// In place of [`BUILT_IN`], once the program has looked at the table or changed it.
static TABLE: Global<RefCell<Option<Vec<(Str, Wrapper)>>>> = Global::new(RefCell::new(None));

fn table() -> RefMut<'static, Vec<(Str, Wrapper)>> {
    including::serve_includes();
    RefMut::map(TABLE.borrow_mut(), |table| {
        table.get_or_insert_with(|| BUILT_IN.map(|(scheme, wrapper)| (scheme.into(), wrapper)).into())
    })
}

fn built_in(scheme: &[u8]) -> Option<Wrapper> {
    BUILT_IN.iter().find(|(name, _)| name.as_bytes() == scheme).map(|&(_, wrapper)| wrapper)
}

pub(super) fn find(scheme: &[u8]) -> Option<Wrapper> {
    match &*TABLE.borrow() {
        Some(table) => table.iter().find(|(name, _)| **name == *scheme).map(|&(_, wrapper)| wrapper),
        None => built_in(scheme),
    }
}

fn is_scheme_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || b"+-.".contains(byte)
}

pub(super) fn scheme_of(path: &[u8]) -> Option<&[u8]> {
    let (scheme, rest) = path.split_at(path.iter().take_while(|byte| is_scheme_byte(byte)).count());
    (scheme.len() > 1 && (rest.starts_with(b"://") || scheme == b"data" && rest.starts_with(b":"))).then_some(scheme)
}

/// The wrapper for a path, and the path as that wrapper takes it.
type Located<'a> = (Wrapper, &'a [u8]);

pub fn locate<'a>(ctx: &mut Ctx, path: &'a [u8]) -> Result<Option<Located<'a>>> {
    search(ctx, path, false).map(Result::ok)
}

/// Only what opens a path is told why no wrapper takes it.
pub(super) fn locate_to_open<'a>(ctx: &mut Ctx, path: &'a [u8], for_include: bool) -> Result<Option<Located<'a>>> {
    search(ctx, path, for_include)?.map_or_else(|reason| refuse(ctx, reason), |located| Ok(Some(located)))
}

fn search<'a>(ctx: &mut Ctx, path: &'a [u8], for_include: bool) -> Result<Result<Located<'a>, Str>> {
    let mut local = path;
    if let Some(scheme) = scheme_of(path) {
        match find(scheme).or_else(|| find(&scheme.to_ascii_lowercase())) {
            None if NETWORK_SCHEMES.iter().any(|known| scheme.eq_ignore_ascii_case(known.as_bytes())) => {
                return Ok(Err(text!("{}:// wrapper is absent, since phpc has no networking", scheme)));
            }
            None => {
                let name = &scheme[..scheme.len().min(31)];
                warn(
                    ctx,
                    text!(
                        "Unable to find the wrapper \"{}\" - did you forget to enable it when you configured PHP?",
                        name
                    ),
                )?;
            }
            Some(_) if scheme.eq_ignore_ascii_case(b"file") => {
                let rest = &path["file://".len()..];
                local =
                    strip_prefix_ignoring_case(rest, "localhost").filter(|rest| rest.starts_with(b"/")).unwrap_or(rest);
                match local {
                    [] => local = b"/",
                    [b'/', ..] => {}
                    _ => return Ok(Err(text!("Remote host file access not supported, {}", path))),
                }
            }
            Some(wrapper) => {
                let needed = [Some(&ALLOW_URL_FOPEN), for_include.then_some(&ALLOW_URL_INCLUDE)];
                return Ok(match needed.into_iter().flatten().find(|setting| wrapper.is_remote() && !setting.flag()) {
                    Some(off) => {
                        Err(text!("{}:// wrapper is disabled in the server configuration by {}=0", scheme, off.name))
                    }
                    None => Ok((wrapper, path)),
                });
            }
        }
    }
    let disabled = || "file:// wrapper is disabled in the server configuration".into();
    Ok(find(b"file").map(|wrapper| (wrapper, local)).ok_or_else(disabled))
}

#[php_function(
    "stream_wrapper_register(string $protocol, string $class, int $flags = 0): bool",
    alias = "stream_register_wrapper"
)]
fn stream_wrapper_register(ctx: &mut Ctx, scheme: Str, class: &Str, flags: i64) -> Result<bool> {
    let Some(class) = ctx.load_class(class)? else {
        return Err(ctx.argument_type_error(2, text!("must be a valid class name, {} given", class)));
    };
    let id = Resource::reserve_id();
    if find(&scheme).is_some() {
        return refuse(ctx, text!("Protocol {}:// is already defined.", scheme));
    }
    if !scheme.iter().all(is_scheme_byte) {
        let name = class.display_name();
        return refuse(
            ctx,
            text!("Invalid protocol scheme specified. Unable to register wrapper class {} to {}://", name, scheme),
        );
    }
    let registration = Registration { id, class, is_remote: flags & STREAM_IS_URL != 0 };
    table().push((scheme, Wrapper::User(registration)));
    Ok(true)
}

#[php_function("stream_wrapper_unregister(string $protocol): bool")]
fn stream_wrapper_unregister(ctx: &mut Ctx, scheme: &Str) -> Result<bool> {
    if find(scheme).is_none() {
        return refuse(ctx, text!("Unable to unregister URL wrapper for {}://", scheme));
    }
    table().retain(|(name, _)| name != scheme);
    Ok(true)
}

#[php_function("stream_wrapper_restore(string $protocol): bool")]
fn stream_wrapper_restore(ctx: &mut Ctx, scheme: Str) -> Result<bool> {
    let Some(wrapper) = built_in(&scheme) else {
        return refuse(ctx, text!("{}:// never existed, nothing to restore", scheme));
    };
    if find(&scheme).is_some_and(|current| !matches!(current, Wrapper::User(_))) {
        return ctx.builtin_notice(text!("{}:// was never changed, nothing to restore", scheme)).map(|()| true);
    }
    table().retain(|(name, _)| *name != scheme);
    table().push((scheme, wrapper));
    Ok(true)
}

#[php_function("stream_get_wrappers(): array")]
fn stream_get_wrappers() -> Array {
    table().iter().map(|(scheme, _)| Value::from(scheme.clone())).collect()
}

/// There are no sockets.
#[php_function("stream_get_transports(): array")]
fn stream_get_transports() -> Array {
    Array::new()
}
