//! Raising, handling and logging errors, and the handler of uncaught exceptions.

use std::cell::RefCell;

use phpc_core::abi::service::open;
use phpc_core::diagnostics::{self, Handler};
use phpc_core::exception::uncaught;
use phpc_core::prelude::*;
use phpc_core::{os, output};

php_constants! {
    extension = "Core";
    const E_ERROR: i64 = level::ERROR as i64;
    const E_WARNING: i64 = level::WARNING as i64;
    const E_PARSE: i64 = level::PARSE as i64;
    const E_NOTICE: i64 = level::NOTICE as i64;
    const E_CORE_ERROR: i64 = level::CORE_ERROR as i64;
    const E_CORE_WARNING: i64 = level::CORE_WARNING as i64;
    const E_COMPILE_ERROR: i64 = level::COMPILE_ERROR as i64;
    const E_COMPILE_WARNING: i64 = level::COMPILE_WARNING as i64;
    const E_USER_ERROR: i64 = level::USER_ERROR as i64;
    const E_USER_WARNING: i64 = level::USER_WARNING as i64;
    const E_USER_NOTICE: i64 = level::USER_NOTICE as i64;
    #[php(deprecated(since = "8.4", message = "the error level was removed"))]
    const E_STRICT: i64 = 2048;
    const E_RECOVERABLE_ERROR: i64 = level::RECOVERABLE_ERROR as i64;
    const E_DEPRECATED: i64 = level::DEPRECATED as i64;
    const E_USER_DEPRECATED: i64 = level::USER_DEPRECATED as i64;
    const E_ALL: i64 = level::ALL as i64;
}

ini_settings! {
    static ERROR_LOG = "error_log", None, on_change = change_log;
    static ERROR_LOG_MODE = "error_log_mode", "0644";
}

static EARLIER_HANDLERS: Global<RefCell<Vec<Option<Handler>>>> = Global::new(RefCell::new(Vec::new()));

#[php_function("error_reporting(?int $error_level = null): int", extension = "Core")]
fn error_reporting(ctx: &mut Ctx, levels: Option<i64>) -> Result<i32> {
    let old = diagnostics::reporting() as i32;
    if let Some(levels) = levels.filter(|&levels| levels != old.into()) {
        diagnostics::ERROR_REPORTING.set(ctx, Str::from_int(levels))?;
    }
    Ok(old)
}

#[php_function(
    "trigger_error(string $message, int $error_level = E_USER_NOTICE): true",
    alias = "user_error",
    extension = "Core"
)]
fn trigger_error(ctx: &mut Ctx, message: Str, level: i64) -> Result<bool> {
    match level {
        E_USER_ERROR => ctx.deprecated(
            "Passing E_USER_ERROR to trigger_error() is deprecated since 8.4, throw an exception or call exit with a string message instead",
        )?,
        E_USER_WARNING | E_USER_NOTICE | E_USER_DEPRECATED => {}
        _ => {
            let allowed = "must be one of E_USER_ERROR, E_USER_WARNING, E_USER_NOTICE, or E_USER_DEPRECATED";
            return Err(ctx.argument_value_error(2, allowed));
        }
    }
    ctx.raise(level as u32, message).map(|()| true)
}

/// The first argument as it was written, which a handler's getter gives back.
fn written_callback(ctx: &Ctx) -> Value {
    ctx.frame().arguments().swap_remove(0)
}

#[php_function("set_error_handler(?callable $callback, int $error_levels = E_ALL)", extension = "Core")]
fn set_error_handler(ctx: &mut Ctx, callback: Option<Callable>, levels: i64) -> Option<Value> {
    let old = get_error_handler();
    let handler = callback.map(|callable| Handler { value: written_callback(ctx), callable, levels: levels as u32 });
    EARLIER_HANDLERS.borrow_mut().push(diagnostics::replace_handler(handler));
    old
}

#[php_function("restore_error_handler(): true", extension = "Core")]
fn restore_error_handler() -> bool {
    diagnostics::replace_handler(EARLIER_HANDLERS.borrow_mut().pop().flatten());
    true
}

#[php_function("get_error_handler(): ?callable", extension = "Core")]
fn get_error_handler() -> Option<Value> {
    diagnostics::handler().map(|handler| handler.value)
}

