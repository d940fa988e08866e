//! HTTP headers and the connection. As under PHP's command line, a header is checked and then goes nowhere.

use std::cell::{Cell, RefCell};

use phpc_core::prelude::*;
use phpc_core::{lifecycle, output};

php_constants! {
    const CONNECTION_NORMAL: i64 = 0;
    const CONNECTION_ABORTED: i64 = 1;
    const CONNECTION_TIMEOUT: i64 = 2;
}

ini_settings! {
    static IGNORE_USER_ABORT = "ignore_user_abort", "0";
}

static RESPONSE_CODE: Global<Cell<i64>> = Global::new(Cell::new(0));
static HAS_STATUS_LINE: Global<Cell<bool>> = Global::new(Cell::new(false));
static CONTENT_TYPE: Global<RefCell<Option<Str>>> = Global::new(RefCell::new(None));
static CALLBACK: Global<RefCell<Option<Callable>>> = Global::new(RefCell::new(None));

/// In lower case, if the program has set one.
pub fn content_type() -> Option<Str> {
    CONTENT_TYPE.borrow().clone()
}

/// Warns and gives false if it is too late.
fn may_change(ctx: &mut Ctx, refusal: &str) -> Result<bool> {
    let Some((file, line)) = output::origin() else { return Ok(true) };
    ctx.warning(text!("{} (output started at {}:{})", refusal, file, line)).map(|()| false)
}

fn may_change_headers(ctx: &mut Ctx) -> Result<bool> {
    may_change(ctx, "Cannot modify header information - headers already sent by")
}

#[php_function("header(string $header, bool $replace = true, int $response_code = 0): void")]
fn header(ctx: &mut Ctx, header: &[u8], _replace: bool, code: i64) -> Result<()> {
    let header = header.trim_ascii_end().to_ascii_lowercase();
    if !may_change_headers(ctx)? || header.is_empty() {
        return Ok(());
    }
    match header.iter().find(|byte| b"\r\n\0".contains(byte)) {
        Some(0) => return ctx.warning("Header may not contain NUL bytes"),
        Some(_) => return ctx.warning("Header may not contain more than a single header, new line detected"),
        None => {}
    }
    if let Some(content_type) = header.strip_prefix(b"content-type:") {
        CONTENT_TYPE.replace(Some(content_type.trim_ascii().into()));
    }
    let current = RESPONSE_CODE.get();
    let is_status_line = header.starts_with(b"http/");
    let new = match () {
        () if code != 0 => code,
        () if is_status_line => header
            .iter()
            .position(|&byte| byte == b' ')
            .map_or(200, |space| phpc_core::ini::leading_int(&header[space..])),
        () if header.starts_with(b"location:") && current != 201 && !(300..400).contains(&current) => 302,
        () if header.starts_with(b"www-authenticate:") => 401,
        () => current,
    };
    HAS_STATUS_LINE.set(is_status_line || HAS_STATUS_LINE.get() && new == current);
    RESPONSE_CODE.set(new);
    Ok(())
}

#[php_function("header_remove(?string $name = null): void")]
fn header_remove(ctx: &mut Ctx, name: Option<&[u8]>) -> Result<()> {
    if may_change_headers(ctx)? && name.is_some_and(|name| name.contains(&b':')) {
        ctx.warning("Header to delete may not contain colon.")?;
    }
    Ok(())
}

#[php_function("headers_list(): array")]
fn headers_list() -> Array {
    Array::new()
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
    let old = RESPONSE_CODE.get();
    if code != 0 {
        if !may_change(ctx, "http_response_code(): Cannot set response code - headers already sent")? {
            return Ok(false.into());
        }
        if HAS_STATUS_LINE.get() {
            ctx.builtin_warning("Calling http_response_code() after header('HTTP/...') has no effect")?;
        }
        RESPONSE_CODE.set(code);
    }
    Ok(if old == 0 { (code != 0).into() } else { old.into() })
}

fn run_callback(ctx: &mut Ctx) -> Result<()> {
    CALLBACK.take().map_or(Ok(()), |callback| ctx.call(&callback, &[]).map(drop))
}

#[php_function("header_register_callback(callable $callback): bool")]
fn header_register_callback(callback: Callable) -> bool {
    if output::origin().is_none() {
        CALLBACK.replace(Some(callback));
        output::before_first(run_callback);
        lifecycle::on_cleanup(Box::new(run_callback));
    }
    true
}

