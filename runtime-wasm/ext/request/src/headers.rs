//! Setting the response's status and headers.

use std::cell::RefCell;

use phpc_core::prelude::*;
use phpc_core::response::{self, CODE, HEADERS, STATUS_TEXT, value_in};
use phpc_core::{ini, output, request};

static CALLBACK: Global<RefCell<Option<Callable>>> = Global::new(RefCell::new(None));

/// Warns and gives false if it is too late. `link` joins the refusal to the place of the first output.
fn may_change(ctx: &mut Ctx, refusal: &str, link: &str) -> Result<bool> {
    let Some((file, line)) = output::origin() else { return Ok(true) };
    let place = if file.is_empty() { Str::new() } else { text!("{} (output started at {}:{})", link, file, line) };
    ctx.warning(text!("{} - headers already sent{}", refusal, place)).map(|()| false)
}

fn may_change_headers(ctx: &mut Ctx) -> Result<bool> {
    may_change(ctx, "Cannot modify header information", " by")
}

/// A type of text gets the default charset, unless it names one.
fn with_charset(header: &[u8]) -> Str {
    let charset = ini::DEFAULT_CHARSET.text();
    let lacks_charset = |kind: &&[u8]| kind.starts_with(b"text/") && !kind.windows(8).any(|word| word == b"charset=");
    match value_in(header, b"Content-Type").filter(lacks_charset) {
        Some(kind) if !charset.is_empty() => text!("Content-type: {};charset={}", kind, charset),
        _ => header.into(),
    }
}

/// Does what `header` does, and gives whether the header was accepted.
pub fn send_header(ctx: &mut Ctx, header: &[u8], replaces: bool, code: i64) -> Result<bool> {
    let header =
        &header[..header.iter().rposition(|byte| !matches!(byte, b' ' | b'\t'..=b'\r')).map_or(0, |at| at + 1)];
    if !may_change_headers(ctx)? || header.is_empty() {
        return Ok(false);
    }
    match header.iter().find(|byte| b"\r\n\0".contains(byte)) {
        Some(0) => return ctx.warning("Header may not contain NUL bytes").map(|()| false),
        Some(_) => {
            return ctx.warning("Header may not contain more than a single header, new line detected").map(|()| false);
        }
        None => {}
    }
    if header.get(..5).is_some_and(|start| start.eq_ignore_ascii_case(b"HTTP/")) {
        let status = header.iter().position(|&byte| byte == b' ').map(|space| &header[space + 1..]);
        CODE.set(if code == 0 { status.map_or(200, ini::leading_int) } else { code });
        STATUS_TEXT.replace(status.map(Str::from));
        return Ok(true);
    }
    let is = |name: &str| value_in(header, name.as_bytes()).is_some();
    response::set_code(match CODE.get() {
        _ if code != 0 => code,
        current if is("Location") && current != 201 && !(300..400).contains(&current) => 302,
        _ if is("WWW-Authenticate") => 401,
        current => current,
    });
    // The script cannot know how long the compressed body will be.
    if let Some(compression) = ini::find(b"zlib.output_compression").filter(|it| is("Content-Length") && it.flag()) {
        compression.set(ctx, literal!("0"))?;
    }
    response::add(with_charset(header), replaces);
    Ok(true)
}

#[php_function("header(string $header, bool $replace = true, int $response_code = 0): void")]
fn header(ctx: &mut Ctx, header: &[u8], replaces: bool, code: i64) -> Result<()> {
    send_header(ctx, header, replaces, code).map(drop)
}

#[php_function("header_remove(?string $name = null): void")]
fn header_remove(ctx: &mut Ctx, name: Option<&[u8]>) -> Result<()> {
    match name {
        _ if !may_change_headers(ctx)? => {}
        Some(name) if name.contains(&b':') => ctx.warning("Header to delete may not contain colon.")?,
        Some(name) => response::remove(name.trim_ascii_end()),
        None => HEADERS.borrow_mut().clear(),
    }
    Ok(())
}

#[php_function("headers_list(): array")]
fn headers_list() -> Array {
    HEADERS.borrow().iter().filter(|_| request::exists()).map(Value::from).collect()
}

#[php_function("apache_response_headers(): array")]
fn apache_response_headers(ctx: &mut Ctx) -> Result<Value> {
    if !request::exists() {
        return crate::server::call_namesake(ctx);
    }
    let split = |header: &Str| {
        let (name, rest) = header.split_at(header.iter().position(|&byte| byte == b':')?);
        Some((name.trim_ascii_end().into(), rest[1..].trim_ascii_start().into()))
    };
    Ok(HEADERS.borrow().iter().filter_map(split).collect::<Array>().into())
}

#[php_function("headers_sent(&$filename = null, &$line = null): bool")]
fn headers_sent(ctx: &mut Ctx, file: Option<&Ref>, line: Option<&Ref>) -> Result<bool> {
    let origin = output::origin();
    let (origin_file, origin_line) = origin.clone().unwrap_or_default();
    line.map_or(Ok(()), |line| line.assign(ctx, origin_line))?;
    file.map_or(Ok(()), |file| file.assign(ctx, origin_file))?;
    Ok(origin.is_some())
}

#[php_function("http_response_code(int $response_code = 0): int|bool")]
fn http_response_code(ctx: &mut Ctx, code: i64) -> Result<Value> {
    let old = CODE.get();
    if code != 0 {
        if !may_change(ctx, "http_response_code(): Cannot set response code", "")? {
            return Ok(false.into());
        }
        if STATUS_TEXT.borrow().is_some() {
            ctx.builtin_warning("Calling http_response_code() after header('HTTP/...') has no effect")?;
        }
        CODE.set(code);
    }
    Ok(if old == 0 { (code != 0).into() } else { old.into() })
}

#[php_function("header_register_callback(callable $callback): bool")]
fn header_register_callback(callback: Callable) -> bool {
    if output::origin().is_none() {
        CALLBACK.replace(Some(callback));
        output::before_first(|ctx| CALLBACK.take().map_or(Ok(()), |callback| ctx.call(&callback, &[]).map(drop)));
    }
    true
}
