//! Setting cookies.

use phpc_core::os;
use phpc_core::prelude::*;
use phpc_datetime::Civil;

use crate::send_header;

/// What a cookie has besides its name and value.
#[derive(Default)]
pub struct Cookie {
    /// In seconds since 1970. A cookie without it lasts until the browser is closed.
    pub expires: i64,
    pub path: Str,
    pub domain: Str,
    pub secure: bool,
    pub http_only: bool,
    pub same_site: Str,
    pub partitioned: bool,
}

/// As in `Thu, 01 Jan 1970 00:00:01 GMT`.
pub fn http_date(seconds: i64) -> Str {
    let date = Civil::from_seconds(seconds, 0);
    let two = |number: i64| [b'0' + (number / 10) as u8, b'0' + (number % 10) as u8];
    let day = text!("{}, {} {} {}", &date.weekday_name()[..3], two(date.day), &date.month_name()[..3], date.year);
    text!("{} {}:{}:{} GMT", day, two(date.hour), two(date.minute), two(date.second))
}

impl Cookie {
    /// Takes the value as it is to be sent.
    pub fn header(&self, name: &[u8], value: &[u8]) -> Str {
        let mut header = text!("Set-Cookie: {}={}", name, value);
        if self.expires > 0 {
            let age = (self.expires - (os::now() / 1_000_000_000) as i64).max(0);
            header.append(text!("; expires={}; Max-Age={}", http_date(self.expires), age));
        }
        let none = &Str::new();
        for (is_set, attribute, value) in [
            (!self.path.is_empty(), "path=", &self.path),
            (!self.domain.is_empty(), "domain=", &self.domain),
            (self.secure, "secure", none),
            (self.http_only, "HttpOnly", none),
            (!self.same_site.is_empty(), "SameSite=", &self.same_site),
            (self.partitioned, "Partitioned", none),
        ] {
            if is_set {
                header.append(text!("; {}{}", attribute, value));
            }
        }
        header
    }
}

fn cookie_error(ctx: &mut Ctx, message: impl AsRef<[u8]>) -> Thrown {
    ctx.value_error(text!("{}(): {}", ctx.builtin_name(), message.as_ref()))
}

fn read_options(ctx: &mut Ctx, options: &Array) -> Result<Cookie> {
    if ctx.argument_count() != 3 {
        let message = "Expects exactly 3 arguments when argument #3 ($expires_or_options) is an array";
        return Err(ctx.throw(&ARGUMENT_COUNT_ERROR, text!("{}(): {}", ctx.builtin_name(), message)));
    }
    let mut cookie = Cookie::default();
    for (key, value) in options {
        let Key::Str(name) = key else { return Err(cookie_error(ctx, "option array cannot have numeric keys")) };
        match &*name.to_lowercase() {
            b"expires" => cookie.expires = value.to_int(ctx)?,
            b"path" => cookie.path = value.to_str(ctx)?,
            b"domain" => cookie.domain = value.to_str(ctx)?,
            b"secure" => cookie.secure = value.to_bool(),
            b"httponly" => cookie.http_only = value.to_bool(),
            b"samesite" => cookie.same_site = value.to_str(ctx)?,
            b"partitioned" => cookie.partitioned = value.to_bool(),
            _ => return Err(cookie_error(ctx, text!("option \"{}\" is invalid", name))),
        }
    }
    Ok(cookie)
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
    http_only: bool,
) -> Result<bool> {
    const SEPARATORS: &str = r#"",", ";", " ", "\t", "\r", "\n", "\013", or "\014""#;
    const YEAR_10000: i64 = 253_402_300_800;
    let has_separator = |text: &[u8]| text.iter().any(|byte| b",; \t\r\n\x0b\x0c".contains(byte));
    let cookie = match options {
        Value::Array(options) => read_options(ctx, options)?,
        _ => Cookie { expires: options.as_int().unwrap_or(0), path, domain, secure, http_only, ..Cookie::default() },
    };
    let is_raw = ctx.builtin_name() == "setrawcookie";
    Err(if name.is_empty() {
        ctx.argument_value_error(1, "must not be empty")
    } else if has_separator(name) || name.contains(&b'=') {
        ctx.argument_value_error(1, text!("cannot contain \"=\", {}", SEPARATORS))
    } else if has_separator(value) && is_raw {
        ctx.argument_value_error(2, text!("cannot contain {}", SEPARATORS))
    } else if has_separator(&cookie.path) {
        cookie_error(ctx, text!("\"path\" option cannot contain {}", SEPARATORS))
    } else if has_separator(&cookie.domain) {
        cookie_error(ctx, text!("\"domain\" option cannot contain {}", SEPARATORS))
    } else if cookie.expires >= YEAR_10000 {
        cookie_error(ctx, "\"expires\" option cannot have a year greater than 9999")
    } else if cookie.partitioned && !cookie.secure {
        cookie_error(ctx, "\"partitioned\" option cannot be used without \"secure\" option")
    } else {
        let header = match value {
            [] => Cookie { expires: 1, ..cookie }.header(name, b"deleted"),
            _ if is_raw => cookie.header(name, value),
            _ => cookie.header(name, &phpc_url::rawurlencode(value)),
        };
        return send_header(ctx, &header, false, 0);
    })
}