#[php_function("connection_status(): int")]
fn connection_status() -> i64 {
    if lifecycle::has_timed_out() { CONNECTION_TIMEOUT } else { CONNECTION_NORMAL }
}

#[php_function("connection_aborted(): int")]
fn connection_aborted() -> i64 {
    connection_status() & CONNECTION_ABORTED
}

#[php_function("ignore_user_abort(?bool $enable = null): int")]
fn ignore_user_abort(ctx: &mut Ctx, enable: Option<bool>) -> Result<i64> {
    let old = IGNORE_USER_ABORT.flag().into();
    enable.map_or(Ok(true), |enable| IGNORE_USER_ABORT.set(ctx, Str::from_int(enable.into()))).map(|_| old)
}

/// What a cookie has besides its name and value, as far as it can be wrong.
#[derive(Default)]
struct Attributes {
    expires: i64,
    path: Str,
    domain: Str,
    secure: bool,
    partitioned: bool,
}

fn cookie_error(ctx: &mut Ctx, message: impl AsRef<[u8]>) -> Thrown {
    ctx.value_error(text!("{}(): {}", ctx.builtin_name(), message.as_ref()))
}

fn read_options(ctx: &mut Ctx, options: &Array) -> Result<Attributes> {
    if ctx.argument_count() != 3 {
        let message = "Expects exactly 3 arguments when argument #3 ($expires_or_options) is an array";
        return Err(ctx.throw(&ARGUMENT_COUNT_ERROR, text!("{}(): {}", ctx.builtin_name(), message)));
    }
    let mut attributes = Attributes::default();
    for (key, value) in options {
        let Key::Str(name) = key else { return Err(cookie_error(ctx, "option array cannot have numeric keys")) };
        match &*name.to_lowercase() {
            b"expires" => attributes.expires = value.to_int(ctx)?,
            b"path" => attributes.path = value.to_str(ctx)?,
            b"domain" => attributes.domain = value.to_str(ctx)?,
            b"secure" => attributes.secure = value.to_bool(),
            b"partitioned" => attributes.partitioned = value.to_bool(),
            b"httponly" | b"samesite" => {}
            _ => return Err(cookie_error(ctx, text!("option \"{}\" is invalid", name))),
        }
    }
    Ok(attributes)
}

#[php_function(
    "setcookie(string $name, string $value = \"\", array|int $expires_or_options = 0, string $path = \"\",
        string $domain = \"\", bool $secure = false, bool $httponly = false): bool",
    alias = "setrawcookie"
)]
#[allow(clippy::too_many_arguments, reason = "they are PHP's")]
fn setcookie(
    ctx: &mut Ctx,
    name: &[u8],
    value: &[u8],
    options: &Value,
    path: Str,
    domain: Str,
    secure: bool,
    _http_only: bool,
) -> Result<bool> {
    const SEPARATORS: &str = r#"",", ";", " ", "\t", "\r", "\n", "\013", or "\014""#;
    const YEAR_10000: i64 = 253_402_300_800;
    let has_separator = |text: &[u8]| text.iter().any(|byte| b",; \t\r\n\x0b\x0c".contains(byte));
    let attributes = match options {
        Value::Array(options) => read_options(ctx, options)?,
        _ => Attributes { expires: options.as_int().unwrap_or(0), path, domain, secure, partitioned: false },
    };
    Err(if name.is_empty() {
        ctx.argument_value_error(1, "must not be empty")
    } else if has_separator(name) || name.contains(&b'=') {
        ctx.argument_value_error(1, text!("cannot contain \"=\", {}", SEPARATORS))
    } else if has_separator(value) && ctx.builtin_name() == "setrawcookie" {
        ctx.argument_value_error(2, text!("cannot contain {}", SEPARATORS))
    } else if has_separator(&attributes.path) {
        cookie_error(ctx, text!("\"path\" option cannot contain {}", SEPARATORS))
    } else if has_separator(&attributes.domain) {
        cookie_error(ctx, text!("\"domain\" option cannot contain {}", SEPARATORS))
    } else if attributes.expires >= YEAR_10000 {
        cookie_error(ctx, "\"expires\" option cannot have a year greater than 9999")
    } else if attributes.partitioned && !attributes.secure {
        cookie_error(ctx, "\"partitioned\" option cannot be used without \"secure\" option")
    } else {
        return may_change_headers(ctx);
    })
}