#[php_function("set_exception_handler(?callable $callback)", extension = "Core")]
fn set_exception_handler(ctx: &mut Ctx, callback: Option<Callable>) -> Option<Value> {
    let old = get_exception_handler();
    let handler = callback.map(|callable| (written_callback(ctx), callable));
    uncaught::EARLIER_HANDLERS.borrow_mut().push(uncaught::HANDLER.replace(handler));
    old
}

#[php_function("restore_exception_handler(): true", extension = "Core")]
fn restore_exception_handler() -> bool {
    uncaught::HANDLER.replace(uncaught::EARLIER_HANDLERS.borrow_mut().pop().flatten());
    true
}

#[php_function("get_exception_handler(): ?callable", extension = "Core")]
fn get_exception_handler() -> Option<Value> {
    uncaught::HANDLER.borrow().as_ref().map(|(value, _)| value.clone())
}

#[php_function("error_get_last(): ?array")]
fn error_get_last() -> Option<Array> {
    let (last, mut description) = (diagnostics::last()?, Array::new());
    description.insert("type", last.level);
    description.insert("message", last.message);
    description.insert("file", last.file);
    description.insert("line", last.line);
    last.trace.into_iter().for_each(|trace| description.insert("trace", trace));
    Some(description)
}

#[php_function("error_clear_last(): void")]
fn error_clear_last() {
    diagnostics::clear_last();
}

fn append_to_file(path: &[u8], mode: u32, mut bytes: &[u8]) -> os::Result<()> {
    output::flush_to_os();
    let file = os::fs::open_file(path, open::WRITE | open::CREATE | open::APPEND, mode)?;
    while !bytes.is_empty() {
        bytes = &bytes[file.write(bytes).inspect_err(|_| _ = file.close())?..];
    }
    file.close()
}

fn change_log(_: &mut Ctx, path: &Str) -> Result<bool> {
    diagnostics::redirect_log((!path.is_empty()).then_some(log_to_file));
    Ok(true)
}

fn log_to_file(_: &mut Ctx, message: &[u8]) {
    let mode = ERROR_LOG_MODE.text().as_utf8().and_then(|digits| u32::from_str_radix(digits, 8).ok());
    let line = text!("[{}] {}\n", timestamp(os::now() / 1_000_000_000), message);
    if append_to_file(&ERROR_LOG.text(), mode.filter(|mode| (1..=0o777).contains(mode)).unwrap_or(0o644), &line)
        .is_err()
    {
        output::write_stderr(&text!("{}\n", message));
    }
}

/// Seconds since 1970 as `01-Feb-2025 13:05:09 UTC`.
fn timestamp(seconds: u64) -> Str {
    const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
    let length = |year: u64, month: usize| match month {
        1 => 28 + u64::from(year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400))),
        3 | 5 | 8 | 10 => 30,
        _ => 31,
    };
    let (mut year, mut month, mut day) = (1970, 0, seconds / 86_400);
    while day >= length(year, month) {
        day -= length(year, month);
        (year, month) = if month == 11 { (year + 1, 0) } else { (year, month + 1) };
    }
    let [day, hour, minute, second] = [day + 1, seconds / 3600 % 24, seconds / 60 % 60, seconds % 60]
        .map(|number| [b'0' + number as u8 / 10, b'0' + number as u8 % 10]);
    text!("{}-{}-{} {}:{}:{} UTC", day, MONTHS[month], year, hour, minute, second)
}

#[php_function(
    "error_log(string $message, int $message_type = 0, ?path $destination = null, ?string $additional_headers = null): bool"
)]
fn error_log(
    ctx: &mut Ctx,
    message: &[u8],
    kind: i64,
    destination: Option<&[u8]>,
    _headers: Option<&[u8]>,
) -> Result<bool> {
    match (kind, destination.unwrap_or_default()) {
        (1, _) => return ctx.builtin_warning("phpc cannot send mail").map(|()| false),
        (2, _) => return Err(ctx.value_error("TCP/IP option is not available for error logging")),
        (3, b"") => return Err(ctx.value_error("Path must not be empty")),
        (3, b"php://stdout") => output::write_past_buffers(message),
        (3, b"php://output") => ctx.echo(message)?,
        (3, b"php://stderr") => output::write_stderr(message),
        (3, path) => {
            if let Err(error) = append_to_file(path, 0o666, message) {
                return ctx
                    .warning(text!("error_log({}): Failed to open stream: {}", path, error.message()))
                    .map(|()| false);
            }
        }
        (4, _) => output::write_stderr(&text!("{}\n", message)),
        _ => diagnostics::log(ctx, message),
    }
    Ok(true)
}
