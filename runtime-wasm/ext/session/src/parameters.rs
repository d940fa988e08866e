//! The functions that read and change settings.

use phpc_core::ini::Setting;
use phpc_core::prelude::*;

use crate::life::{self, may_change};
use crate::refuse;
use crate::settings::*;
use crate::storage::Storage;

/// Gives the value from before.
fn exchange(ctx: &mut Ctx, setting: &Setting, subject: &str, value: Option<Str>) -> Result<Option<Str>> {
    let old = setting.text();
    match value {
        Some(_) if !may_change(ctx, subject)? => Ok(None),
        Some(value) => setting.set(ctx, value).map(|_| Some(old)),
        None => Ok(Some(old)),
    }
}

#[php_function("session_name(?path $name = null): string|false")]
fn session_name(ctx: &mut Ctx, name: Option<Str>) -> Result<Option<Str>> {
    exchange(ctx, &NAME, "name", name)
}

#[php_function("session_save_path(?path $path = null): string|false")]
fn session_save_path(ctx: &mut Ctx, path: Option<Str>) -> Result<Option<Str>> {
    exchange(ctx, &SAVE_PATH, "save path", path)
}

#[php_function("session_cache_limiter(?string $value = null): string|false")]
fn session_cache_limiter(ctx: &mut Ctx, value: Option<Str>) -> Result<Option<Str>> {
    exchange(ctx, &CACHE_LIMITER, "cache limiter", value)
}

#[php_function("session_cache_expire(?int $value = null): int|false")]
fn session_cache_expire(ctx: &mut Ctx, minutes: Option<i64>) -> Result<Option<i64>> {
    let old = CACHE_EXPIRE.int();
    let is_done = exchange(ctx, &CACHE_EXPIRE, "cache expiration", minutes.map(Str::from_int))?.is_some();
    Ok((is_done || life::is_active()).then_some(old))
}

#[php_function("session_module_name(?string $module = null): string|false")]
fn session_module_name(ctx: &mut Ctx, name: Option<Str>) -> Result<Option<&'static str>> {
    let old = Storage::chosen().map_or("", Storage::name);
    let Some(name) = name else { return Ok(Some(old)) };
    if !may_change(ctx, "save handler module")? {
        return Ok(None);
    }
    match Storage::named(&name) {
        Some(Storage::Handler) => Err(ctx.argument_value_error(1, "cannot be \"user\"")),
        Some(Storage::Files) => SAVE_HANDLER.set(ctx, name).map(|_| Some(old)),
        None => refuse(ctx, text!("Session handler module \"{}\" cannot be found", name)).map(|_| None),
    }
}

#[derive(Clone, Copy)]
enum Kind {
    Number,
    Text,
    Flag,
}

static COOKIE_PARAMETERS: [(&str, &Setting, Kind); 7] = [
    ("lifetime", &COOKIE_LIFETIME, Kind::Number),
    ("path", &COOKIE_PATH, Kind::Text),
    ("domain", &COOKIE_DOMAIN, Kind::Text),
    ("secure", &COOKIE_SECURE, Kind::Flag),
    ("partitioned", &COOKIE_PARTITIONED, Kind::Flag),
    ("httponly", &COOKIE_HTTP_ONLY, Kind::Flag),
    ("samesite", &COOKIE_SAME_SITE, Kind::Text),
];

#[php_function("session_get_cookie_params(): array")]
fn session_get_cookie_params() -> Array {
    let value = |setting: &Setting, kind| match kind {
        Kind::Number => Value::from(setting.int()),
        Kind::Text => setting.text().into(),
        Kind::Flag => setting.flag().into(),
    };
    COOKIE_PARAMETERS.iter().map(|&(name, setting, kind)| (Key::from(name), value(setting, kind))).collect()
}

/// The options that are known, by their names in lower case.
fn known_options(ctx: &mut Ctx, options: &Array) -> Result<Array> {
    let mut known = Array::new();
    for (key, value) in options {
        let fault = match &key {
            Key::Str(name) if COOKIE_PARAMETERS.iter().any(|parameter| name.to_lowercase() == parameter.0) => {
                known.insert(name.to_lowercase(), value.to_plain());
                continue;
            }
            Key::Str(name) => text!("contains an unrecognized key \"{}\"", name),
            Key::Int(_) => text!("cannot contain numeric keys"),
        };
        ctx.builtin_warning(text!("Argument #1 ($lifetime_or_options) {}", fault))?;
    }
    if known.is_empty() { Err(ctx.argument_value_error(1, "must contain at least 1 valid key")) } else { Ok(known) }
}

#[php_function(
    "session_set_cookie_params(array|int $lifetime_or_options, ?string $path = null, ?string $domain = null,
        ?bool $secure = null, ?bool $httponly = null): bool"
)]
fn session_set_cookie_params(
    ctx: &mut Ctx,
    first: &Value,
    path: Option<Str>,
    domain: Option<Str>,
    secure: Option<bool>,
    http_only: Option<bool>,
) -> Result<bool> {
    if !USE_COOKIES.flag() {
        return refuse(ctx, "Session cookies cannot be used when session.use_cookies is disabled");
    }
    if !may_change(ctx, "cookie parameters")? {
        return Ok(false);
    }
    let arguments: [(&str, Value); 5] = [
        ("lifetime", first.clone()),
        ("path", path.into()),
        ("domain", domain.into()),
        ("secure", secure.into()),
        ("httponly", http_only.into()),
    ];
    let options = match (first, (1..arguments.len()).find(|&index| !arguments[index].1.is_null())) {
        (Value::Array(_), Some(index)) => {
            let rule = "must be null when argument #1 ($lifetime_or_options) is an array";
            return Err(ctx.argument_value_error(index + 1, rule));
        }
        (Value::Array(options), None) => known_options(ctx, options)?,
        _ => arguments.into_iter().filter(|(_, value)| !value.is_null()).map(|(name, it)| (name.into(), it)).collect(),
    };
    for &(name, setting, kind) in &COOKIE_PARAMETERS {
        let text = match (options.get_bytes(name), kind) {
            (None, _) => continue,
            (Some(value), Kind::Flag) => Str::from_int(value.to_bool().into()),
            (Some(value), _) => value.to_str(ctx)?,
        };
        if !setting.set(ctx, text)? {
            return Ok(false);
        }
    }
    Ok(true)
}
