//! Raising and handling errors, and the handler of uncaught exceptions.

use phpc_core::call::resolve::Callback;
use phpc_core::diagnostics::{self, EARLIER_HANDLERS, Handler};
use phpc_core::exception::uncaught;
use phpc_core::prelude::*;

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
fn written_callback(ctx: &Ctx) -> Callback {
    Callback::new(ctx.frame().arguments().swap_remove(0))
}

#[php_function("set_error_handler(?callable $callback, int $error_levels = E_ALL)", extension = "Core")]
fn set_error_handler(ctx: &mut Ctx, callback: Option<Callable>, levels: i64) -> Option<Value> {
    let old = get_error_handler();
    let handler = callback.map(|_| Handler { callback: written_callback(ctx), levels: levels as u32 });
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
    diagnostics::handler().map(|handler| handler.callback.value)
}

#[php_function("set_exception_handler(?callable $callback)", extension = "Core")]
fn set_exception_handler(ctx: &mut Ctx, callback: Option<Callable>) -> Option<Value> {
    let old = get_exception_handler();
    let handler = callback.map(|_| written_callback(ctx));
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
    uncaught::HANDLER.borrow().as_ref().map(|handler| handler.value.clone())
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
