//! The `session.*` settings.

use phpc_core::convert::numeric;
use phpc_core::diagnostics::Diagnostic;
use phpc_core::ini::{self, access::PER_DIRECTORY};
use phpc_core::lifecycle;
use phpc_core::prelude::*;

use crate::life::{self, may_change};
use crate::{handler, refuse};

macro_rules! session_settings {
    ($($name:ident = $key:literal, $default:literal, $check:expr $(, $access:expr)?;)*) => {
        ini_settings! {$(
            pub static $name = $key, $default, extension = "session", on_change = $check $(, access = $access)?;
        )*}
    };
}

session_settings! {
    AUTO_START = "session.auto_start", "0", start_automatically, PER_DIRECTORY;
    CACHE_EXPIRE = "session.cache_expire", "180", is_in_time;
    CACHE_LIMITER = "session.cache_limiter", "nocache", is_in_time;
    COOKIE_DOMAIN = "session.cookie_domain", "", is_in_time;
    COOKIE_HTTP_ONLY = "session.cookie_httponly", "0", is_in_time;
    COOKIE_LIFETIME = "session.cookie_lifetime", "0", check_lifetime;
    COOKIE_PARTITIONED = "session.cookie_partitioned", "0", is_in_time;
    COOKIE_PATH = "session.cookie_path", "/", is_in_time;
    COOKIE_SAME_SITE = "session.cookie_samesite", "", is_in_time;
    COOKIE_SECURE = "session.cookie_secure", "0", is_in_time;
    GC_DIVISOR = "session.gc_divisor", "100", check_divisor;
    GC_MAX_LIFETIME = "session.gc_maxlifetime", "1440", is_in_time;
    GC_PROBABILITY = "session.gc_probability", "1", check_probability;
    LAZY_WRITE = "session.lazy_write", "1", is_in_time;
    NAME = "session.name", "PHPSESSID", check_name;
    REFERER_CHECK = "session.referer_check", "", check_referer;
    SAVE_HANDLER = "session.save_handler", "files", check_handler;
    SAVE_PATH = "session.save_path", "", |ctx, path| Ok(is_in_time(ctx, path)? && !path.contains(&0));
    SERIALIZE_HANDLER = "session.serialize_handler", "php", check_format;
    ID_BITS = "session.sid_bits_per_character", "4", |ctx, bits| check_id(ctx, &ID_BITS, bits, [4, 4, 6]);
    ID_LENGTH = "session.sid_length", "32", |ctx, length| check_id(ctx, &ID_LENGTH, length, [32, 22, 256]);
    LINK_HOSTS = "session.trans_sid_hosts", "", |ctx, hosts| deprecate_if(ctx, !hosts.is_empty(), "Usage of", &LINK_HOSTS);
    LINK_TAGS = "session.trans_sid_tags", "a=href,area=href,frame=src,form=", check_tags;
    PROGRESS_CLEANUP = "session.upload_progress.cleanup", "1", is_in_time, PER_DIRECTORY;
    PROGRESS_ENABLED = "session.upload_progress.enabled", "1", is_in_time, PER_DIRECTORY;
    PROGRESS_FREQUENCY = "session.upload_progress.freq", "1%", check_frequency, PER_DIRECTORY;
    PROGRESS_INTERVAL = "session.upload_progress.min_freq", "1", is_in_time, PER_DIRECTORY;
    PROGRESS_NAME = "session.upload_progress.name", "PHP_SESSION_UPLOAD_PROGRESS", is_in_time, PER_DIRECTORY;
    PROGRESS_PREFIX = "session.upload_progress.prefix", "upload_progress_", is_in_time, PER_DIRECTORY;
    USE_COOKIES = "session.use_cookies", "1", is_in_time;
    USE_ONLY_COOKIES = "session.use_only_cookies", "1", check_only_cookies;
    USE_STRICT_MODE = "session.use_strict_mode", "0", is_in_time;
    USE_LINKS = "session.use_trans_sid", "0", check_links;
}

fn is_in_time(ctx: &mut Ctx, _: &Str) -> Result<bool> {
    Ok(ini::is_starting() || may_change(ctx, "ini settings")?)
}

fn start_automatically(_: &mut Ctx, value: &Str) -> Result<bool> {
    if ini::parse_flag(value) {
        lifecycle::on_start(Box::new(life::start_automatically));
    }
    Ok(true)
}

fn deprecate_if(ctx: &mut Ctx, is_deprecated: bool, act: &str, setting: &ini::Setting) -> Result<bool> {
    if is_deprecated {
        ctx.builtin_deprecated(text!("{} {} INI setting is deprecated", act, setting.name))?;
    }
    Ok(true)
}

