//! `assert` and its settings.

use std::cell::RefCell;

use phpc_core::exception::{ASSERTIONS, uncaught};
use phpc_core::ini::{self, Setting};
use phpc_core::lifecycle;
use phpc_core::prelude::*;

php_constants! {
    #[php(deprecated(since = "8.3", message = "as assert_options() is deprecated"))]
    const ASSERT_ACTIVE: i64 = 1;
    #[php(deprecated(since = "8.3", message = "as assert_options() is deprecated"))]
    const ASSERT_CALLBACK: i64 = 2;
    #[php(deprecated(since = "8.3", message = "as assert_options() is deprecated"))]
    const ASSERT_BAIL: i64 = 3;
    #[php(deprecated(since = "8.3", message = "as assert_options() is deprecated"))]
    const ASSERT_WARNING: i64 = 4;
    #[php(deprecated(since = "8.3", message = "as assert_options() is deprecated"))]
    const ASSERT_EXCEPTION: i64 = 5;
}

ini_settings! {
    static ACTIVE = "assert.active", "1", extension = "standard", on_change = |ctx, value| change_flag(ctx, &ACTIVE, value, true);
    static BAIL = "assert.bail", "0", turn = 1, extension = "standard", on_change = |ctx, value| change_flag(ctx, &BAIL, value, false);
    static WARNING = "assert.warning", "1", turn = 2, extension = "standard", on_change = |ctx, value| change_flag(ctx, &WARNING, value, true);
    static THROWS = "assert.exception", "1", turn = 4, extension = "standard", on_change = |ctx, value| change_flag(ctx, &THROWS, value, true);
    static CALLBACK_NAME = "assert.callback", None, turn = 3, extension = "standard", on_change = change_callback;
}

static CALLBACK: Global<RefCell<Value>> = Global::new(RefCell::new(Value::Null));

fn warn_of_setting(ctx: &mut Ctx, setting: &Setting) -> Result<()> {
    let message = text!("{} INI setting is deprecated", setting.name);
    match &*ctx.builtin_name() {
        // It has had a deprecation of its own.
        b"assert_options" => Ok(()),
        b"" => ctx.deprecated(text!("PHP Startup: {}", message)),
        _ => ctx.builtin_deprecated(message),
    }
}

fn change_flag(ctx: &mut Ctx, setting: &Setting, value: &Str, default: bool) -> Result<bool> {
    if ini::parse_flag(value) != default {
        warn_of_setting(ctx, setting)?;
    }
    Ok(true)
}

fn change_callback(ctx: &mut Ctx, name: &Str) -> Result<bool> {
    CALLBACK.replace((!name.is_empty()).then_some(name).into());
    if !name.is_empty() {
        warn_of_setting(ctx, &CALLBACK_NAME)?;
    }
    Ok(true)
}

#[php_function("assert(mixed $assertion, Throwable|string|null $description = null): bool")]
fn assert(ctx: &mut Ctx, assertion: &Value, description: &Value) -> Result<bool> {
    if !ACTIVE.flag() || ASSERTIONS.int() <= 0 || assertion.to_bool() {
        return Ok(true);
    }
    if let Value::Object(exception) = description {
        return Err(ctx.throw_object(exception.clone()));
    }
    let called = notify_callback(ctx, description);
    let outcome = called.and(report_failure(ctx, description.as_str()));
    if !BAIL.flag() {
        return outcome.map(|()| false);
    }
    if let Some(exception) = ctx.catch() {
        uncaught::warn(ctx, &exception)?;
    }
    Err(lifecycle::exit(ctx, None))
}

fn notify_callback(ctx: &mut Ctx, description: &Value) -> Result<()> {
    let callback = CALLBACK.borrow().clone();
    if callback.is_null() {
        return Ok(());
    }
    let callable = Callable::require(ctx, &callback)?;
    let (file, line) = ctx.location().unwrap_or_default();
    let arguments = [file.into(), line.into(), Value::Null, description.clone()];
    ctx.call(&callable, &arguments[..if description.is_null() { 3 } else { 4 }]).map(drop)
}

fn report_failure(ctx: &mut Ctx, description: Option<&Str>) -> Result<()> {
    if THROWS.flag() {
        let message = description.cloned().unwrap_or_else(|| "assert(false)".into());
        Err(ctx.throw_with_code(&ASSERTION_ERROR, message, level::ERROR.into()))
    } else if WARNING.flag() {
        ctx.builtin_warning(text!("{} failed", description.map_or(&b"Assertion"[..], Str::as_bytes)))
    } else {
        Ok(())
    }
}

#[php_function(
    "#[Deprecated(since: \"8.3\")] assert_options(int $option, mixed $value = UNKNOWN): mixed",
    looks_up_names
)]
fn assert_options(ctx: &mut Ctx, option: i64, value: Option<&Value>) -> Result<Value> {
    let setting = match option {
        ASSERT_ACTIVE => &ACTIVE,
        ASSERT_BAIL => &BAIL,
        ASSERT_WARNING => &WARNING,
        ASSERT_EXCEPTION => &THROWS,
        ASSERT_CALLBACK => return Ok(CALLBACK.replace_with(|old| value.unwrap_or(old).clone())),
        _ => return Err(ctx.argument_value_error(1, "must be an ASSERT_* constant")),
    };
    let old = i64::from(setting.flag());
    if let Some(value) = value {
        let value = value.to_str(ctx)?;
        setting.set(ctx, value)?;
    }
    Ok(old.into())
}