fn check_referer(ctx: &mut Ctx, value: &Str) -> Result<bool> {
    Ok(is_in_time(ctx, value)? && deprecate_if(ctx, !value.is_empty(), "Usage of", &REFERER_CHECK)?)
}

fn check_tags(ctx: &mut Ctx, value: &Str) -> Result<bool> {
    deprecate_if(ctx, LINK_TAGS.initial().as_ref() != Some(value), "Usage of", &LINK_TAGS)
}

fn check_only_cookies(ctx: &mut Ctx, value: &Str) -> Result<bool> {
    Ok(is_in_time(ctx, value)? && deprecate_if(ctx, !ini::parse_flag(value), "Disabling", &USE_ONLY_COOKIES)?)
}

fn check_links(ctx: &mut Ctx, value: &Str) -> Result<bool> {
    Ok(is_in_time(ctx, value)? && deprecate_if(ctx, ini::parse_flag(value), "Enabling", &USE_LINKS)?)
}

fn check_least(ctx: &mut Ctx, value: &Str, least: i64, complaint: &str) -> Result<bool> {
    Ok(is_in_time(ctx, value)? && (ini::leading_int(value) >= least || refuse(ctx, complaint)?))
}

fn check_lifetime(ctx: &mut Ctx, value: &Str) -> Result<bool> {
    check_least(ctx, value, 0, "CookieLifetime cannot be negative")
}

fn check_divisor(ctx: &mut Ctx, value: &Str) -> Result<bool> {
    check_least(ctx, value, 1, "session.gc_divisor must be greater than 0")
}

fn check_probability(ctx: &mut Ctx, value: &Str) -> Result<bool> {
    check_least(ctx, value, 0, "session.gc_probability must be greater than or equal to 0")
}

fn check_frequency(ctx: &mut Ctx, value: &Str) -> Result<bool> {
    if value.ends_with(b"%") && ini::leading_int(value) > 100 {
        return refuse(ctx, "session.upload_progress.freq must be less than or equal to 100%");
    }
    check_least(ctx, value, 0, "session.upload_progress.freq must be greater than or equal to 0")
}

fn check_id(ctx: &mut Ctx, setting: &ini::Setting, value: &Str, [usual, least, most]: [i64; 3]) -> Result<bool> {
    if !is_in_time(ctx, value)? {
        return Ok(false);
    }
    if ini::leading_int(value) != usual {
        ctx.builtin_deprecated(text!("{} INI setting is deprecated", setting.name))?;
    }
    let number = value.as_utf8().and_then(|digits| digits.trim_start().parse().ok());
    Ok(number.is_some_and(|number| (least..=most).contains(&number))
        || refuse(ctx, text!("session.configuration \"{}\" must be between {} and {}", setting.name, least, most))?)
}

fn check_name(ctx: &mut Ctx, name: &Str) -> Result<bool> {
    const RULE: &str =
        r#"must not be numeric, empty, contain null bytes or any of the following characters "=,;.[ \t\r\n\013\014""#;
    let is_bad = name.is_empty()
        || name.iter().any(|byte| b"\0=,;.[ \t\r\n\x0b\x0c".contains(byte))
        || numeric::parse(name).is_some();
    let shown = until_nul(name);
    Ok(is_in_time(ctx, name)? && (!is_bad || refuse(ctx, text!("session.name \"{}\" {}", shown, RULE))?))
}

/// A handler that is unknown from the start only disables sessions.
fn check_handler(ctx: &mut Ctx, name: &Str) -> Result<bool> {
    const NOT_BY_SETTING: &str = "Session save handler \"user\" cannot be set by ini_set()";
    match &*name.to_lowercase() {
        _ if !is_in_time(ctx, name)? => Ok(false),
        b"user" if ini::is_starting() => {
            let (message, file) = (text!("PHP Startup: {}", NOT_BY_SETTING), literal!("Unknown"));
            ctx.report(Diagnostic { level: level::ERROR, message, file, line: 0, trace: None }).map(|()| false)
        }
        b"user" if !handler::is_being_set() => refuse(ctx, NOT_BY_SETTING),
        b"user" | b"files" => Ok(true),
        _ => Ok(ini::is_starting() || refuse(ctx, text!("Session save handler \"{}\" cannot be found", name))?),
    }
}

fn check_format(ctx: &mut Ctx, name: &Str) -> Result<bool> {
    let is_known = ini::is_starting() || crate::formats::Format::named(name).is_some();
    Ok(is_in_time(ctx, name)?
        && (is_known || refuse(ctx, text!("Serialization handler \"{}\" cannot be found", name))?))
}
